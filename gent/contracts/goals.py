"""A routine's contracts and branches, expanded into minterms and boundaries for z3."""

import ast
from collections.abc import Iterator
from itertools import combinations, islice

from gent.analysis.goals.boundaries import condition_points
from gent.analysis.goals.minterms import Assignment, assignments
from gent.analysis.solver.points import Point, PointFinder
from gent.contracts.branches import Branches, Path
from gent.contracts.meanings import Part, Scope, disjunction, is_opaque, number
from gent.contracts.routines import Routine, invariants_of
from gent.contracts.shapes import Instance
from gent.contracts.sources import definition
from gent.contracts.translation import Translator
from gent.language.spec.formulas import atoms, is_connective
from gent.language.spec.model import (
    INT,
    TRUE,
    Prim,
    Term,
    Var,
    conjunction,
    conjuncts,
    equal,
    negation,
    variables,
)

Goal = tuple[Term, ...]  # Formulas to try in turn, each weaker than the one before.

_MOST_MINTERMS = 32
_MOST_SPREAD = 4
_REACH, _REACH_OF_A_LENGTH = 2048, 16


class Precondition:
    """Finds points inside a routine's precondition, as far as that can be translated."""

    def __init__(
        self, routine: Routine, scope: Scope, translator: Translator, finder: PointFinder
    ) -> None:
        self.routine, self.scope, self.translator, self.finder = routine, scope, translator, finder
        translator.may_call = True
        groups = [
            conjunction(*(translator.truth(translator.result_of(c.condition, scope)) for c in each))
            for each in routine.preconditions
        ]
        translator.may_call = False
        whole = disjunction(*groups) if groups else TRUE
        self.formula = conjunction(*filter(_mentions_arguments, conjuncts(whole)))

    def points(self, most: int) -> Iterator[Point]:
        """The least point for each goal, and one with no coincidences."""
        if self._solve() is None and self._in_range() in self.finder.impossible:
            return  # As a method's often is, in some state.
        goals = dict.fromkeys(_goals(self.routine, self.scope, self.translator, self.formula))
        for goal in islice(goals, most):
            for formula in goal:
                if point := self._solve(formula):
                    yield point
                    apart = _apart(conjunction(self.formula, formula), self.translator)
                    yield from filter(None, [self._solve(formula, *apart)])
                    break

    def landmarks(self) -> Iterator[Point]:
        """The least point, and for each variable its next value and its farthest within reach."""
        if not (least := self._solve()):
            return
        yield least
        for name, value in islice(least.items(), _MOST_SPREAD):
            reach = _REACH_OF_A_LENGTH if name.endswith(" length") else _REACH
            variable, gap = Var(name, INT), Var("?gap", INT)
            found = [self._solve(Prim(">", (variable, number(value))))]
            for target in (value + reach, value - reach):
                # z3 makes the first variable the least.
                nearest = equal(gap, Prim("-", (variable, number(target)), INT))
                found.append(self._solve(first=nearest))
            yield from filter(None, found)

    def allows_past(self, name: str, bound: int) -> bool:
        return self._solve(Prim(">", (Var(name, INT), number(bound)))) is not None

    def _solve(self, *formulas: Term, first: Term | None = None) -> Point | None:
        formula = self._in_range(*formulas)
        found = self.finder.least(conjunction(first, formula) if first else formula)
        return found and {name: value for name, value in found.items() if name[0] != "?"}

    def _in_range(self, *formulas: Term) -> Term:
        ranges: list[Term] = [conjunction(self.formula, *formulas)]
        for implied in ranges:
            more = (self.translator.ranges.get(each) for each in variables(implied))
            ranges += [each for each in more if each and each not in ranges]
        return conjunction(*dict.fromkeys(ranges))


def _goals(
    routine: Routine, scope: Scope, translator: Translator, precondition: Term
) -> Iterator[Goal]:
    yield from _expanded((), precondition, only_inside=True)
    guards: list[tuple[Path, Term]] = []
    for contract in routine.postconditions:
        promise = translator.truth(translator.result_of(contract.condition, scope))
        guards += [((), each) for each in _guards(promise)]
    if routine.kind == "constructor" and routine.owner:
        # An attribute often starts as the argument of the same name.
        new: Scope = {"self": Part("", Instance(routine.owner))}
        invariants = (translator.result_of(c.condition, new) for c in invariants_of(routine.owner))
        parts = (part for each in invariants for part in conjuncts(translator.truth(each)))
        guards.append(((), conjunction(*filter(_is_exact, parts))))
    guards += [((), each) for each in translator.cases]
    translator.cases.clear()
    translator.helpers.clear()

    branches = Branches(translator)
    tree = definition(routine.body)
    if tree and not isinstance(tree, ast.Lambda):
        translator.enter(routine.body)
        branches.follow(tree.body, dict(scope))
    # Where both a result and a promise translate, z3 can look for a counterexample outright.
    for path, result in branches.results:
        for contract in routine.postconditions:
            kept = translator.result_of(contract.condition, scope | {"result": result})
            for part in conjuncts(translator.truth(kept)):
                if _is_exact(part):
                    yield (conjunction(*path, negation(part)),)
    for path, guard in dict.fromkeys([*guards, *branches.guards]):
        yield from _expanded(tuple(filter(_mentions_arguments, path)), guard)


def _expanded(path: Path, condition: Term, only_inside: bool = False) -> Iterator[Goal]:
    if not _mentions_arguments(condition):
        return
    for value in (True,) if only_inside else (True, False):
        for minterm in assignments(condition, value)[:_MOST_MINTERMS]:
            yield (conjunction(*path, *_literals(minterm)),)
    for _, assignment, holds in condition_points(condition):
        *_, on_or_off = assignment
        if (holds or not only_inside) and _is_exact(on_or_off):
            # The setting of the other atoms may be one that arithmetic rules out.
            yield conjunction(*path, *_literals(assignment)), conjunction(*path, on_or_off)


def _literals(assignment: Assignment) -> list[Term]:
    return [a if value else negation(a) for a, value in assignment.items() if _is_exact(a)]


def _guards(promise: Term) -> Iterator[Term]:
    """The largest parts of a postcondition that speak of the arguments alone."""
    if _is_exact(promise):
        yield promise
    elif isinstance(promise, Prim) and is_connective(promise):
        for operand in promise.operands:
            yield from _guards(operand)
    elif isinstance(promise, Prim):  # `result == (x > 0)` has its guard inside a term.
        for operand in promise.operands:
            if isinstance(operand, Prim) and operand.symbol == "when":
                yield from filter(_is_exact, [operand.operands[0], *atoms(operand.operands[0])])


def _apart(formula: Term, translator: Translator) -> list[Term]:
    """Least values are mostly 0 and 1, where a wrong formula often agrees with the right one."""
    free = [v for v in variables(formula) if not is_opaque(v) and v not in translator.ranges]
    sizes = [Prim("abs", (each,), INT) for each in free[:4]]
    distinct = [Prim("!=", pair) for pair in combinations(sizes, 2)]
    return [*(Prim(">", (size, number(2))) for size in sizes), *distinct]


def _mentions_arguments(formula: Term) -> bool:
    return not all(map(is_opaque, variables(formula)))


def _is_exact(formula: Term) -> bool:
    return _mentions_arguments(formula) and not any(map(is_opaque, variables(formula)))

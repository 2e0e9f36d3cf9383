"""A routine's contracts and branches, expanded into minterms and boundaries for z3."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Any

from gent.analysis.goals.boundaries import condition_points
from gent.analysis.goals.minterms import Assignment, assignments
from gent.analysis.solver.points import Point, PointFinder
from gent.binding.contracts.points.branches import Branches, Path
from gent.binding.contracts.points.meanings import (
    Known,
    Part,
    Scope,
    disjunction,
    is_opaque,
    number,
    present,
)
from gent.binding.contracts.points.translation import Translator
from gent.binding.contracts.routines import Routine, constructor_of, invariants_of
from gent.engine.sorts import Sort
from gent.engine.sorts.annotated import Collections, Constructed
from gent.engine.sorts.annotated.points import FLOAT_SCALE, fields
from gent.language.spec.formulas import atoms, is_connective
from gent.language.spec.model import INT, TRUE, Prim, Term, Var
from gent.language.spec.terms import conjunction, conjuncts, equal, negation, variables

Goal = tuple[Term, ...]  # Formulas to try in turn, each weaker than the one before.

_MOST_MINTERMS = 32
_MOST_SPREAD = 4
_DEEPEST = 2


class PointSearch:
    """Finds points inside a routine's precondition, as far as that can be translated."""

    def __init__(
        self,
        routine: Routine,
        parameters: Mapping[str, Sort],
        constants: Sequence[int],
        finder: PointFinder,
    ) -> None:
        self.routine, self.translator, self.finder = routine, Translator(constants), finder
        self.scope = _scope(routine, {name.strip("*="): s for name, s in parameters.items()}, "")
        parts = [each for each in self.scope.values() if isinstance(each, Part)]
        demands = [self._required(routine, self.scope), *(c for e in parts for c in self._valid(e))]
        if routine.only_stores:  # Its invariant is all the precondition that it has.
            demands += _invariants(routine, self.scope, self.translator)
        whole = conjunction(*demands)
        self.formula = conjunction(*filter(_mentions_arguments, conjuncts(whole)))
        # Whether every point is known to meet the real precondition.
        is_vague = any(map(is_opaque, variables(whole)))
        self.is_whole = not (is_vague or self.translator.is_approximate)

    def points(self, most: int) -> list[Point]:
        """The least point for each goal, and one with no coincidences."""
        if (least := self._solve()) is None:
            return []
        found: list[Point | None] = [least]
        goals = dict.fromkeys(_goals(self.routine, self.scope, self.translator, self.formula))
        for goal in islice(goals, most):
            for formula in goal:
                if point := self._solve(formula):
                    apart = _apart(conjunction(self.formula, formula), self.translator)
                    found += [point, self._solve(formula, *apart)]
                    break
        # A variable's next value shows the search its stride.
        for name, value in islice(least.items(), _MOST_SPREAD):
            found.append(self._solve(Prim(">", (Var(name, INT), number(value)))))
        return list({frozenset(each.items()): each for each in found if each}.values())

    def allows_past(self, name: str, bound: int) -> bool:
        return self._solve(Prim(">", (Var(name, INT), number(bound)))) is not None

    def _required(self, routine: Routine, scope: Scope) -> Term:
        groups = [conjunction(*self._truths(each, scope)) for each in routine.preconditions]
        return disjunction(*groups) if groups else TRUE

    def _truths(self, contracts: Iterable[Any], scope: Scope) -> list[Term]:
        translator = self.translator
        return [translator.truth(translator.result_of(c.condition, scope)) for c in contracts]

    def _valid(self, part: Part, depth: int = 0) -> Iterator[Term]:
        """What it takes to construct the objects in an argument."""
        match present(part):
            case Part(path, Collections(item=item)) if depth < _DEEPEST:
                yield from self._valid(Part(f"{path}[*]", item), depth + 1)
            case Part(path, Constructed(kind=kind) as sort) as made if depth <= _DEEPEST:
                constructor, inner = constructor_of(kind), fields(sort, path)
                sorts = {name.removeprefix(f"{path}."): each for name, each in inner}
                yield self._required(constructor, _scope(constructor, sorts, f"{path}."))
                if constructor.only_stores:
                    invariants = self._truths(invariants_of(kind), {"self": made})
                    yield from (c for i in invariants for c in conjuncts(i) if _is_exact(c))
                for each in inner:
                    yield from self._valid(Part(*each), depth + 1)

    def _solve(self, *formulas: Term) -> Point | None:
        ranges: list[Term] = [conjunction(self.formula, *formulas)]
        for implied in ranges:
            more = (self.translator.ranges.get(each) for each in variables(implied))
            ranges += [each for each in more if each and each not in ranges]
        formula = conjunction(*dict.fromkeys(ranges))
        found = self.finder.least(formula)
        if found and (floats := [e for e in variables(formula) if e in self.translator.floats]):
            # Halves read better than 1/1024ths, where they will do.
            parts = (Prim("%", (each, number(FLOAT_SCALE // 2)), INT) for each in floats)
            halves = (equal(each, number(0)) for each in parts)
            found = self.finder.least(conjunction(formula, *halves)) or found
        return found and {name: value for name, value in found.items() if name[0] not in "?="}


def _scope(routine: Routine, sorts: Mapping[str, Sort], prefix: str) -> Scope:
    scope: Scope = {name: Part(prefix + name, sort) for name, sort in sorts.items()}
    for parameter in routine.parameters:
        scope.setdefault(parameter.name, Known(parameter.default))
    if routine.implicit and routine.kind == "function":
        scope[routine.implicit] = Known(routine.owner)
    return scope


def _invariants(constructor: Routine, scope: Scope, translator: Translator) -> list[Term]:
    """What they say of the constructor's arguments."""
    assert constructor.owner is not None
    given = {name: each.sort for name, each in scope.items() if isinstance(each, Part)}
    new: Scope = {"self": Part("", Constructed(constructor.owner, "", given))}
    conditions = (each.condition for each in invariants_of(constructor.owner))
    return [translator.truth(translator.result_of(each, new)) for each in conditions]


def _goals(
    routine: Routine, scope: Scope, translator: Translator, precondition: Term
) -> Iterator[Goal]:
    yield from _expanded((), precondition, only_inside=True)
    guards: list[tuple[Path, Term]] = []
    for contract in routine.postconditions:
        promise = translator.truth(translator.result_of(contract.condition, scope))
        guards += [((), each) for each in _guards(promise)]
    if routine.kind == "constructor":
        parts = (p for each in _invariants(routine, scope, translator) for p in conjuncts(each))
        guards.append(((), conjunction(*filter(_is_exact, parts))))
    guards += [((), each) for each in translator.cases]
    translator.cases.clear()
    translator.helpers.clear()

    branches = Branches(translator)
    translator.enter(routine.body)
    branches.follow(routine.statements, dict(scope))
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

"""On and off points for the comparisons of numbers in domains, cases, invariants and guards."""

from collections.abc import Iterator
from fractions import Fraction

from gent.analysis.goals.minterms import Assignment, assignments
from gent.engine.sorts.numbers import TICK
from gent.language.spec.formulas import atoms, is_connective, truth
from gent.language.spec.model import COMPARISONS, App, Const, Prim, Term
from gent.language.spec.sorts import INT, REAL
from gent.language.spec.terms import equal, subterms, variables

# The on point has both sides equal. An off point is the nearest one with the other outcome.
_OFF = {"<": [-1], "<=": [1], ">": [1], ">=": [-1], "=": [-1, 1], "!=": [-1, 1]}
_POINTS = {0: "on", -1: "below", 1: "above"}

Point = tuple[str, Assignment, bool]


def condition_points(condition: Term) -> Iterator[Point]:
    """Each point's name, its literals, and the condition's value there."""
    comparisons = [atom for atom in atoms(condition) if is_comparison(atom)]
    inside = assignments(condition, True) if comparisons else []
    for atom in comparisons:
        assert isinstance(atom, Prim)
        # The other atoms are set so that this comparison is the one that decides.
        pivotal = (
            each
            for each in inside
            if atom in each and truth(condition, each | {atom: not each[atom]}) is not True
        )
        others = next(pivotal, None)
        if others is None:
            continue
        # No float and no instant lies on a boundary such as 0.1, so it is tried from both sides.
        offsets = (-1, 1) if _is_inexact(atom) else (0, *_OFF[atom.symbol])
        for offset in offsets:
            is_as_on = offset not in _OFF[atom.symbol]
            value = truth(
                condition, others | {atom: (atom.symbol in ("=", "<=", ">=")) == is_as_on}
            )
            rest = {each: wanted for each, wanted in others.items() if each != atom}
            if value is not None:
                yield _POINTS[offset], rest | _point(atom, offset), value


def axiom_points(formula: Term, context: Assignment | None = None) -> Iterator[Point]:
    """The points of an axiom's guards, and those of its invariants where they hold."""
    context = context or {}
    match formula:
        case Prim("if", (conclusion, guard)):
            yield from _guard_points(guard, context)
            yield from axiom_points(conclusion, context | one_way(guard, True))
        case Prim("when", (guard, then, otherwise)):
            yield from _guard_points(guard, context)
            yield from axiom_points(then, context | one_way(guard, True))
            yield from axiom_points(otherwise, context | one_way(guard, False))
        case Prim("iff", (App(), guard)) | Prim("iff", (guard, _)):
            yield from _guard_points(guard, context)
        case Prim("and", parts):
            for part in parts:
                yield from axiom_points(part, context)
        case Prim(symbol) if is_connective(formula) or symbol not in ("=", "!="):
            for name, literals, holds in condition_points(formula):
                if holds:
                    yield name, context | literals, True


def is_comparison(term: Term) -> bool:
    """Whether it compares two numbers, and not only constants."""
    return (
        isinstance(term, Prim)
        and term.symbol in COMPARISONS
        and term.operands[0].sort in (INT, REAL)
        and bool(variables(term))
    )


def _guard_points(guard: Term, context: Assignment) -> Iterator[Point]:
    for name, literals, _ in condition_points(guard):
        yield name, context | literals, True


def one_way(guard: Term, value: bool) -> Assignment:
    """The literals that every way of giving the guard this value shares."""
    first, *rest = assignments(guard, value) or [{}]
    return {atom: v for atom, v in first.items() if all(way.get(atom) == v for way in rest)}


def _is_inexact(term: Term) -> bool:
    reals = (each for each in subterms(term) if isinstance(each, Const) and each.sort == REAL)
    return any(each.value % TICK for each in reals)


def _point(comparison: Prim, offset: int) -> Assignment:
    left, right = comparison.operands
    if not offset:
        return {equal(left, right): True}
    if right.sort == INT:
        return {equal(left, _shifted(right, offset)): True}
    past, within = (">", "<=") if offset > 0 else ("<", ">=")
    edge = _shifted(right, offset * TICK)
    return {Prim(past, (left, right)): True, Prim(within, (left, edge)): True}


def _shifted(term: Term, offset: int | Fraction) -> Term:
    if isinstance(term, Const):
        return Const(term.value + offset, term.sort)
    return Prim("+" if offset > 0 else "-", (term, Const(abs(offset), term.sort)), term.sort)

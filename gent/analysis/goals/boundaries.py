"""On and off points for the integer comparisons of domains, invariants and guards."""

from collections.abc import Iterator

from gent.analysis.goals.minterms import Assignment, assignments
from gent.language.spec.formulas import atoms, is_connective, truth
from gent.language.spec.model import COMPARISONS, INT, App, Const, Prim, Term, equal, variables

# The on point has both sides equal. An off point is the nearest one with the other outcome.
_OFF = {"<": [-1], "<=": [1], ">": [1], ">=": [-1], "=": [-1, 1], "!=": [-1, 1]}
_POINTS = {0: "on", -1: "below", 1: "above"}

Point = tuple[str, Assignment, bool]


def condition_points(condition: Term) -> Iterator[Point]:
    """Each point's name, its literals, and the condition's value there."""
    comparisons = [atom for atom in atoms(condition) if is_integer_comparison(atom)]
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
        left, right = atom.operands
        for offset in (0, *_OFF[atom.symbol]):
            on_value = atom.symbol in ("=", "<=", ">=")
            value = truth(condition, others | {atom: on_value == (offset == 0)})
            rest = {each: wanted for each, wanted in others.items() if each != atom}
            if value is not None:
                yield _POINTS[offset], rest | {equal(left, _shifted(right, offset)): True}, value


def axiom_points(formula: Term, context: Assignment | None = None) -> Iterator[Point]:
    """The points of an axiom's guards, and those of its invariants where they hold."""
    context = context or {}
    match formula:
        case Prim("if", (conclusion, guard)):
            yield from _guard_points(guard, context)
            yield from axiom_points(conclusion, context | _one_way(guard, True))
        case Prim("when", (guard, then, otherwise)):
            yield from _guard_points(guard, context)
            yield from axiom_points(then, context | _one_way(guard, True))
            yield from axiom_points(otherwise, context | _one_way(guard, False))
        case Prim("iff", (App(), guard)) | Prim("iff", (guard, _)):
            yield from _guard_points(guard, context)
        case Prim("and", parts):
            for part in parts:
                yield from axiom_points(part, context)
        case Prim(symbol) if is_connective(formula) or symbol not in ("=", "!="):
            for name, literals, holds in condition_points(formula):
                if holds:
                    yield name, context | literals, True


def is_integer_comparison(term: Term) -> bool:
    return (
        isinstance(term, Prim)
        and term.symbol in COMPARISONS
        and term.operands[0].sort == INT
        and bool(variables(term))
    )


def _guard_points(guard: Term, context: Assignment) -> Iterator[Point]:
    for name, literals, _ in condition_points(guard):
        yield name, context | literals, True


def _one_way(guard: Term, value: bool) -> Assignment:
    """The literals that every way of giving the guard this value shares."""
    first, *rest = assignments(guard, value) or [{}]
    return {atom: v for atom, v in first.items() if all(way.get(atom) == v for way in rest)}


def _shifted(term: Term, offset: int) -> Term:
    if isinstance(term, Const):
        return Const(term.value + offset, INT)
    return Prim("+" if offset > 0 else "-", (term, Const(1, INT)), INT) if offset else term

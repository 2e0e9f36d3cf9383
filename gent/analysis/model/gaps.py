"""The gaps of an entry: for each comparison in it, the difference between the two sides.

A search draws arguments and waits that bring a gap to zero. Inside a comprehension there is one
for each item, so every gap is a list of numbers.
"""

from collections.abc import Iterator

from gent.language.spec.model import (
    COMPARISONS,
    TRUE,
    Comprehension,
    Const,
    Entry,
    Loop,
    Prim,
    Spec,
    Term,
)
from gent.language.spec.sorts import INT, REAL, compound
from gent.language.spec.terms import children, expanded, variables

_INDEXING = ("[]", "[:]", "store", "delete", "store[:]")


def gaps(spec: Spec, entry: Entry) -> list[Term]:
    found = list(_gaps(expanded(entry.requires, spec.lets), ()))
    for case in entry.cases:
        loops = tuple(
            Loop(each, expanded(among, spec.lets), TRUE) for each, among in case.choices if among
        )
        for term in filter(None, (case.condition, case.result, *case.updates.values())):
            found += _gaps(expanded(term, spec.lets), loops)
    known = set(entry.call.operands)
    return [each for each in dict.fromkeys(found) if known.issuperset(variables(each))]


def _gaps(term: Term, loops: tuple[Loop, ...]) -> Iterator[Term]:
    if isinstance(term, Comprehension):
        for target, source, condition in term.loops:
            yield from _gaps(source, loops)
            loops = (*loops, Loop(target, source, TRUE))
            yield from _gaps(condition, loops)
        yield from _gaps(term.element, loops)
        return
    for left, right in _compared(term) if isinstance(term, Prim) else ():
        gap, numbers = Prim("-", (left, right), left.sort), compound("list", left.sort)
        bound = variables(*(loop.target for loop in loops))
        if set(bound).isdisjoint(variables(gap)):
            yield Prim("[,]", (gap,), numbers)
        else:
            yield Comprehension(gap, loops, numbers)
    for child in children(term):
        yield from _gaps(child, loops)


def _compared(term: Prim) -> Iterator[tuple[Term, Term]]:
    """The pairs of numbers at whose meeting the term changes its course."""
    match term.symbol, term.operands:
        case symbol, (left, right) if symbol in (*COMPARISONS, "min", "max"):
            if left.sort in (INT, REAL):
                yield left, right
        case "floor" | "ceil" | "int", (number,) if number.sort == REAL:
            above = Prim("+", (Prim("floor", (number,), INT), Const(1, INT)), INT)
            yield number, Prim("widen", (above,), REAL)
        case "%", (_, divisor) if term.sort == REAL:
            yield term, divisor
        case symbol, (items, *rest) if symbol in _INDEXING and items.sort.kind != "dict":
            size = Prim("len", (items,), INT)
            for each in rest[: 2 if ":" in symbol else 1]:
                is_widened = isinstance(each, Prim) and each.symbol == "widen"
                index = children(each)[0] if is_widened else each
                if index.sort == INT:
                    yield from ((index, size), (index, Prim("negate", (size,), INT)))

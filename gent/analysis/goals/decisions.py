"""The decisions that an entry's terms make, wherever a `let` or a `when` hides them."""

from collections.abc import Iterator, Mapping

from gent.language.spec.formulas import is_connective
from gent.language.spec.model import App, Comprehension, Let, Loop, Operation, Prim, Term, Var
from gent.language.spec.sorts import CONTAINERS, INT, REAL
from gent.language.spec.terms import children, conjunction, negation, substitute

Lets = Mapping[Operation, Let]
Path = tuple[Term, ...]  # The conditions under which a term is evaluated.

_DEEPEST = 4  # Of `let`s inside one another, each of which may double a formula.


def unfolded(formula: Term, lets: Lets, depth: int = _DEEPEST) -> Term:
    """The formula with its `let`s opened, and `X in {Y for Y in S if F}` as `X in S and F`."""
    match formula:
        case Prim(symbol, operands) if is_connective(formula):
            return Prim(symbol, tuple(unfolded(each, lets, depth) for each in operands))
        case App(operation) if operation in lets and depth:
            return unfolded(opened(formula, lets), lets, depth - 1)
        case Prim("in", (item, items)) if depth and (loop := _filter(opened(items, lets))):
            if loop.target.sort == item.sort and loop.source.sort.kind in CONTAINERS:
                kept = substitute(loop.condition, {loop.target: item})
                return unfolded(conjunction(Prim("in", (item, loop.source)), kept), lets, depth - 1)
    return formula


def opened(term: Term, lets: Lets) -> Term:
    """The value of the `let` that the term calls, or else the term."""
    if not (isinstance(term, App) and term.operation in lets):
        return term
    call, value = lets[term.operation]
    return substitute(value, dict(zip(call.operands, term.operands, strict=True)))


def decisions(term: Term, lets: Lets) -> Iterator[tuple[Term, Path]]:
    """The condition of each `when`, and the comparison that each `min` and `max` makes."""
    pending: list[tuple[Term, Path]] = [(term, ())]
    seen: set[Operation] = set()
    for part, path in pending:
        match part:
            case Comprehension(_, loops):
                pending.append((loops[0].source, path))
            case Prim("when", (condition, then, otherwise)):
                guard = unfolded(condition, lets)
                yield guard, path
                pending += [(condition, path), (then, (*path, guard))]
                pending.append((otherwise, (*path, negation(guard))))
            case _:
                if isinstance(part, App) and part.operation in lets and part.operation not in seen:
                    seen.add(part.operation)
                    pending.append((opened(part, lets), path))
                if _is_clamp(part):
                    yield Prim("<", children(part)), path
                pending += [(each, path) for each in children(part)]


def _is_clamp(term: Term) -> bool:
    is_choice = isinstance(term, Prim) and term.symbol in ("min", "max")
    return is_choice and len(children(term)) == 2 and term.sort in (INT, REAL)


def _filter(items: Term) -> Loop | None:
    """The loop of a comprehension that only keeps some of its source's items or keys."""
    match items:
        case Prim("dict", (Comprehension(Prim("(,)", (kept, _)), (loop,)),)):
            pass
        case Prim("set", (Comprehension(kept, (loop,)),)) | Comprehension(kept, (loop,)):
            pass
        case _:
            return None
    return loop if isinstance(kept, Var) and kept == loop.target else None

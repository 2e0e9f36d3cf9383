"""The warning for `round(A / B)` on integers, which reads as Python and means something else."""

from collections.abc import Iterator

from gent.common.errors import Problem
from gent.language.spec.model import Prim, Spec, Term
from gent.language.spec.show import show
from gent.language.spec.sorts import INT
from gent.language.spec.terms import subterms

_HINT = "On two integers `/` rounds down. For the exact quotient, write `real(A) / B`."


def floored_quotients(spec: Spec) -> Iterator[Problem]:
    placed = [(each.formula, each.span) for each in spec.axioms]
    placed += [(let.value, operation.span) for operation, let in spec.lets.items()]
    for entry in spec.entries.values():
        placed += [(term, case.span) for case in entry.cases for term in case.terms]
    for whole, span in placed:
        for term in subterms(whole):
            match term:
                case Prim("round" | "ceil" | "sqrt", (number, *_)) if _is_floored(number):
                    message = f"in `{show(term)}`, `/` has already rounded down"
                    yield Problem(message, span, _HINT, "warning")


def _is_floored(term: Term) -> bool:
    match term:
        case Prim("/") if term.sort == INT:
            return True
        case Prim("*" | "widen", operands):
            return any(map(_is_floored, operands))
    return False

"""The limit on a term that is larger than its text, since it uses some part more than once."""

from collections.abc import Mapping
from typing import Any

from gent.common import limits
from gent.common.errors import Span, error
from gent.language.spec.model import App, Let, Operation, Term
from gent.language.spec.terms import children


def limit_size(term: Term, span: Span, lets: Mapping[Operation, Let]) -> None:
    """Later passes write each `let` out and recurse, so nothing past the limits reaches them."""
    # With each term, what the parameters of the `let` that it is in stand for.
    pending: list[tuple[Term, dict[int, Any], int]] = [(term, {}, 0)]
    for _ in range(limits.PARTS):
        if not pending:
            return
        part, arguments, depth = pending.pop()
        if depth > limits.NESTING_OF_VALUES:
            break
        if id(part) in arguments:
            argument, outer = arguments[id(part)]
            pending.append((argument, outer, depth))
        elif isinstance(part, App) and part.operation in lets:
            call, value = lets[part.operation]
            given = zip(call.operands, part.operands, strict=True)
            pending.append(
                (value, {id(name): (each, arguments) for name, each in given}, depth + 1)
            )
        else:
            pending += [(each, arguments, depth + 1) for each in children(part)]
    limit = f"{limits.PARTS:,} parts and {limits.NESTING_OF_VALUES} levels"
    raise error(f"written out in full, this is past the limit of {limit}", span)

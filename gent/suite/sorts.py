"""The engine's sort for each of the spec's, as Python for the model file."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from gent.analysis.model.python import operation_name, sort_name
from gent.analysis.model.samples import constants
from gent.engine.model import Term
from gent.engine.printing import quoted
from gent.engine.sorts import NOTHING, FrozenDict
from gent.language.spec.model import BOOL, INT, Sort

if TYPE_CHECKING:
    from gent.suite.context import Context

_MOST_CONSTANTS = 12


def sort_definitions(context: "Context", runnable: bool = True) -> Iterator[str]:
    """Unless `runnable`, they need none of the user's code."""
    yield "sorts = {}"
    for sort in dict.fromkeys([INT, BOOL, *context.spec.sorts.values()]):
        if text := _definition(context, sort, runnable):
            yield f"sorts[{quoted(sort_name(sort))}] = {text}"


def _definition(context: "Context", sort: Sort, runnable: bool) -> str | None:
    bindings, name = context.bindings, quoted(sort_name(sort))
    if sort in context.labels:
        return context.labels[sort]
    if sort in bindings.objects:
        return f"Objects({name}, comparable={sort in bindings.comparable})"
    if sort in bindings.members:
        members = [
            f"model.term({quoted(operation_name(operation))}): "
            f"({code.text if runnable else None}, {quoted(code.text)})"
            for operation, code in bindings.members[sort].items()
        ]
        return f"Members({name}, {{{', '.join(members)}}})"
    if sort == BOOL:
        return f"Booleans({name})"
    if sort == INT:
        named = [each for each in constants(context.spec) if abs(each) > 1][:_MOST_CONSTANTS]
        listed = tuple(dict.fromkeys(bindings.integers))
        return f"Integers({name}, listed={literal(listed)}, constants={literal(tuple(named))})"
    return None


def literal(value: Any) -> str:
    """Python for a value in the model's form."""
    if isinstance(value, Term):
        return f"model.term({', '.join(map(literal, value))})"
    if isinstance(value, str | bytes):
        return quoted(value)
    if isinstance(value, FrozenDict):
        return f"FrozenDict([{', '.join(sorted(map(literal, value.items())))}])"
    if isinstance(value, frozenset):
        return f"frozenset([{', '.join(sorted(map(literal, value)))}])"
    if isinstance(value, tuple):
        items = ", ".join(map(literal, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, Fraction):
        return f"Fraction({value.numerator}, {value.denominator})"
    if isinstance(value, int) and value.bit_length() > 2000:
        return hex(value)
    return "NOTHING" if value is NOTHING else repr(value)

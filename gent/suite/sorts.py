"""The engine's sort for each of the spec's, as Python for the model file."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from gent.analysis.model.python import operation_name, sort_name
from gent.engine.model import Term
from gent.engine.printing import quoted
from gent.engine.sorts import BUILT_IN, NOTHING, FrozenDict
from gent.engine.sorts.numbers import TICK
from gent.engine.sorts.rounding import Rounded
from gent.language.spec.model import Const, Spec
from gent.language.spec.sorts import BOOL, BRACES, INT, REAL, Sort, within
from gent.language.spec.terms import subterms

if TYPE_CHECKING:
    from gent.suite.context import Context

_MOST_CONSTANTS = 12


def sort_definitions(context: "Context", runnable: bool = True) -> Iterator[str]:
    """Unless `runnable`, they need none of the user's code."""
    yield "sorts = {}"
    spec = context.spec
    used = [INT, BOOL, *spec.sorts.values(), *context.bindings.pools]
    for operation, spellings in context.bindings.spellings.items():
        used += spec.sorts_of_call(operation)
        used += [term.sort for each in spellings for term in each.returns]
    cases = [case for entry in spec.entries.values() for case in entry.cases]
    used += [choice.variable.sort for case in cases for choice in case.choices if not choice.among]
    for sort in dict.fromkeys(each for whole in used for each in reversed(within(whole))):
        if text := _definition(context, sort, runnable):
            yield f"{sort_text(sort)} = {text}"


def sort_text(sort: Sort) -> str:
    return f"sorts[{quoted(sort_name(sort))}]"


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
    if sort == BRACES:
        return 'SetOf(Unknown("?"))'
    if sort.kind not in BUILT_IN:
        return None
    arguments = [sort_text(each) for each in sort.parts] or [name]
    if sort == INT and bindings.integers:
        arguments.append(f"listed={literal(tuple(dict.fromkeys(bindings.integers)))}")
    if named := _constants(context.spec, sort):
        arguments.append(f"constants={literal(named)}")
    text = f"{BUILT_IN[sort.kind].__name__}({', '.join(arguments)})"
    if (pool := bindings.pools.get(sort)) and runnable:
        label = quoted(context.list_labels[sort])
        return f"with_values({text}, {pool.code.text}, {label}, only={pool.replaces_mocks})"
    if sort in bindings.given.pools:
        return f"only_these({text}, {literal(bindings.given.pools[sort])})"
    return text


def _constants(spec: Spec, sort: Sort) -> tuple[Any, ...]:
    """Those that the spec names, the least first. A real counts only if floats hold it exactly."""
    kinds = (INT, REAL) if sort == REAL else (sort,)
    terms = (each for term in spec.terms for each in subterms(term) if isinstance(each, Const))
    values = {each.value for each in terms if each.sort in kinds and each.sort != BOOL}
    if sort in (INT, REAL):
        exact = [e for e in values if e not in (-1, 0, 1) and (e / TICK).denominator == 1]
        return tuple(sorted(exact, key=lambda each: (abs(each), each < 0))[:_MOST_CONSTANTS])
    return tuple(sorted(values, key=lambda each: (len(each), each))[: 2 * _MOST_CONSTANTS])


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
    if isinstance(value, Rounded):
        return f"real({value.numerator}, {value.denominator})"
    if isinstance(value, Fraction):
        return f"Fraction({value.numerator}, {value.denominator})"
    if isinstance(value, int) and value.bit_length() > 2000:
        return hex(value)
    return "NOTHING" if value is NOTHING else repr(value)

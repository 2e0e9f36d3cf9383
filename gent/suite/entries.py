"""What a suite needs to know of a state spec's entries, and what its model file says of them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gent.analysis.model.evaluator import Missing, Outcome, Record, Value
from gent.analysis.model.facts import shape_of
from gent.analysis.model.python import operation_name, sort_name
from gent.binding.model import Spelling
from gent.engine.model import attempt, leaves
from gent.engine.printing import filled, quoted
from gent.engine.programs import Gives, Raises
from gent.engine.sorts.rounding import Rounded, every_way
from gent.language.spec.model import Operation, Prim, Sort
from gent.language.spec.sorts import REAL, within
from gent.language.spec.terms import general_call, subterms
from gent.suite.sorts import literal, sort_text

if TYPE_CHECKING:
    from gent.suite.context import Context

_ITERATING = ("{}", "iter({})", "list({})", "tuple({})", "[*{}]", "set({})", "frozenset({})")
_GROWING = ("store", "store[:]", "+", "|", ".union")


def sole_outcome(context: "Context", operation: Operation, values: Any) -> Outcome | None:
    """What a call of an entry does, if the class has had no choice in that, now or earlier.

    One opaque choice is none, since its value is known by its number whatever it is.
    """
    entry, evaluator = context.spec.entries.get(operation), context.evaluator
    outcomes = evaluator.outcomes(entry, *values) if entry else None
    if entry is None or outcomes is None or isinstance(outcomes, Missing):
        return None
    if not outcomes or context.is_certain:
        return next(iter(outcomes), None)
    histories = [evaluator.history(each) for each in values if isinstance(each, Record)]
    calls = [*(call for each in histories for call in each), (entry, values, outcomes[0])]
    chosen = [choice for one, _, made in calls for choice in one.cases[made.case].choices]
    if len(chosen) > 1 or any(each.variable.sort not in context.bindings.opaque for each in chosen):
        return None
    for one, args, made in calls:
        machine = evaluator.model.machines[sort_name(one.operation.home or one.operation.result)]
        ways = every_way(attempt, machine.entries[operation_name(one.operation)], *args)
        shape = one.result and shape_of(one.result, [REAL])
        reals = leaves(made.result, shape) + leaves(made.state, machine.holds.get("real"))
        if not ways or ways[1:] or ways[0][1:] or any(isinstance(e, Rounded) for e in reals):
            return None
    return outcomes[0]


def result_of(context: "Context", operation: Operation, values: Any) -> Gives | None:
    """What a test can assert that a call of an entry gives."""
    outcome = sole_outcome(context, operation, values)
    sort = outcome and context.spec.entries[operation].result
    if not outcome or not sort or outcome.result is None or outcome.choices:
        return None
    if operation.constructor and context.first(operation).style != "does":
        return None
    return Gives(context.sort(sort), outcome.result)


def raising(context: "Context", operation: Operation, values: Any) -> Raises | None:
    outcome = sole_outcome(context, operation, values)
    if outcome is None or not outcome.raises:
        return None
    return Raises((context.bindings.exceptions[operation][outcome.raises],))


def opaque_in(context: "Context", sort: Sort, value: Value) -> set[tuple[Sort, int]]:
    opaque = context.bindings.opaque
    return {(each, n) for each in opaque for n in leaves(value, shape_of(sort, [each]))}


def returned(context: "Context", state: Value) -> set[tuple[Sort, int]]:
    """The opaque values that the calls which lead to a state give back."""
    history = context.evaluator.history(state) if isinstance(state, Record) else []
    results = [(entry.result, outcome.result) for entry, _, outcome in history if entry.result]
    return {each for sort, value in results for each in opaque_in(context, sort, value)}


def donor(context: "Context", needed: set[tuple[Sort, int]]) -> Value:
    """The state with the shortest history that gives back these opaque values."""
    machines = context.evaluator.model.machines.values()
    origins = [(origin.calls, state) for each in machines for state, origin in each.origins.items()]
    nearest = sorted(origins, key=lambda pair: pair[0])[:2000]
    return next((state for _, state in nearest if needed <= returned(context, state)), None)


def grows(context: "Context", operation: Operation) -> bool:
    """Whether a search should take it for one of the calls that fill an object."""
    entry = context.spec.entries.get(operation)
    if entry is None or operation.new:
        return operation.constructor
    return any(
        isinstance(part, Prim) and part.symbol in _GROWING and part.sort.kind not in ("int", "real")
        for case in entry.cases
        for value in case.updates.values()
        for part in subterms(value)
    )


def binding_options(context: "Context", spelling: Spelling) -> Iterator[str]:
    operation, sorts = spelling.operation, {}
    for back in range(1, spelling.left_out + 1):
        at, default = len(operation.arguments) - back, operation.defaults[-back]
        value = literal(context.evaluator.value(default, {}))
        sorts[at] = f"LeftOut({sort_text(default.sort)}, {value})"
    if any(operation is each.wait for each in context.spec.machines.values()):
        sorts[1] = 'Durations("duration")'
    if sorts:
        yield f"sorts={{{', '.join(f'{at}: {text}' for at, text in sorted(sorts.items()))}}}"
    if operation.constructor and not grows(context, operation):
        yield "constructor=False"
    entry = context.spec.entries.get(operation)
    if entry and entry.result and spelling.style == "either":
        yield "may_give_value=True"
    if spelling.atomic:
        yield "atomic=True"


def definitions(context: "Context") -> Iterator[str]:
    """These follow the bindings in the model file."""
    spec, bindings = context.spec, context.bindings
    if any(pool.is_drawn for pool in bindings.pools.values()):
        yield "suite.needs_wall = True"
    for operation in filter(spec.is_defined_by_state, bindings.spellings):
        result = spec.entries[operation].result if operation in spec.entries else operation.result
        items = [quoted(operation_name(operation))]
        if result:
            items.append(quoted(sort_name(result)))
        if exceptions := bindings.exceptions.get(operation):
            pairs = (f"{quoted(name)}: {quoted(text)}" for name, text in exceptions.items())
            items.append(f"raises={{{', '.join(pairs)}}}")
        yield filled("suite.entry(", items, ")", 4)
    iterables = [
        (operation, at)
        for operation in bindings.spellings
        for at, sort in enumerate(operation.declared)
        if sort.kind == "iterable"
    ]
    if iterables:
        yield from _iterated(context)
    for operation, at in iterables:
        yield f"suite.give_iterables({quoted(operation_name(operation))}, {at})"


def _iterated(context: "Context") -> Iterator[str]:
    """An operation that is bound to iterating over the object says what the object's items are."""
    for operation, spellings in context.bindings.spellings.items():
        result = operation.result
        if len(operation.arguments) != 1 or result.kind not in ("list", "set"):
            continue
        ways = [each.format(line.parameters[0].name) for line in spellings for each in _ITERATING]
        is_object = operation.arguments[0] in context.bindings.objects
        if is_object and any(line.code.text in ways for line in spellings):
            call = general_call(operation)
            names = [quoted(sort_name(each)) for each in (operation.arguments[0], result.parts[0])]
            items = context.translator.function(call, call.operands)
            yield filled("suite.iterate(", [*names, items, str(result.kind == "list")], ")", 4)


def needs_state_suite(context: "Context") -> bool:
    declared = (sort for each in context.spec.operations for sort in each.declared)
    has_iterables = any(each.kind == "iterable" for sort in declared for each in within(sort))
    return bool(context.spec.machines or has_iterables or context.bindings.given.pools)

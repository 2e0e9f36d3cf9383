"""What the search should know of each sort's states: how to measure one, and when two are one."""

from collections.abc import Iterator

from gent.analysis.model.evaluator import State
from gent.analysis.model.python import operation_name, sort_name
from gent.engine.printing import filled, quoted
from gent.language.spec.model import App, Operation, Prim, Sort, Var
from gent.language.spec.terms import calls, subterms, variables
from gent.suite.context import Context


def shape_definitions(context: Context) -> Iterator[str]:
    for sort in context.bindings.objects:
        if sort in context.spec.machines:  # Its variables say all that.
            continue
        shape = f"suite.oracle.shapes[{quoted(sort_name(sort))}]"
        if observer := _size(context, sort):
            yield f"{shape}.size = {quoted(operation_name(observer))}"
        if observers := _variables(context, sort):
            yield filled(
                f"{shape}.variables = [", (quoted(operation_name(e)) for e in observers), "]", 4
            )
        if _multiplies(context):
            yield f"{shape}.multiplies = True"
        if sort in context.bindings.comparable:
            yield filled(
                f"{shape}.telling = [", map(quoted, context.telling_operations(sort)), "]", 4
            )


def _multiplies(context: Context) -> bool:
    rules = (each for listed in context.evaluator.rules.by_operation.values() for each in listed)
    terms = [rule.value for rule in rules]
    terms += [t for e in context.spec.entries.values() for c in e.cases for t in c.updates.values()]
    return any(
        isinstance(each, Prim) and each.symbol == "*" and all(map(variables, each.operands))
        for term in terms
        for each in subterms(term)
    )


def _size(context: Context, sort: Sort) -> Operation | None:
    """An integer observer that calls can raise by one, again and again. `len` comes first."""
    samples, evaluator = context.analysis.samples, context.evaluator
    if not evaluator.is_state(sort):
        return None
    changes = [each for each in context.bindings.spellings if each.changed is not None]
    changes = [each for each in changes if each.arguments.count(sort) == 1 and each.result == sort]

    def rises(gauge: Operation, state: State, steps: int) -> bool:
        before = evaluator.apply(gauge, state)
        for change in changes if steps and type(before) is int else ():
            for rank in (steps + 3, 1):
                values = [
                    state if s == sort else samples.values(s, rank + 1)[-1]
                    for s in change.arguments
                ]
                after = evaluator.apply(change, *values)
                if isinstance(after, State) and evaluator.apply(gauge, after) == before + 1:
                    return rises(gauge, after, steps - 1)
        return not steps

    def is_length(gauge: Operation) -> bool:
        spelling = context.bindings.first(gauge)
        return spelling is not None and spelling.code.text.startswith("len(")

    for gauge in sorted(samples.gauges(sort), key=lambda each: not is_length(each)):
        if is_length(gauge) or any(rises(gauge, each, 2) for each in samples.values(sort, 8)):
            return gauge
    return None


def _variables(context: Context, sort: Sort) -> list[Operation]:
    """The observers that settle everything about a state, if the axioms read like assignments.

    That is so if only observers of the state alone look at how it was built, and those only at
    its last call. Then two histories that agree on them agree for ever.
    """
    evaluator, found = context.evaluator, []
    if evaluator.rules.rearrangements or not evaluator.is_state(sort):
        return []
    for operation in (each for each in context.spec.operations if sort in each.arguments):
        rules = evaluator.rules.of(operation)
        patterns = [
            e for rule in rules for e in rule.call.operands if isinstance(e, App) and e.sort == sort
        ]
        terms = [
            part
            for rule in rules
            for term in (rule.value, *rule.conditions)
            for part in subterms(term)
        ]
        if any(
            isinstance(e, Prim) and e.symbol != "when" and e.operands and e.operands[0].sort == sort
            for e in terms
        ):
            return []
        if not patterns and (rules or operation.constructor):
            continue
        is_shallow = all(isinstance(e, Var) or e.sort != sort for p in patterns for e in p.operands)
        if operation.arguments != (sort,) or operation.result == sort or not is_shallow:
            return []
        if not all(call.operation.constructor for each in patterns for call in calls(each)):
            return []
        found.append(operation)
    return found

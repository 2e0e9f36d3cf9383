"""States that differ from a given one by a single call."""

from collections.abc import Iterator
from itertools import islice

from gent.analysis.model.evaluator import State, Value
from gent.planners.steps import ITSELF, Route, Step
from gent.planners.writer import Writer


def near_misses(writer: Writer, base: Route) -> Iterator[Route]:
    """The route with one call left out, changed, repeated or moved, at either end or inside."""
    steps = list(base.steps)
    last = len(steps) - 1
    variants = [steps[:at] + steps[at + 1 :] for at in dict.fromkeys((1, last)) if 0 < at <= last]
    for at in dict.fromkeys((0, 1, (last + 1) // 2, last)[last > 5 :]):
        for changed in _changed(writer, steps[at]) if at <= last else ():
            variants.append([*steps[:at], changed, *steps[at + 1 :]])
    if last > 1:
        variants += [[steps[0], *steps[2:], steps[1]], [*steps, steps[1]]]
    for variant in variants:
        state: Value = None
        for step in variant:
            values = [
                state if each is ITSELF else each.state if isinstance(each, Route) else each
                for each in step.arguments
            ]
            state = writer.evaluator.apply(step.spelling.operation, *values)
            if not isinstance(state, State):
                break
        else:
            yield Route(tuple(variant), state)


def _changed(writer: Writer, step: Step) -> Iterator[Step]:
    samples = writer.analysis.samples
    for at, sort in enumerate(step.spelling.operation.arguments):
        if not writer.evaluator.is_state(sort) and sort not in writer.bindings.objects:
            value, endless = step.arguments[at], sort not in writer.evaluator.algebra.sizes
            options = [value + 1] if sort.kind == "int" else samples.scalars(sort)
            options = [value + 12] if sort.kind == "parameter" and endless else options
            for other in islice((each for each in options if each != value), 1):
                yield step._replace(
                    arguments=(*step.arguments[:at], other, *step.arguments[at + 1 :])
                )

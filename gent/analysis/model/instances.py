"""Drawn instances of a formula whose variables include text, containers or reals."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from gent.analysis.model.drawing import NoValue
from gent.analysis.model.evaluator import Missing, State, Value
from gent.engine.sorts import Draws
from gent.language.spec.model import Operation, Sort, Spec
from gent.language.spec.sorts import TEXT, within

if TYPE_CHECKING:
    from gent.analysis.model.samples import Samples


def drawn_instances(
    samples: "Samples", sorts: Sequence[Sort], draws: Draws, pools: Mapping[Sort, list[State]]
) -> Iterator[tuple[Value, ...]]:
    """States from the pools, with other values that are often like what those hold."""
    drawer, others = samples.drawer, [sort for sort in sorts if sort not in pools]
    makers = [_makers(samples.spec, sort) for sort in others]
    with suppress(NoValue):
        while True:
            draws.spread = draws.pick((2, 3, 4, 6))
            states = [(sort, draws.pick(pools[sort])) for sort in sorts if sort in pools]
            states = [(sort, _varied(samples, sort, state, draws)) for sort, state in states]
            values = drawer.draw(others, draws, drawer.related(states))
            for at, options in enumerate(makers):
                if options and draws.chance(0.3):
                    maker = draws.pick(options)
                    made = samples.evaluator.apply(maker, *drawer.draw(maker.arguments, draws, {}))
                    if not isinstance(made, Missing):
                        values[at] = made
            yield tuple([states.pop(0)[1] if s in pools else values.pop(0) for s in sorts])


def _varied(samples: "Samples", sort: Sort, state: State, draws: Draws) -> Value:
    """The state, or one that a few more drawn calls make. A state spec's walks have done that."""
    while sort not in samples.spec.machines and draws.chance(0.5):
        generator = draws.pick(samples.generators(sort))
        related = samples.drawer.related([(sort, state)])
        arguments = samples.drawer.draw(generator.arguments, draws, related)
        if sort in generator.arguments:
            arguments[generator.arguments.index(sort)] = state
        state = next(iter(samples.successors(generator, arguments)), state)
    return state


def _makers(spec: Spec, sort: Sort) -> list[Operation]:
    """The functions that give text or containers of a sort. An encoder's suit a decoder."""
    if not sort.parts and sort.kind not in TEXT:
        return []
    return [
        each
        for each in spec.operations
        if each.result == sort
        and not any(part.kind == "data" for taken in each.arguments for part in within(taken))
    ]

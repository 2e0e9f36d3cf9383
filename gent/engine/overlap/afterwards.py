"""What caller 0 does after a section, to bring out harm that no observer shows at once."""

from collections.abc import Sequence

from ..programs import Call, Look
from .interplay import endings
from .linearizing import World
from .sections import by_caller
from .surveying import Survey

_CHANGES = 10


def steps_afterwards(
    survey: Survey, world: World, callers: Sequence[Sequence[Call]]
) -> tuple[Call | Look, ...]:
    """Looks and changes. First come the changes whose results say most, before others hide it."""
    draws, overlapped = survey.draws, [call for calls in callers for call in calls]
    blocking = survey.stage.blocking
    probes = [e for e in survey.in_place if e in survey.movers or e.operation in blocking]
    draws.affinity = 0.9
    options = [by_caller(each, 0) for each in overlapped if each.method in probes]
    options += [survey.draw(each, world, overlapped) for each in probes]
    draws.affinity = 0.4
    worlds = endings(survey.model, world, callers)
    worths = {each: _worth(survey, each, worlds) for each in options}
    telling = [each for each, worth in worths.items() if worth]
    calls = sorted(telling, key=lambda each: -worths[each] * (1 + draws.random()))[:2]
    while probes and len(calls) < _CHANGES:
        method = draws.pick(probes)
        for _ in range(1 + draws.below(4)):  # The same again drains, or overflows.
            calls.append(survey.draw(method, world, overlapped, spread=8))
    steps: list[Call | Look] = [Look(number) for number in range(len(world))]
    for call in calls:
        steps += [call, Look(call.uses[0])]
    return tuple(steps)


def _worth(survey: Survey, call: Call, worlds: Sequence[World]) -> float:
    """How many of the worlds its result tells apart. Any result is worth a little."""
    results = [survey.model.predict(each, call).shown for each in worlds]
    if all(each in (None, []) for each in results):
        return 0
    return len(set(map(repr, results))) - 0.4

"""How the calls of a scenario bear on each other, by the model alone.

A race shows best where the order of calls matters. So of several drafts of a scenario, the search
takes one whose pattern it has seldom tried, and of those the liveliest.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from ..oracles.base import Expected, Prediction
from ..programs import Call
from .linearizing import Linearizer, World


class Interplay(NamedTuple):
    liveliness: int  # How many calls change the state, and how much differs between two orders.
    pattern: int  # A hash of which calls wait, are refused, change the state or share arguments.


def interplay(
    model: Linearizer, start: World, callers: Sequence[Sequence[Call]], earlier: Sequence[Call] = ()
) -> Interplay:
    """`earlier` are the calls that led to the start."""
    marks, effects, results, ends, changers = [], set(), set(), set(), set()
    for order, at_a_time in ((callers, max(map(len, callers))), (callers[::-1], 1)):
        world = start
        for call, prediction, after in _in_turn(model, start, order, at_a_time):
            changes = after != world
            growth = model.size(after) - model.size(world) if changes else 0
            effect = prediction.expected, changes, growth
            marks.append((call.method, effect))
            effects.add((id(call), effect))
            results.add((id(call), prediction.expected, repr(prediction.shown)))
            if changes:
                changers.add(id(call))
            world = after
        ends.add(tuple(map(model.oracle.same_as, world)))
    made = len({number for number, _ in effects})
    differences = (len(effects) - made) + (len(results) - made) + (len(ends) - 1)
    calls = [call for each in callers for call in each]
    # More calls can share arguments in too many ways for any pattern to recur.
    sharing = _sharing(calls, earlier) if len(calls) == 2 else None
    return Interplay(differences + len(changers), hash((*marks, differences, sharing)))


def waiting(
    model: Linearizer, start: World, callers: Sequence[Sequence[Call]]
) -> tuple[tuple[bool, ...], ...]:
    """Which of the others would wait: at the start, and after each call of the last caller."""
    *others, last = callers
    worlds = [start, *(after for _, _, after in _in_turn(model, start, [last], len(last)))]
    return tuple(tuple(model.predict(each, calls[0]).blocks for calls in others) for each in worlds)


def freed(model: Linearizer, start: World, call: Call, waiters: Sequence[Call]) -> int:
    """How many of the waiting calls could go on after this one."""
    prediction = model.predict(start, call)
    if prediction.expected is not Expected.ACCEPTANCE:
        return 0
    world = model.updated(start, call, prediction.state)
    turns = _in_turn(model, world, [[each] for each in waiters], 1)
    return sum(not each.blocks for _, each, _ in turns)


def endings(model: Linearizer, start: World, callers: Sequence[Sequence[Call]]) -> list[World]:
    """Where the callers leave off in two orders, and where they would if one had no effect."""
    orders = [callers, callers[::-1]]
    orders += [[each for each in callers if each is not lost] for lost in callers]
    worlds = [[start, *(after for *_, after in _in_turn(model, start, e, 3))][-1] for e in orders]
    return list(dict.fromkeys(worlds))


def _in_turn(
    model: Linearizer, world: World, callers: Sequence[Sequence[Call]], at_a_time: int
) -> Iterator[tuple[Call, Prediction, World]]:
    """Each caller makes so many calls, or waits, round and round while any can go on."""
    left = [list(calls) for calls in callers]
    has_moved = True
    while has_moved:
        has_moved = False
        for calls in left:
            for call in calls[:at_a_time]:
                prediction = model.predict(world, call)
                if prediction.blocks:
                    yield call, prediction, world
                    break
                world, has_moved = model.updated(world, call, prediction.state), True
                yield calls.pop(0), prediction, world


def _sharing(calls: Sequence[Call], earlier: Sequence[Call]) -> Hashable:
    """Which of the calls' leading arguments are equal, and which keys have been used before."""
    values = [
        pair for call in calls for pair in zip(call.method.sorts[:3], call.args, strict=False)
    ]
    keys = {call.args[1:2] for call in earlier}
    return tuple(map(values.index, values)), tuple(call.args[1:2] in keys for call in calls)

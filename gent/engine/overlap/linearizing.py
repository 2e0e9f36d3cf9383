"""Linearizability: whether calls that overlapped could have been made one at a time.

A history is linearizable if the oracle allows some order of its calls in which each call comes
after those that had ended before it started. A world is a state for each object in play.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

from ..oracles.base import Expected, Oracle, Prediction, Refusal, Violation
from ..programs import Call
from .scheduling import Event

World = tuple[Any, ...]
Made = tuple[Call, Event]


class Unjudged(Exception):
    """In some order a call is one that the oracle forbids, so any outcome would do."""


class Linearizer:
    def __init__(self, oracle: Oracle, numbers: Sequence[int], blocking: set[str]):
        self.oracle, self.numbers = oracle, list(numbers)
        self.blocking = blocking  # The operations that have been seen to block.
        self.objections: list[Violation] = []  # To the orders that were tried last.

    def predict(self, world: World, call: Call, operands: World | None = None) -> Prediction:
        method, values = call.method, list(call.args)
        for at in method.objects:
            source = world if operands is None or at == method.receiver else operands
            values[at] = source[self.numbers.index(values[at])]
        prediction = self.oracle.predict(method, tuple(values))
        if prediction.blocks:
            self.blocking.add(method.operation)
        return prediction

    def allows(self, worlds: Iterable[World], callers: Sequence[Sequence[Call]]) -> bool:
        """Whether no order of these callers' calls comes to one that is forbidden."""
        pending = [(world, (0,) * len(callers)) for world in worlds]
        seen = set(pending)
        for world, places in pending:
            for at, (calls, place) in enumerate(zip(callers, places, strict=True)):
                if place == len(calls) or (prediction := self.predict(world, calls[place])).blocks:
                    continue
                if prediction.expected is Expected.FORBIDDEN:
                    return False
                afters = [self.updated(world, calls[place], prediction.state)]
                if prediction.expected is Expected.EITHER:
                    afters.append(world)
                for after in afters:
                    if (node := (after, (*places[:at], place + 1, *places[at + 1 :]))) not in seen:
                        seen.add(node)
                        pending.append(node)
        return True

    def explain(self, worlds: Iterable[World], history: Sequence[Made]) -> list[World]:
        """The worlds in which some order of these calls, which have all ended, can leave off."""
        self.objections = []
        cancelled = [each for each in history if each[1].status == "cancelled"]
        if len(history) == 1 and not cancelled:  # As with most calls afterwards.
            afters = [self._after(world, *history[0], world) for world in worlds]
            return list(dict.fromkeys(each for each in afters if each is not None))
        undone = [each for each in cancelled if each[0].method.operation in self.blocking]
        history = [each for each in history if each not in undone]
        # An operand may be read at one moment, and the receiver changed at a later one.
        keeps_past = any(len(call.method.objects) > 1 for call, _ in history)
        layer: dict[tuple[tuple[World, ...], tuple[int, ...]], None]
        layer = dict.fromkeys(((world,), tuple(range(len(history)))) for world in worlds)
        for _ in history:
            nodes, layer = layer, {}
            for past, left in nodes:
                ends = [history[at][1].end for at in left if history[at] not in cancelled]
                for at in left:
                    if not ends or history[at][1].start < min(ends):
                        rest = tuple(each for each in left if each != at)
                        for after in self._afters(past, *history[at], undone):
                            layer[(*past, after) if keeps_past else (after,), rest] = None
        return list(dict.fromkeys(past[-1] for past, _ in layer))

    def size(self, world: World) -> int:
        return sum(self.oracle.size(state) or 0 for state in world)

    def updated(self, world: World, call: Call, state: Any) -> World:
        if state is None:
            return world
        at = self.numbers.index(call.args[call.method.receiver or 0])
        return (*world[:at], state, *world[at + 1 :])

    def _afters(
        self, past: Sequence[World], call: Call, event: Event, undone: Sequence[Made]
    ) -> Iterator[World]:
        world = past[-1]
        for operands in past if len(call.method.objects) > 1 else [world]:
            if (after := self._after(world, call, event, operands)) is not None:
                yield after
        if event.status == "cancelled":
            yield world
            return
        # A waiter may be given its turn, be cancelled, and hand the turn back. Others can see that.
        near = [c for c, other in undone if other.start < event.end and event.start < other.end]
        for count in range(1, len(near) + 1):
            for chosen in combinations(near, count):
                lent = world
                for each in chosen:
                    lent = self.updated(lent, each, self.predict(lent, each).state)
                after = self._after(lent, call, event, lent)
                same = self.oracle.same_as
                if after is not None and list(map(same, after)) == list(map(same, lent)):
                    yield world

    def _after(self, world: World, call: Call, event: Event, operands: World) -> World | None:
        prediction = self.predict(world, call, operands)
        if prediction.blocks:
            self.objections.append(Violation("did not wait"))
            return None
        if prediction.expected is Expected.FORBIDDEN:
            raise Unjudged
        if event.status == "cancelled":
            if prediction.is_open and call.method.gives_object:
                raise Unjudged
            return self.updated(world, call, prediction.state)
        try:
            judge = prediction.returned if event.status == "returned" else prediction.raised
            state = judge(event.value)
        except Violation as violation:
            self.objections.append(violation)
        except Exception as error:
            self.objections.append(Violation(f"gave a result that raises {error!r}"))
        else:
            return self.updated(world, call, state.state if type(state) is Refusal else state)
        return None

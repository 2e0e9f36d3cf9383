"""Long tours of one object among a few states.

The model's state comes round again and again, while the object's counters, tombstones and
buffers wear on. Each call is worked out once and then made many times, so tours are the
cheapest way to thousands of calls.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any

from ..methods import Method
from ..oracles.base import Expected, Prediction
from ..programs import Call, Look, Step
from ..sorts import Draws
from .base import Search
from .runs import repeat_cycles
from .walker import Walker

_MOST_STOPS = 10
_SHORT = 100
_CHANGES, _READS = 3, 2  # For each stop.


class _Stop:
    """A state on the tour, with the calls that lead on from it and those that look at it."""

    def __init__(self) -> None:
        self.changes: list[tuple[Call, Prediction, _Stop]] = []
        self.reads: list[tuple[Call, Prediction]] = []
        self.tries = 0


def tour_a_few_states(search: Search) -> str:
    longest = 0
    for number in count():
        if not search.has_left() or not search.sorts:
            break
        if number == 6 and longest < _SHORT:  # Its states do not come round, so its calls must.
            break
        search.overhead += 100
        draws, program = Draws(f"{search.seed} tour {number}"), list[Step]()
        draws.spread, draws.offset = draws.pick((2, 3, 5, 12)), draws.below(12)
        with search.trial(program) as run:
            walker = Walker(search, run, program, draws)
            if walker.create(draws.pick(search.sorts)):
                longest = max(longest, _Tour(walker).go(draws.pick((300, 1100, 2100))))
    toured = f"tours of up to {longest:,} calls on one object" if longest else ""
    return toured if longest >= _SHORT else repeat_cycles(search) or toured


class _Tour:
    def __init__(self, walker: Walker) -> None:
        self.walker, self.search, self.oracle = walker, walker.search, walker.oracle
        draws, sort = walker.draws, walker.subject.sort
        changes = [each for each in self.search.changes(sort) if len(each.objects) == 1]
        growers = [each for each in changes if each.constructor]
        for _ in range(draws.pick((0, 0, 2, 5, 9))):
            walker.attempt(growers)
        self.changes = [each for each in changes if draws.chance(4 / len(changes))] + growers[:2]
        self.all_changes = changes
        self.reads = self.search.reads(sort)
        self.stops: dict[Any, _Stop] = {}

    def go(self, length: int) -> int:
        """How many changes it made."""
        walker, search = self.walker, self.search
        run, program, random = walker.run, walker.program, walker.draws.random
        number = walker.current
        assert number is not None
        stop, watchfulness = self._stop(walker.subject.state), walker.draws.pick((0.05, 0.3, 0.6))
        made = 0
        while made < length and stop is not None and (made % 64 or search.has_left()):
            if len(stop.changes) < _CHANGES and stop.tries < 3 * _CHANGES:
                self._extend(stop)
            if not stop.changes:
                break
            call, prediction, stop = stop.changes[int(random() * len(stop.changes))]
            program.append(call)
            made += 1
            if not run.call(call.method, call.args, number, prediction):
                break
            if prediction.is_open:  # The class has chosen where the tour goes on.
                stop = self._stop(walker.subject.state)
            elif random() < watchfulness and (stop.reads or self._find_reads(stop)):
                call, prediction = stop.reads[int(random() * len(stop.reads))]
                program.append(call)
                run.call(call.method, call.args, None, prediction)
        walker.take(Look(number))
        return made

    def _stop(self, state: Any, leads_back: bool = True) -> _Stop | None:
        """Once there are stops enough, a new one must be on the way back to the others."""
        key = self.oracle.same_as(state)
        if key not in self.stops and len(self.stops) < _MOST_STOPS * (8 if leads_back else 1):
            self.stops[key] = _Stop()
        return self.stops.get(key)

    def _extend(self, stop: _Stop) -> None:
        size = self.walker.size
        for turn in range(20):
            stop.tries += 1
            if drawn := self._draw(self.changes if turn < 4 else self.all_changes):
                call, prediction = drawn
                if prediction.is_open:
                    stop.changes.append((call, prediction, stop))
                    return
                after = self._stop(
                    prediction.state, (self.oracle.size(prediction.state) or 0) < size
                )
                if after and (after is not stop or stop.changes):
                    stop.changes.append((call, prediction, after))
            if stop.changes:
                return

    def _find_reads(self, stop: _Stop) -> bool:
        drawn = filter(None, (self._draw(self.reads) for _ in range(_READS)))
        stop.reads = [each for each in drawn if not each[1].is_open]
        return bool(stop.reads)

    def _draw(self, methods: Sequence[Method]) -> tuple[Call, Prediction] | None:
        walker = self.walker
        self.search.overhead += 4
        if not methods:
            return None
        method = walker.draws.pick(methods)
        args = walker.arguments(method.sorts, method.receiver)
        if args is None:
            return None
        prediction = walker.run.predict(method, args)
        if prediction.expected is not Expected.ACCEPTANCE or prediction.questions:
            return None
        if not prediction.is_reusable or self.oracle.asks_afterwards:
            return None
        state = prediction.state
        if method.gives_object and (state is None or self.oracle.is_runaway(state)):
            return None
        return Call(method, args, walker.current if method.gives_object else None), prediction

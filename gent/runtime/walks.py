from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

import pytest

from gent.runtime.bindings import Step
from gent.runtime.checks import RUNS
from gent.runtime.run import Mismatch, Refused
from gent.runtime.traces import TraceMonitor, TraceRun


class PropertyWalk:
    """Chooses each call by what the object has accepted so far: the least tried comes next."""

    def __init__(self, trace: TraceRun, seed: int) -> None:
        self.trace, self.random = trace, Random(seed)
        self.calls = trace.monitors[0].calls
        self.values = [trace.sorted_values(step) for step in self.calls]
        # For each call, the monitors' copies that are about no other values than its own.
        self.concerned = [
            [
                all((copy.monitor.variables[n][0], v) in values for n, v in copy.values.items())
                for copy in trace.copies
            ]
            for values in self.values
        ]
        self.tried: Counter[Any] = Counter()
        self.refused: Counter[Any] = Counter()
        self.events: list[int] = []
        self.outlooks: dict[tuple[int, ...], list[list[set[int | None]]]] = {}

    def advance(self, settling: bool) -> bool:
        """Make the most promising call, unless none promises anything."""
        copies = self.trace.copies
        if (states := tuple(copy.state for copy in copies)) not in self.outlooks:
            self.outlooks[states] = list(map(self.trace.targets, self.calls))
        options = [self.weigh(at, each, settling) for at, each in enumerate(self.outlooks[states])]
        worth, at, settings = max(options, key=lambda option: option[0])
        if worth < 0.02:
            return False
        self.tried.update(settings)
        if self.trace.offer(self.calls[at]):
            self.events.append(at)
            self.refused[settings[0]] = 0
        elif {None} not in self.outlooks[states][at]:
            self.refused[settings[0]] += 1
        return True

    def weigh(
        self, at: int, targets: list[set[int | None]], settling: bool
    ) -> tuple[float, int, list[Any]]:
        """A call's worth, from how seldom it was tried in settings like this, coarse to fine."""
        copies, values = self.trace.copies, self.values[at]
        pairs = list(zip(copies, self.concerned[at], strict=True))
        own = self.calls[at].method, *(copy.state for copy, concerned in pairs if concerned)
        others = frozenset((c.monitor, c.state) for c, concerned in pairs if not concerned)
        recent = [
            (self.calls[each].method, *(value in values for value in self.values[each]))
            for each in self.events[:-3:-1]
        ]
        settings = [
            (own,),
            (own, others),
            (own, "after", *recent[:1]),
            (own, "count", self.events.count(at)),
            (own, others, at, *recent),
        ]
        weights = (4, 2, 2, 1, 0.5)
        worth = sum(w / (1 + self.tried[s]) ** 2 for w, s in zip(weights, settings, strict=True))
        moves = list(zip(copies, targets, strict=True))
        if objections := {copy.monitor for copy, each in moves if each == {None}}:
            # A flaw lets through a call that just one rule forbids, or that was allowed before.
            worth *= (2 if at in self.events else 1) / len(objections) ** 2 * (not settling)
        else:
            worth = (worth + settling) * 0.3 ** self.refused[settings[0]]
            worth *= 1.5 if any(copy.state not in each for copy, each in moves) else 0.7
            for copy, each in moves if settling else ():
                owing = set(copy.monitor.owing)
                worth *= 20.0 ** ((copy.state in owing) - (each - {None} <= owing))
        return worth * (1 + self.random.random() / 2), at, settings


def check_walk(monitors: Sequence[TraceMonitor], creation: Step, length: int, seed: int) -> None:
    """Attempt calls on a new object. What it accepts must satisfy all the properties."""
    __tracebackhide__ = True
    trace = TraceRun(RUNS[-1], monitors)
    walk = PropertyWalk(trace, seed)
    try:
        trace.create(creation)
        all(walk.advance(settling=False) for _ in range(length))
        all(trace.owing and walk.advance(settling=True) for _ in range(length // 2))
    except Refused as reason:
        pytest.skip(f"inconclusive: {reason}")
    except Mismatch as failure:
        shortest = trace.shrunk(failure)
        raise shortest from shortest.__cause__
    if not trace.accepted:
        pytest.skip("inconclusive: the object refused every call")
    if trace.owing:
        name = trace.owing[0].monitor.name
        pytest.skip(f"inconclusive: {name} still owes something at the end of the trace")

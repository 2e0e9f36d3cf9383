from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

import pytest

from gent.runtime.bindings import Step
from gent.runtime.calls import Mismatch, Refused
from gent.runtime.checks import RUNS
from gent.runtime.trace_monitors import MonitorCopy, TraceMonitor
from gent.runtime.trace_runs import TraceRun
from gent.runtime.trace_shrinking import shrink_trace


class PropertyWalk:
    """Chooses each call by what the object has accepted so far.

    A call that a monitor forbids is suspect for each event since that monitor last moved, as any of
    them may wrongly have let it through. The walk attempts the call with the most new suspicions,
    or makes an event that is itself new or that raises some.
    """

    def __init__(self, trace: TraceRun, seed: int) -> None:
        self.trace, self.random = trace, Random(seed)
        self.calls = trace.monitors[0].calls
        self.values = [trace.sorted_values(step) for step in self.calls]
        # How one call looks from another: its method, and which arguments the two share.
        self.views = [
            [
                (step.method, *(value in own for value in values))
                for step, values in zip(self.calls, self.values, strict=True)
            ]
            for own in self.values
        ]
        self.tried: Counter[Any] = Counter()
        self.refused: Counter[Any] = Counter()
        self.events: list[int] = []
        self.moved_at = [0] * len(trace.copies)  # For each copy, the event that last moved it.
        self.outlooks: dict[Any, list[tuple[list[int], tuple[int, ...]]]] = {}

    def outlook(self, states: tuple[int, ...]) -> list[tuple[list[int], tuple[int, ...]]]:
        """For each call, the copies that forbid it and the states that it likely leads to."""
        if states not in self.outlooks:
            pairs = zip(self.trace.copies, states, strict=True)
            copies = [MonitorCopy(copy.monitor, copy.values, state) for copy, state in pairs]
            self.outlooks[states] = []
            for step, values in zip(self.calls, self.values, strict=True):
                name, plain = step.method.signature.name, [value for _, value in values]
                ends = [[t for t in c.targets(name, plain) if t is not None] for c in copies]
                after = (
                    s if s in e or not e else min(e) for s, e in zip(states, ends, strict=True)
                )
                against = [at for at, each in enumerate(ends) if not each]
                self.outlooks[states].append((against, tuple(after)))
        return self.outlooks[states]

    def suspicions(
        self, states: tuple[int, ...], events: list[int], moved_at: list[int]
    ) -> dict[int, dict[Any, float]]:
        """For each forbidden call, what attempting it would check, with the weight of each."""
        found, copies = {}, self.trace.copies
        for at, (against, _) in enumerate(self.outlook(states)):
            if not against:
                continue
            rules = frozenset((copies[each].monitor, states[each]) for each in against)
            what, view = (self.calls[at].method, rules), self.views[at]
            since = events[min(moved_at[each] for each in against) :]
            weights: dict[Any, float] = {
                (what,): 2,
                **{(what, view[each]): 1 for each in since[-12:]},
                # A permission that has been taken away is the likeliest to linger.
                (what, "cause", *(view[each] for each in since[:1])): 3 if at in events else 1,
                (what, "last", *(view[each] for each in events[-1:])): 0.5,
                (what, "accepted before", min(events.count(at), 5)): 0.3,
                **{(at, states, each): 0.3 for each in events[max(moved_at) :][-12:]},
                (what, "last two", *(view[each] for each in events[-2:])): 0.1,
            }
            # With several rules against it, a call is refused even if one is not enforced.
            found[at] = {key: each * 0.15 ** (len(rules) - 1) for key, each in weights.items()}
        return found

    def novelties(self, at: int, states: tuple[int, ...]) -> dict[Any, float]:
        """What accepting an allowed call would show, with the weight of each."""
        method, values = self.calls[at].method, self.values[at]
        found: dict[Any, float] = {}
        for copy, state in zip(self.trace.copies, states, strict=True):
            shares = [(copy.monitor.variables[n][0], v) in values for n, v in copy.values.items()]
            found[method, copy.monitor, state, *shares] = 1 / len(self.trace.monitors)
        return found | {(at, states): 0.2, (at, "after", *self.events[-1:]): 0.1}

    def worth(self, things: dict[Any, float]) -> float:
        return sum(w / (1 + self.tried.get(each, 0)) ** 3 for each, w in things.items())

    def advance(self, settling: bool) -> bool:
        """Make the most promising call, unless none promises anything."""
        copies, count = self.trace.copies, len(self.events)
        states = tuple(copy.state for copy in copies)
        things = self.suspicions(states, self.events, self.moved_at)
        worths = {at: self.worth(each) * (not settling) for at, each in things.items()}
        at_stake = max(worths.values(), default=0)
        for at, (against, after) in enumerate(self.outlook(states)):
            if against:
                continue
            things[at] = self.novelties(at, states)
            if settling:
                owed = (
                    (old in copy.monitor.owing) - (new in copy.monitor.owing)
                    for copy, old, new in zip(copies, states, after, strict=True)
                )
                worth = (1 + self.worth(things[at])) * 20.0 ** max(-3, min(sum(owed), 3))
            else:
                raised = self.suspicions(
                    after, [*self.events, at], self.moved(states, after, count)
                )
                best = max(map(self.worth, raised.values()), default=0)
                worth = self.worth(things[at]) + max(0, best - at_stake / 2) / 2
            worths[at] = worth * 0.3 ** self.refused[at, states] * 0.7 ** self.refused[at]
        at = max(worths, key=lambda each: worths[each] * (1 + self.random.random() * 0.3))
        if worths[at] < 0.002:
            return False
        self.tried.update(things[at].keys())
        if self.trace.offer(self.calls[at]):
            self.events.append(at)
            self.moved_at = self.moved(states, [copy.state for copy in copies], count)
            self.refused[at, states] = self.refused[at] = 0
        elif not self.outlook(states)[at][0]:
            self.refused.update([(at, states), at])
        return True

    def moved(self, before: Sequence[int], after: Sequence[int], event: int) -> list[int]:
        rows = zip(self.moved_at, before, after, strict=True)
        return [earlier if old == new else event for earlier, old, new in rows]


def check_walk(monitors: Sequence[TraceMonitor], creation: Step, length: int, seed: int) -> None:
    """Attempt calls on a new object. What it accepts must satisfy all the properties."""
    __tracebackhide__ = True
    trace = TraceRun(RUNS[-1], monitors)
    walk = PropertyWalk(trace, seed)
    try:
        trace.create(creation)
        for _ in range(length):
            if not walk.advance(settling=False):
                break
        for _ in range(length // 2):  # Then pay what is still owed.
            if not (trace.owing and walk.advance(settling=True)):
                break
    except Refused as reason:
        pytest.skip(f"inconclusive: {reason}")
    except Mismatch as failure:
        shortest = shrink_trace(trace, failure)
        raise shortest from shortest.__cause__
    if trace.refuses_everything or not trace.has_events:
        pytest.skip("inconclusive: the object refused every call that it could")
    if trace.owing:
        name = trace.owing[0].monitor.name
        pytest.skip(f"inconclusive: {name} still owes something at the end of the trace")

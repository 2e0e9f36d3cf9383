"""Drafts of scenarios: drawing calls for the callers, and choosing the draft that promises most."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from ..methods import Method
from ..programs import Call, Look, Program
from .afterwards import steps_afterwards
from .interplay import Interplay, interplay
from .linearizing import World
from .sections import Overlap, caller_positions
from .surveying import Start, Survey

DRAFTS = 6  # Of a scenario, to choose from.
_SHORTLIST = 3  # Of those, to be run once each.
_OPERANDS = 20  # A second object is in one of so many of the smallest states.

Plan = list[list[Method]]  # For each caller.
# A source gives None where it has worked and has nothing yet, so that it takes turns.
Source = Iterator[Program | None]


class Draft(NamedTuple):
    starts: list[Start]  # One for each object.
    callers: list[list[Call]]

    def program(self, after: tuple[Call | Look, ...] = ()) -> Program:
        prefix = [
            step.renumbered({0: number})
            for number, start in enumerate(self.starts)
            for step in start.program
        ]
        return [*prefix, Overlap(tuple(map(tuple, self.callers)), after)]


Drafts = dict[Interplay, Draft]


class Drafter(Survey):
    def drafts(
        self,
        plan: Plan,
        number: int,
        spare: Sequence[Method] = (),
        start: Start | None = None,
        first: Call | None = None,
    ) -> Drafts:
        """Calls of the planned methods, or else of spare ones. `first` is one for caller 1."""
        drafts: Drafts = {}
        for _ in range(number):
            starts = self._starts_for(plan, start)
            world = tuple(each.state for each in starts)
            callers: list[list[Call]] = [[] for _ in plan]
            earlier = [step for step in starts[0].program if isinstance(step, Call)]
            bystanders = []
            if first:
                callers[0].append(first)
            if first or self.draws.chance(0.5):  # A call may disturb values that it does not name.
                bystanders.append(self.draws.pick([*earlier, earlier[-1]]))
            self.draws.affinity = self.draws.pick([0.2, 0.4, 0.9])
            for turn in zip_longest(*plan):
                for caller, method in enumerate(turn, 1):
                    if method:
                        self.extend(callers, caller, [method, *spare], world, bystanders)
            if sum(map(bool, callers)) > 1:
                drafts[interplay(self.model, world, callers, earlier)] = Draft(starts, callers)
        self.draws.affinity = 0.4
        return drafts

    def extend(
        self,
        callers: list[list[Call]],
        caller: int,
        methods: list[Method],
        world: World,
        bystanders: Sequence[Call] = (),
    ) -> None:
        """Give a caller a call of the first of the methods that is allowed in every order."""
        before = callers[caller - 1]
        others = [call for calls in (*callers, bystanders) for call in calls]
        for method in methods:
            options = [[method]]
            if caller_positions(method) and self.changers:
                # What caller 0 did in the prefix does not count: to release, this one must acquire.
                options.append([self.draws.pick(self.changers), method])
            for option in options:
                calls = [self.draw(each, world, others, caller=caller) for each in option]
                callers[caller - 1] = before + calls
                if self.model.allows([world], callers):
                    return
        callers[caller - 1] = before

    def best(
        self, drafts: Drafts, tried: Counter[Interplay], shortlist: int = _SHORTLIST
    ) -> Program | None:
        """A lively one, whose pattern and whose way through the code have seldom been tried."""
        promises = {each: (1 + each.liveliness) / (1 + 2 * tried[each]) for each in drafts}
        likeliest = sorted(drafts, key=promises.__getitem__, reverse=True)[:shortlist]
        if not likeliest:
            return None
        best = likeliest[0]
        if len(likeliest) > 1:
            paths = {}
            for each in likeliest:
                paths[each], steps = self._path(drafts[each])
                promises[each] *= (1 + steps) / (1 + self._trodden[paths[each]])
            best = max(likeliest, key=promises.__getitem__)
            self._trodden[paths[best]] += 1
        tried[best] += 1
        return self.finished(drafts[best])

    def finished(self, draft: Draft) -> Program:
        world = tuple(each.state for each in draft.starts)
        return draft.program(steps_afterwards(self, world, draft.callers))

    @cached_property
    def _trodden(self) -> Counter[Hashable]:
        return Counter()

    def _path(self, draft: Draft) -> tuple[Hashable, int]:
        """The way that its calls take when none is preempted, and how many steps that has."""
        scheduler = self.stage.control.scheduler({})
        self.stage.execute(draft.program(), scheduler)
        self.search.overhead += scheduler.work
        return scheduler.path(), scheduler.step

    def _starts_for(self, plan: Plan, start: Start | None) -> list[Start]:
        starts = [start or self.starts[int(self.draws.random() ** 2 * len(self.starts))]]
        if any(len(method.objects) > 1 for methods in plan for method in methods):
            starts.append(self.draws.pick(self.starts[:_OPERANDS]))
        return starts

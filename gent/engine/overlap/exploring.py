"""Searching the schedules of one scenario: with no preemption, then with one, and so on."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from ..methods import Method
from ..programs import Program
from ..search.base import Search
from ..sorts import Draws
from .executing import Execution, Looks, Stage
from .scheduling import Choice, Fork, Schedule, Scheduler, Site

Widths = Sequence[int]  # How many schedules to try with no preemption, with one, and so on.
Stalls = dict[Hashable, float]  # For a region, how often preempting there only led into a lock.

_RUN_WORK = 20  # What a run costs beside its calls and its steps.
_CANDIDATES = 8  # Where there are too many branches, each that is tried is the best of so many.
_LEAST_CHANCE = 0.05  # With which a sample takes a preemption that has always been idle.


class _Branch(NamedTuple):
    """A run as far as one of its forks, and another choice there."""

    parent: Scheduler | None
    fork: Fork
    choice: Choice

    @property
    def schedule(self) -> Schedule:
        if self.parent is None:
            return {}
        taken, step = self.parent.taken, self.fork.step
        return {each: taken[each] for each in taken if each < step} | {step: self.choice}

    @property
    def region(self) -> Hashable:
        return self.parent, self.fork.region, self.choice


_ROOT = _Branch(None, Fork(0, (), is_free=True), 0)


class _Experience:
    """What has come of the preemptions of every scenario so far."""

    def __init__(self) -> None:
        self._tried: Counter[Site | None] = Counter()
        self._idle: Counter[Site | None] = Counter()
        self._situations: Counter[Hashable] = Counter()

    def add(self, fork: Fork, scheduler: Scheduler) -> None:
        self._situations[fork.site, fork.scene] += 1
        self._tried[fork.site] += 1
        if fork.step in scheduler.early or fork.step in scheduler.stalls:
            self._idle[fork.site] += 1

    def chance(self, fork: Fork) -> float:
        """That calls will interleave there."""
        return 1 - self._idle[fork.site] / (1 + self._tried[fork.site])

    def promise(self, fork: Fork) -> float:
        return self.chance(fork) / (1 + self._situations[fork.site, fork.scene])


class Explorer:
    def __init__(self, search: Search, stage: Stage) -> None:
        self.search, self.stage, self.draws = search, stage, Draws(f"{search.seed} schedules")
        self.schedules = 0
        self.overlapped: set[Method] = set()
        self.seen_inside: set[Method] = set()  # Those that took a step of their own.
        self.waits: set[Site] = set()  # Where calls have been seen to wait.
        self.avoided: set[Site] = set()  # Where no caller is to be preempted or cancelled.
        self._experience = _Experience()

    def failures(
        self,
        program: Program,
        widths: Widths,
        admits: Callable[[Fork], bool] = lambda fork: fork.matters,
        looks: Looks | None = None,
        is_sample: bool = False,
    ) -> Iterator[Execution]:
        """In a sample, free choices are random, and preemptions that tend to be idle are rare."""
        level = [_ROOT] * widths[0] if is_sample else [_ROOT]
        draws = None  # The first run starts the callers in their order.
        for depth, width in enumerate(widths):
            deeper: list[_Branch] = []
            stalls: Stalls = defaultdict(float)
            for branch in self._choose(level, width, stalls, is_sparing=is_sample or depth > 1):
                scheduler = self.stage.control.scheduler(branch.schedule, draws)
                if (execution := self._execute(program, scheduler, looks)) is None:
                    return
                if execution.violation:
                    yield execution
                self._learn(branch, scheduler, stalls)
                for fork in scheduler.forks_after(branch.fork.step):
                    if fork.is_free:
                        if not is_sample:
                            level += _branches(scheduler, fork)
                    elif depth + 1 < len(widths) and admits(fork) and fork.site not in self.avoided:
                        deeper += _branches(scheduler, fork)
                if is_sample:
                    draws = self.draws
            level = deeper

    def _choose(
        self, level: list[_Branch], room: int, stalls: Stalls, is_sparing: bool
    ) -> Iterator[_Branch]:
        """In order while there is room for all, and else promising ones. The level may grow."""
        draws, experience = self.draws, self._experience
        while level and room:
            at = 0
            if len(level) > room:
                places = [draws.below(len(level)) for _ in range(_CANDIDATES)]
                at = max(places, key=lambda each: experience.promise(level[each].fork))
            branch = level.pop(at)
            if draws.chance(1 / (1 + stalls[branch.region])):
                room -= 1
                if not is_sparing or draws.chance(experience.chance(branch.fork) + _LEAST_CHANCE):
                    yield branch

    def _learn(self, branch: _Branch, scheduler: Scheduler, stalls: Stalls) -> None:
        if not branch.fork.is_free:
            self._experience.add(branch.fork, scheduler)
        if (steps := scheduler.stalls.get(branch.fork.step)) is not None:
            # A thread that met the lock at once would do so anywhere in the region.
            stalls[branch.region] += 1 if steps > 1 else math.inf

    def _execute(
        self, program: Program, scheduler: Scheduler, looks: Looks | None
    ) -> Execution | None:
        execution = self.stage.execute(program, scheduler, looks)
        self.search.overhead += _RUN_WORK + scheduler.work
        if execution:
            self.schedules += 1
            self.waits.update(each.site for each in scheduler.notes if each.site)
            for event in scheduler.events:
                if event.caller:
                    self.overlapped.add(method := execution.call_of(event).method)
                    if not event.is_native:
                        self.seen_inside.add(method)
        return execution


def _branches(scheduler: Scheduler, fork: Fork) -> list[_Branch]:
    return [_Branch(scheduler, fork, choice) for choice in fork.choices]

"""The test of overlapping calls: search each sort of object, then fail or say what was covered."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from time import perf_counter

import pytest

from ..guards.limits import limited
from ..programs import Program
from ..running import Session
from ..search.base import Budget, Search
from .drafting import Drafter, Source
from .executing import Execution, Looks, Stage
from .exploring import Explorer, Widths
from .replaying import controlled
from .scenarios import larger, pairs, rare_paths, triples
from .sequential import Forbids, InSequence
from .shrinking import in_sequence, shrunk
from .waking import crowds, waits, wakes

_MOST_PAIRS = 50  # Of methods. A class with more gets a larger budget, up to three times.
_FIRST_SHARE = 0.03  # Of the budget: for pairs in the first few states, where most races show.
_FURTHER_SHARE = 0.3  # For the other awaits, once a cancellation at one has caused a failure.
_CHOOSING_WORK = 20  # What a scenario costs beside the oracle's work.
_MOST_UNCONTROLLED = 3
_ENOUGH_IF_NATIVE = 1000  # Schedules, where every call is a single step.


@dataclass(eq=False)
class _Source:
    """One kind of scenario, and how each is searched."""

    programs: Source
    widths: Widths
    is_sample: bool
    share: float  # Of the work, beside the other sources.
    work: float = 0


def check_overlap(
    session: Session,
    callers: int,
    budget: Budget,
    seed: int = 0,
    starts: Sequence[Program] = (),
    concurrent: Collection[str] = (),
    forbids: Forbids | None = None,
    deadline: float = math.inf,
) -> None:
    """The callers are tasks if the system awaits. With `forbids`, the class is its own oracle."""
    system = session.system
    has_clock = any(each.is_wait for each in system.methods)
    with controlled(system.namespace, system.awaits, has_clock) as control:
        oracle = InSequence(system, control, forbids) if forbids else session.oracle
        stage = Stage(session, oracle, control)
        search = Search(stage, budget, seed, starts)
        search.deadline = deadline
        check = _Check(search, stage, callers)
        with limited(lambda: search.work):
            failures = check.failures(concurrent)
    session.calls += stage.calls
    session.notes += [f"not controlled: {each}" for each in sorted(control.remarks)]
    if failures:
        from .reporting import explain

        texts = [explain(session, each, control.noun) for each in failures]
        pytest.fail("\n\nAnother failure:\n".join(texts), pytrace=False)
    if not check.explorer.overlapped and perf_counter() < deadline:
        pytest.fail(
            "No calls overlapped, so nothing was checked. An operation can overlap only if its "
            "line is one call on an object that stays the same object, as `x.put(e)` is.",
            pytrace=False,
        )
    session.notes += check.summary()


class _Check:
    def __init__(self, search: Search, stage: Stage, callers: int) -> None:
        self.search, self.stage, self.callers = search, stage, callers
        self.explorer = Explorer(search, stage)
        self.scenarios = 0

    def failures(self, concurrent: Collection[str]) -> list[Execution]:
        """Those of the first sort that has any, shrunk."""
        search = self.search
        every = [Drafter(search, self.stage, sort, concurrent) for sort in search.sorts]
        usable = [each for each in every if each.atomic]
        breadth = sum(len(each.distinct) ** 2 // 2 for each in usable)
        search.budget = search.budget.scaled(min(max(1, breadth / _MOST_PAIRS), 3))
        for number, drafter in enumerate(usable, start=1):
            if failures := self._failures_of(drafter, share=number / len(usable)):
                return failures
        return []

    def summary(self) -> Iterator[str]:
        search, explorer = self.search, self.explorer
        covered = f"covered: {explorer.schedules:,} schedules of {self.scenarios:,} scenarios"
        covered += f" for {self.callers} {self.stage.control.noun}s"
        if slowness := search.slowness():
            covered += slowness
        elif self.stage.uncontrolled >= _MOST_UNCONTROLLED:
            covered += " (it stopped early, since it kept losing control)"
        yield covered
        done = {each.operation for each in explorer.overlapped}
        operations = dict.fromkeys(each.operation for each in search.system.methods if each.objects)
        if left := [each for each in operations if each not in done]:
            yield f"not overlapped: {', '.join(left)}"
        if native := sorted(
            {each.code.text for each in explorer.overlapped - explorer.seen_inside}
        ):
            lines = ", ".join(f"`{each}`" for each in native)
            yield f"not looked into: {lines} ran as one step, in native code"

    def _failures_of(self, drafter: Drafter, share: float) -> list[Execution]:
        """After a failure that a cancellation causes, it tries the other awaits for one more."""
        explorer = self.explorer
        if (found := self._find(drafter, share)) is None:
            return []
        failure = shrunk(explorer, found)
        notes = failure.scheduler.notes
        explorer.avoided = {e.site for e in notes if e.site and e.event.status == "cancelled"}
        if explorer.avoided and explorer.waits - explorer.avoided:
            if found := self._find(drafter, min(share, self._spent + _FURTHER_SHARE)):
                return [failure, shrunk(explorer, found)]
        return [failure]

    def _find(self, drafter: Drafter, share: float) -> Execution | None:
        """The first failure that needs calls to overlap, or else the first that does not."""
        looks, serial = Looks(), None
        for program, source in self._in_turns(drafter, share):
            self.scenarios += 1
            failures = self.explorer.failures(
                program, source.widths, looks=looks, is_sample=source.is_sample
            )
            if failure := next(failures, None):
                if (in_turn := in_sequence(self.explorer, failure)) is None:
                    return failure
                serial = serial or in_turn
        return serial

    def _in_turns(self, drafter: Drafter, share: float) -> Iterator[tuple[Program, _Source]]:
        """The source that has had least of its share goes next."""
        first = _Source(pairs(drafter), (8, 80), is_sample=False, share=4)
        first.work = -_FIRST_SHARE * self.search.budget.work
        sources = [
            first,
            _Source(waits(drafter, self.callers), (2, 4, 1), is_sample=True, share=3),
            _Source(wakes(drafter, self.callers), (1, 3), is_sample=True, share=2),
            _Source(crowds(drafter, self.callers), (2,), is_sample=True, share=2),
            _Source(triples(drafter), (4, 40), is_sample=False, share=2),
            _Source(larger(drafter, self.callers), (5, 12, 6, 2), is_sample=True, share=2),
            _Source(rare_paths(drafter), (8, 80), is_sample=False, share=3),
        ]
        while self._may_go_on(share):
            source = min(sources, key=lambda each: each.work / each.share)
            if source is not first:  # Its head start is over.
                drafter.find_more_starts()
                first.widths = (8, 80, 8)
            before = self.search.work
            try:
                if program := next(source.programs):
                    yield program, source
            except StopIteration:
                sources.remove(source)
            self.search.overhead += _CHOOSING_WORK
            source.work += self.search.work - before

    def _may_go_on(self, share: float) -> bool:
        if self.explorer.schedules > _ENOUGH_IF_NATIVE and not self.explorer.seen_inside:
            return False
        return self.stage.uncontrolled < _MOST_UNCONTROLLED and self.search.has_left(share)

    @property
    def _spent(self) -> float:
        return self.search.work / self.search.budget.work

"""What the strategies share: a budget, the calls that can be made, and the failures so far."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from ..clocks import seconds_preparing
from ..findings import FAILURES, Finding, investigate
from ..guards.wall import Blocked
from ..methods import Method
from ..programs import Program, Step
from ..running import Run, Session
from ..sorts import Sort

_MOST_FINDINGS = 16


class Budget(NamedTuple):
    """Work is a count of calls and of the oracle's steps, so that a run repeats exactly.

    The seconds stop only a slow class, and the summary then says so.
    """

    work: int
    seconds: float

    def scaled(self, factor: float) -> "Budget":
        return Budget(int(self.work * factor), self.seconds * factor)

    def extended(self, work: int) -> "Budget":
        """With so much more work, and time in proportion."""
        return self.scaled(1 + work / self.work)


class Search:
    def __init__(
        self, session: Session, budget: Budget, seed: int = 0, starts: Sequence[Program] = ()
    ) -> None:
        self.session, self.system, self.oracle = session, session.system, session.oracle
        self.budget, self.seed = budget, seed
        self.starts = list(starts)  # Programs that lead to states worth going on from.
        self.findings: list[Finding] = []
        self.overhead = 0  # Work that is neither a call nor the oracle's.
        self.costs: dict[Method, int] = {}  # The oracle's work for each method, of late.
        self.deadline = math.inf  # On `perf_counter`, however the budget is scaled.
        self.ran_out_of_time = self.is_over = False
        if budget.work:  # What the oracle remembers of other tests would change the count.
            self.oracle.reset()
            session.observations.forget()
        self._lost = _seconds_lost() if budget.work else 0
        self._started, self._work_before = perf_counter(), session.calls + self.oracle.effort

    @property
    def work(self) -> int:
        return self.session.calls + self.oracle.effort + self.overhead - self._work_before

    def has_left(self, share: float = 1.0) -> bool:
        """Whether less than this share of the budget is spent."""
        if self.is_over or self.work >= share * self.budget.work:
            return False
        return self.has_time(share)

    def has_time(self, share: float = 1.0) -> bool:
        now, seconds = perf_counter(), share * self.budget.seconds
        if now - self._started > seconds:
            lost, self._lost = self._lost, _seconds_lost()
            self._started += self._lost - lost
        if now - self._started > seconds or now > self.deadline:
            self.ran_out_of_time = True
            return False
        return True

    def slowness(self) -> str:
        """What a line of the summary ends with, if the seconds ran out before the work did."""
        if not self.ran_out_of_time:
            return ""
        return f" (the class is slow, so this stopped after {perf_counter() - self._started:.1f} s)"

    def allowed(self, methods: Sequence[Method]) -> list[Method]:
        return [each for each in methods if each not in self.session.banned]

    def creators(self, sort: Sort | None = None) -> list[Method]:
        """The methods that make an object of the sort from none of that sort."""
        return [
            each
            for each in self.allowed(self.system.methods)
            if each.gives_object and each.result not in each.sorts and sort in (None, each.result)
        ]

    def methods_of(self, sort: Sort | None) -> list[Method]:
        return [each for each in self.allowed(self.system.methods) if each.owner is sort]

    def changes(self, sort: Sort | None) -> list[Method]:
        """The methods that lead from an object of the sort to another state of it."""
        return [each for each in self.methods_of(sort) if each.result is sort]

    def growers(self, sort: Sort | None) -> list[Method]:
        """The changes that are constructors."""
        return [each for each in self.changes(sort) if each.constructor]

    def reads(self, sort: Sort | None) -> list[Method]:
        """The methods that give a value, and take no other object."""
        return [e for e in self.methods_of(sort) if not e.gives_object and len(e.objects) == 1]

    @cached_property
    def sorts(self) -> list[Sort]:
        """The sorts of the objects under test."""
        return list(dict.fromkeys(each.result for each in self.creators() if each.result))

    def trial(self, program: list[Step]) -> "Trial":
        return Trial(self, program)

    def try_program(self, program: Program) -> None:
        """Run it on new objects, unless it needs a call that is known to fail."""
        if not self.is_over and not self.session.bans(program):
            with self.trial(list(program)) as run:
                run.play(program)

    def report(self, program: Program, failure: BaseException, method: Method | None) -> None:
        """Keep a failure, and go round it from now on."""
        session = self.session
        if isinstance(failure, Blocked):
            session.leave_untested(method, failure)
            return
        before = self.work, perf_counter()
        finding = investigate(session, program, failure)
        self.overhead -= self.work - before[0]
        self._started += perf_counter() - before[1]
        if all(finding.culprit != each.culprit for each in self.findings):
            self.findings.append(finding)
        session.ban(finding.culprit)
        if len(self.findings) == _MOST_FINDINGS or not finding.repeats or finding.is_costly:
            self.is_over = True


def _seconds_lost() -> float:
    """Time that says nothing of how slow the class is."""
    return _seconds_queued() + seconds_preparing()


def _seconds_queued() -> float:
    """How long this thread has been ready to run with no processor free. Only Linux says."""
    try:
        return int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9
    except (OSError, IndexError):
        return 0


class Trial:
    """A run in a `with` block, which ends at a failure. Each step is put in `program` first."""

    def __init__(self, search: Search, program: list[Step]) -> None:
        self.search, self.program, self.run = search, program, Run(search.session)
        self.failed = False

    def __enter__(self) -> Run:
        return self.run

    def __exit__(self, kind: Any, failure: BaseException | None, traceback: Any) -> bool:
        try:
            self.run.__exit__(kind)
        except Blocked as swallowed:
            failure = failure or swallowed
        if not isinstance(failure, FAILURES):
            return False
        self.failed = True
        self.search.report(self.program, failure, self.run.method)
        return True

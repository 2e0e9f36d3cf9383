"""The search under contracts, where a call may rightly be slow on what gent invents.

Calls get a short time limit. One that passes it is only counted, but the first that does so on
tiny arguments is tried again at the end with a long limit. So a slow function has one budget.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from time import process_time
from typing import Any

from ..findings import Finding, investigate
from ..guards.limits import Overrun, call_seconds, limited
from ..guards.wall import Blocked
from ..methods import Method
from ..oracles.base import Violation
from ..programs import Call, Program, Step
from ..running import Session
from ..search.base import Budget, Search
from ..sorts import Sort
from ..sorts.annotated import Collections, Floats, Given, Ints, Texts
from .blame import TINY
from .histories import SingleCalls

_MOST_FAILING_CALLS, _MOST_DISTINCT = 60, 3  # icontract is slow to word each violation.
_LONGEST_SECONDS = 10  # For a tiny input, unless the user has set the limit.


def short_seconds(is_slow: bool) -> float:
    return call_seconds() / (30 if is_slow else 3)


class ContractSearch(Search):
    oracle: SingleCalls

    def __init__(
        self, session: Session, budget: Budget, seed: int = 0, starts: Sequence[Program] = ()
    ) -> None:
        super().__init__(session, budget, seed, starts)
        self._suspect: list[Step] = []  # Tiny calls, of which the last passed the short limit.
        self._waits = self._is_slow = self._is_patient = False
        self._failures = 0
        self._limits, self._trial_began = ExitStack(), process_time()

    @contextmanager
    def impatient(self, is_slow: bool = False) -> Iterator[None]:
        self._is_slow = is_slow
        with self._limits:
            self._limits.enter_context(limited(self._progress, short_seconds(is_slow)))
            yield
        if self._suspect:
            self._is_patient = True
            seconds = call_seconds() if self._waits else call_seconds(_LONGEST_SECONDS)
            with limited(self._progress, seconds), self.trial(self._suspect) as run:
                run.play(self._suspect)

    def trial(self, program: list[Step]) -> Any:
        self._trial_began = process_time()
        return super().trial(program)

    def report(self, program: Program, failure: BaseException, method: Method | None) -> None:
        tally = None if method is None else self.oracle.tallies[self.oracle.routines[method]]
        if tally and isinstance(failure, Blocked):  # Other arguments may stay inside the wall.
            if not tally.stopped:
                self.session.leave_untested(method, failure)
                self.session.banned.discard(method)
            tally.stopped = tally.stopped or failure.advice
        elif self._is_patient and getattr(failure, "kind", "") != "time":
            self.findings.append(Finding(list(program), failure))  # Each replay would be slow.
        elif isinstance(failure, Violation) and method and not self.sorts:
            self._go_on_after(program, failure, method)
        elif self._is_patient or not isinstance(failure, Overrun):
            super().report(program, failure, method)
        else:
            if tally:
                tally.too_costly += 1
            self._note_overrun(program)

    def _go_on_after(self, program: Program, failure: Violation, method: Method) -> None:
        """In single calls, other arguments may show another failure of the same function."""
        self._failures += 1
        if all(getattr(each.failure, "origin", None) != failure.origin for each in self.findings):
            self.findings.append(investigate(self.session, program, failure))
        if self._failures >= _MOST_FAILING_CALLS or len(self.findings) >= _MOST_DISTINCT:
            self.session.banned.add(method)

    def _note_overrun(self, program: Program) -> None:
        if not self._suspect and self._is_tiny(program):
            self._suspect = list(program)
            self._waits = process_time() - self._trial_began < short_seconds(self._is_slow) / 2
        if not self._is_slow:
            self._is_slow = True
            self._limits.enter_context(limited(self._progress, short_seconds(True)))

    def _is_tiny(self, program: Program) -> bool:
        """Later states need larger numbers, so a class may get those if it counts up to none."""
        unit = self.oracle.unit
        most = 100 if unit.kind and not unit.largest else TINY
        for call in (each for each in program if isinstance(each, Call)):
            for sort, value in zip(call.method.sorts, call.args, strict=True):
                if not sort.is_object and not _is_within(sort, value, most):
                    return False
        return True

    def _progress(self) -> Any:
        return self.session.calls, self.oracle.effort


def _is_within(sort: Sort, value: Any, most: int) -> bool:
    if isinstance(sort, Ints):
        return bool(abs(value) <= most)
    if isinstance(sort, Floats):
        return sort.measure(value) <= most + 4
    if isinstance(sort, Given) or (isinstance(sort, Collections | Texts) and len(value) > most + 1):
        return False
    return all(_is_within(*each, most) for each in sort.parts(value))

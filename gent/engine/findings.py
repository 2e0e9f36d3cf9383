"""Turning a failing program into the simplest one that fails, and finding what to blame."""

from contextlib import ExitStack, suppress
from traceback import clear_frames
from typing import Any, NamedTuple

from .guards.limits import Overrun, call_seconds, limited
from .guards.wall import Blocked
from .oracles.base import Violation
from .programs import Call, Compare, Look, Program, Step
from .running import Run, Session
from .shrinking import shrink

FAILURES = (Violation, Overrun, Blocked)
_STEPS = 30_000  # That shrinking may replay.
_HANGS = 5  # Each replay that hangs costs a part of the time limit.


class Finding(NamedTuple):
    trace: list[Step]  # Single calls, of which the last one failed.
    failure: BaseException
    repeats: bool = True  # Whether it failed again on new objects.

    @property
    def is_costly(self) -> bool:
        return isinstance(self.failure, Overrun)

    @property
    def culprit(self) -> str:
        """The operation to go round: the call that failed, or the change that a read showed up."""
        if isinstance(self.failure, Violation) and self.failure.culprit:
            return self.failure.culprit
        last = self.trace[-1] if self.trace else None
        calls = [e.method for e in self.trace if isinstance(e, Call) and not e.method.is_wait]
        suspects = [each for each in calls if each.gives_object and not each.constructor]
        if isinstance(last, Call):
            is_read = last.method.result is not None and not last.method.gives_object
            if not is_read or not suspects or self.is_costly:
                return last.method.operation
        if suspects:
            return suspects[-1].operation
        return calls[-1].operation if calls and not isinstance(last, Compare) else "=="


class _Replays:
    def __init__(self, session: Session, failure: BaseException) -> None:
        self.session, self.kind = session, type(failure)
        self.origin = getattr(failure, "origin", None)
        self.hangs_left = _HANGS
        self.finding: Finding | None = None

    def failing(self, steps: list[Step], traced: bool = False) -> list[Step] | None:
        """The steps up to a failure of the same kind, with each look as its single reads."""
        if self.hangs_left <= 0 and not traced:
            return None
        played: list[Step] = []
        run = Run(self.session, trace=traced or any(type(each) is Look for each in steps))
        try:
            for step in steps:
                if all(number in run.objects for number in step.uses):
                    self._play(run, step, played)
        except FAILURES as failure:
            if isinstance(failure, Overrun):
                self.hangs_left -= 1
                clear_frames(failure.__traceback__)
            if isinstance(failure, Violation) != issubclass(self.kind, Violation):
                return None
            if getattr(failure, "origin", None) != self.origin:
                return None
            if traced:
                self.finding = Finding(run.trace or [], failure)
            return played
        finally:
            with suppress(Exception, Blocked):
                run.close()
        return None

    def replay(self, steps: list[Step]) -> list[Step] | None:
        played = self.failing(steps)
        if played and type(steps[-1]) is Look and len(played) > len(steps):
            return self.failing([*steps[:-1], played[-1]]) or played
        return played

    def _play(self, run: Run, step: Step, played: list[Step]) -> None:
        if type(step) is not Look:
            played.append(step)
            step.play(run)
            return
        trace: list[Any] = run.trace  # type: ignore[assignment]
        start = len(trace)
        try:
            step.play(run)
        finally:
            played += [Call(*each[:3]) for each in trace[start:]]


def investigate(session: Session, program: Program, failure: BaseException) -> Finding:
    replays = _Replays(session, failure)
    with ExitStack() as stack:
        if isinstance(failure, Overrun):  # It is known to hang, so less patience will do.
            clear_frames(failure.__traceback__)  # They may hold all that it allocated.
            stack.enter_context(limited(lambda: session.calls, min(call_seconds() / 25, 5)))
            if failure.kind == "memory":
                replays.hangs_left = 1
        steps = replays.replay(list(program))
        if steps is not None:
            growers = [each for each in session.system.methods if each.constructor and each.objects]
            shortest = shrink(steps, replays.replay, _STEPS + 3 * len(steps), growers)
            if not replays.failing(shortest, traced=True):
                replays.failing(steps, traced=True)
    if replays.finding is None:
        return Finding([e for e in program if isinstance(e, Call)], failure, repeats=False)
    return (
        replays.finding._replace(failure=failure) if replays.finding.is_costly else replays.finding
    )

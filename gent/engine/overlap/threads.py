"""Running threads one at a time, and switching between them where a schedule says.

Each thread has a baton, a real lock on which it waits for its turn. Whoever is running makes the
next choice, so a step with no switch costs no trip through the operating system.
"""

import gc
import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..running import Session
from ..sorts import Draws
from . import tracing
from .primitives import Clock, StandIns, local, standing_in
from .scheduling import (
    Abandoned,
    Action,
    Control,
    Fork,
    Schedule,
    Scheduler,
    Uncontrolled,
    written,
)
from .thread import ScheduledThread

_NATIVE_WAIT = 0.5  # Real seconds with no step, after which a thread is given up.
_MOST_WAITS_ALONE = 500  # After which a call that polls is taken to block.
_OUTSIDE_POLLS = 300  # Of a millisecond each, for threads that the class has started itself.


class Threads(Control):
    """The threads that the runs of one test share. `threads` makes it."""

    noun = "thread"

    def __init__(self, stand_ins: StandIns) -> None:
        self.stand_ins, self.clock = stand_ins, stand_ins.clock
        self.pool: dict[int, ScheduledThread] = {}
        self.known = set(threading.enumerate())
        self.remarks: set[str] = set()

    def scheduler(self, schedule: Schedule, draws: Draws | None = None) -> Scheduler:
        return ThreadScheduler(self, schedule, draws)

    def reset(self) -> None:
        self.stand_ins.unlock()

    @contextmanager
    def alone(self, session: Session) -> Iterator[None]:
        local.thread = _Alone(self.clock)
        try:
            yield
        finally:
            local.thread = None

    def thread(self, number: int) -> ScheduledThread:
        if number not in self.pool:
            self.pool[number] = ScheduledThread(number)
            if number:
                real = threading.Thread(target=self.pool[number].serve, daemon=True)
                self.known.add(real)
                real.start()
        return self.pool[number]

    def has_outsiders(self) -> bool:
        if self.known.issuperset(threading.enumerate()):
            return False
        self.remarks.add("the class starts threads of its own, which gent does not schedule")
        return True

    def dismiss(self) -> None:
        for thread in self.pool.values():
            thread.is_dismissed = True
            if thread.baton.locked():
                thread.baton.release()
        self.pool = {}


@contextmanager
def threads(namespace: dict[str, Any], has_clock: bool = False) -> Iterator[Threads]:
    with standing_in(namespace, has_clock) as stand_ins, tracing.tracing():
        written.clear()
        made = Threads(stand_ins)
        try:
            yield made
        finally:
            made.dismiss()


class _Alone:
    """In place of a scheduled thread, where there is no other to wait for."""

    number = 0

    def __init__(self, clock: Clock) -> None:
        self.clock, self.waits = clock, 0

    def note_handover(self) -> None:
        pass

    def wait_until(self, ready: Callable[[], object], seconds: float | None) -> bool:
        self.waits += 1
        if seconds is None or self.waits > _MOST_WAITS_ALONE:
            raise Abandoned
        self.clock.now += seconds
        return False


class ThreadScheduler(Scheduler):
    def __init__(self, shared: Threads, schedule: Schedule, draws: Draws | None) -> None:
        super().__init__(schedule, draws)
        self.shared, self.clock = shared, shared.clock
        self.main = shared.thread(0)
        self.threads = [self.main]
        self.others: list[int] = []  # The threads that could take over from the running one.
        self.region = self.waiters = 0
        self.preemption: Fork | None = None  # The latest, until whoever took over gets somewhere.
        self.effects = 0  # The steps that matter since that preemption.
        self.is_over = self.is_stuck = self.is_patient = False

    def overlap(self, callers: Sequence[Sequence[Action]]) -> None:
        self.threads = [self.shared.thread(number) for number in range(len(callers) + 1)]
        for thread, actions in zip(self.threads, [(), *callers], strict=True):
            thread.run, thread.actions, thread.is_busy = self, actions, bool(actions)
            thread.sites = []
        collects = gc.isenabled()
        gc.disable()  # A finalizer would add steps, at no fixed place.
        try:
            self._settle(is_patient=False)
        finally:
            if collects:
                gc.enable()

    def call(self, action: Action, is_patient: bool = True) -> None:
        local.thread, self.main.is_busy, self.is_patient = self.main, True, is_patient
        self.is_stuck, self.naps = False, 0
        try:
            self.main.perform(self.next_afterwards(), action)
        except Abandoned:
            return
        finally:
            local.thread, self.main.is_busy = None, False
        self._settle(is_patient=False)

    def wait_longer(self) -> None:
        self._settle(is_patient=True)

    def close(self) -> None:
        self.is_over = True
        for thread in self.threads[1:]:
            if thread.is_busy and not thread.is_dismissed:
                self.main.pass_to(thread)

    @property
    def work(self) -> int:
        return self.step // 3 + len(self.notes)

    def path(self) -> Hashable:
        return frozenset(frozenset(thread.sites) for thread in self.threads)

    def runnable(
        self, but: ScheduledThread | None = None, delay: float = 0
    ) -> list[ScheduledThread]:
        soon = self.clock.now + delay
        return [
            each
            for each in self.threads
            if each.is_busy
            and each is not but
            and (each.ready is None or each.deadline <= soon or each.ready())
        ]

    def choose_thread(self, threads: Sequence[ScheduledThread]) -> ScheduledThread:
        number: int = self.choose([each.number for each in threads])
        return self.threads[number]

    def next_thread(self) -> ScheduledThread:
        """Who runs, now that the running thread cannot. If nobody can, it is thread 0."""
        if self.is_over:
            return self.main
        if runnable := self.runnable():
            only_sleepers = all(each.ready and not each.ready() for each in runnable)
            if only_sleepers:
                self.naps += 1
            if not only_sleepers or self.may_nap(self.is_patient):
                return self.choose_thread(runnable)
        waiting = [each for each in self.threads if each.is_busy]
        if waiting and self.is_patient and self.shared.has_outsiders():
            for _ in range(_OUTSIDE_POLLS if self.naps < 2 else 1):
                time.sleep(0.001)
                if runnable := self.runnable():
                    return runnable[0]
        first = min(waiting, key=lambda each: each.deadline, default=None)
        if first and first.deadline < math.inf and self.may_nap(self.is_patient):
            self.clock.now = self.later(self.clock.now, first.deadline)
            return first
        self.is_stuck = True
        return self.main

    def await_turn(self) -> None:
        """Thread 0 waits, and watches for a thread that has stopped in native code."""
        try:
            progress = None
            while not self.main.baton.acquire(timeout=_NATIVE_WAIT):
                before, progress = progress, (self.step, len(self.notes))
                if progress == before:
                    raise Uncontrolled
        except BaseException:
            self.is_over = True
            self.shared.dismiss()
            raise

    def _settle(self, is_patient: bool) -> None:
        self.is_patient = is_patient
        if any(each.is_busy for each in self.threads):
            self.main.pass_to(self.next_thread())

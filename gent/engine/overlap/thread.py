"""One scheduled thread: it makes its calls, and stops at each step to see whether to give way."""

import _thread
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from . import tracing
from .primitives import local
from .scheduling import (
    LONGEST_DELAY,
    Abandoned,
    Action,
    Event,
    Fork,
    Note,
    Site,
    frozen,
    suspend_contracts,
    written,
)

if TYPE_CHECKING:
    from .threads import ThreadScheduler

_SPIN = 100  # Turns of loops after which a thread lets the others run.


class ScheduledThread:
    run: "ThreadScheduler"
    event: Event

    def __init__(self, number: int) -> None:
        self.number = number
        self.baton = _thread.allocate_lock()
        self.baton.acquire()
        self.actions: Sequence[Action] = ()
        self.is_dismissed = self.is_busy = self.may_lose_gil = False
        self.ready: Callable[[], object] | None = None  # What it waits for.
        self.deadline = math.inf
        self.is_in_call = False  # As against in the scheduler, whose own code takes no steps.
        self.spins = 0
        self.effects = 0  # How many steps that matter this call has come to.
        self.sites: list[Site] = []

    def serve(self) -> None:
        suspend_contracts()
        while self.baton.acquire() and not self.is_dismissed:
            local.thread = self
            try:
                for index, action in enumerate(self.actions):
                    if index:
                        self.pass_to(self.run.choose_thread([self, *self.run.runnable(self)]))
                    tracing.trace_this_thread()
                    self.perform(index, action)
            except Abandoned:
                pass
            local.thread, self.is_busy = None, False
            if self.is_dismissed:
                return
            self.run.next_thread().baton.release()

    def perform(self, index: int, action: Action) -> None:
        run = self.run
        self.event = event = run.begin(self.number, index)
        self.spins, self.effects, steps = 0, 0, len(self.sites)
        self._look_round()
        try:
            self.is_in_call = True
            status, value = "returned", frozen(action())
        except Exception as error:
            status, value = "raised", error
        except Abandoned:
            raise
        except BaseException as error:
            if not self.number:
                raise
            status, value = "interrupted", error
        finally:
            self.is_in_call = False
        if run.is_over:
            raise Abandoned
        event.is_native = len(self.sites) == steps
        run.preemption = None
        run.finish(event, status, value)

    def reach(self, instruction: tracing.Instruction) -> None:
        """This thread is about to run the instruction."""
        run, (site, writes, is_call, loops) = self.run, instruction
        if not self.is_in_call:
            return
        if loops:
            self.spins += 1
            if self.spins > _SPIN:
                self.wait_until(lambda: False, 1e-6)
                self.spins = 0 if run.is_patient else _SPIN - 4
            self.may_lose_gil = True
        elif not run.is_over:
            run.step += 1
            self.sites.append(site)
            if writes:
                written.add(writes)
            if run.others:
                needs_free_threading = not self.may_lose_gil
                fork = Fork(
                    run.step, run.others, False, site, needs_free_threading, run.region, run.waiters
                )
                run.forks.append(fork)
                if run.schedule.get(run.step) in run.others:
                    self._give_way(fork)
            if site.matters:
                self.effects += 1
                run.effects += 1
                self.may_lose_gil = is_call

    def _give_way(self, fork: Fork) -> None:
        run = self.run
        run.taken[fork.step] = choice = run.schedule[fork.step]
        run.preemptions += 1
        run.needs_free_threading |= fork.needs_free_threading
        run.notes.append(Note(self.event, "is preempted before", fork.site))
        if not self.effects:
            run.early.add(fork.step)
        run.preemption, run.effects = fork, 0
        self.pass_to(run.threads[int(choice)])

    def enter(self) -> None:
        """The latest instruction has led to a traced function."""
        self.may_lose_gil = True
        run = self.run
        last = run.forks[-1] if run.forks else None
        if self.is_in_call and last and last.step == run.step and last.site:
            run.forks.pop()  # To stop at the first step inside comes to the same.
            if last.matters:
                self.effects -= 1
                run.effects -= 1

    def note_handover(self) -> None:
        """This thread has taken a lock, or given others something that they may wait for."""
        self.run.preemption = None
        self._look_round()

    def _look_round(self) -> None:
        """Work out again which threads could take over from this one."""
        run = self.run
        run.region += 1
        run.others = [each.number for each in run.runnable(self, LONGEST_DELAY) if each.number]

    def wait_until(self, ready: Callable[[], object], seconds: float | None) -> bool:
        run = self.run
        if run.is_over:
            raise Abandoned
        self.ready, self.is_in_call = ready, False
        self.deadline = math.inf if seconds is None else run.clock.now + seconds
        run.notes.append(Note(self.event, "waits at", self.sites[-1] if self.sites else None))
        if run.preemption and seconds is None:  # This thread took over, and has got nowhere.
            run.stalls[run.preemption.step] = run.effects
        run.preemption = None
        run.waiters += 1
        try:
            while True:
                self.pass_to(run.next_thread())
                if run.is_stuck and not self.number:
                    raise Abandoned
                if ready():
                    return True
                if seconds is not None:
                    run.clock.now = max(run.clock.now, self.deadline)
                    return False
        finally:
            run.waiters -= 1
            self.ready, self.is_in_call = None, True

    def pass_to(self, other: "ScheduledThread") -> None:
        run = self.run
        if other is not self:
            other.baton.release()
            if self.number:
                self.baton.acquire()
            else:
                run.await_turn()
            if run.is_over and self.number:
                raise Abandoned
        self._look_round()

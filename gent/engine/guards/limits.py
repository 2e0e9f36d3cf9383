"""Stopping a call that loops, blocks or keeps allocating.

The tester counts its calls, and a watchdog samples the count, so a call costs nothing. A loop is
measured in processor time, which a loaded machine does not stretch. A wait is measured in the
watchdog's own ticks. No clock of `time` is read, so a library that fakes time changes nothing.

Native code that never looks for signals cannot be interrupted. If it allocates, as
`list(itertools.count())` does, it gets a MemoryError, which a tester should take as an Overrun.
If it only loops, the process is ended with a traceback: see `show_stuck_calls_on`.
"""

import _thread
import faulthandler
import gc
import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import CodeType, FrameType
from typing import Any, Literal, NoReturn

from . import memory
from .scratch import is_terminating
from .swallowing import swallower

SECONDS_VARIABLE = "GENT_CALL_SECONDS"
GIGABYTES_VARIABLE = "GENT_CALL_GIGABYTES"

_BUSY_TICK = 0.02  # Processor seconds between samples.
_IDLE_TICK = 0.1  # Real seconds between samples, while the process waits.
_WAIT_FACTOR = 2  # A call may wait this many times as long as it may compute.
_IDLE_SHARE = 0.05  # A call that gets less of a processor than this is waiting, not starved.
_STUCK_FACTOR = 5  # Native code may ignore signals for this many times the limit.
_GIGABYTE, _MEGABYTE = 2**30, 2**20
# An attribute of `sys`, so that each suite's own copy of the engine finds it.
_STUCK_CALLS_DESCRIPTOR = "_gent_stuck_calls_descriptor"
_HAS_TIMERS = hasattr(signal, "setitimer")


class Overrun(BaseException):
    """A call took too much time or memory. `except Exception` does not catch it."""

    def __init__(self, what: str, kind: Literal["time", "memory"] = "time") -> None:
        super().__init__(what)
        self.kind = kind


def call_seconds(default: float = 3) -> float:
    """How long one call may compute, unless `limited` is told otherwise."""
    return _setting(SECONDS_VARIABLE, default)


@contextmanager
def limited(progress: Callable[[], object], seconds: float | None = None) -> Iterator[None]:
    """Raises Overrun in the running call when `progress()` stays the same, or memory grows on.

    It fires as often as needed. Where these nest, only the innermost applies.
    """
    thread = _thread.get_ident()
    outer = _watches.get(thread)
    watch = _Watch(progress, seconds or call_seconds(), outer)
    with ExitStack() as stack:
        if outer is None and thread == threading.main_thread().ident:
            stack.enter_context(memory.capped(2 * watch.gigabytes * _GIGABYTE))
            if _HAS_TIMERS:
                stack.enter_context(_timers())
        running = _thread.allocate_lock()
        running.acquire()
        _thread.start_new_thread(watch.tick_while, (running,))
        _watches[thread] = watch
        gc.callbacks.append(watch.on_collection)
        stack.callback(gc.callbacks.remove, watch.on_collection)
        try:
            yield
        finally:
            del _watches[thread]
            running.release()
            watch.close()
            if outer:
                outer.restart()
                _watches[thread] = outer


def show_stuck_calls_on(descriptor: int) -> None:
    """Says where the traceback goes when a native loop ends the process. It is stderr at first."""
    setattr(sys, _STUCK_CALLS_DESCRIPTOR, descriptor)


class _Watch:
    """One `limited` block: how long its current call has taken, and how much it may allocate."""

    def __init__(self, progress: Callable[[], object], seconds: float, outer: "_Watch | None"):
        self.progress, self.seconds = progress, seconds
        self.thread = _thread.get_ident()
        self.gigabytes = _setting(GIGABYTES_VARIABLE, 1)
        self.resident = memory.resident()
        self.ceiling: float = outer.ceiling if outer else self.resident + self.gigabytes * _GIGABYTE
        self.tracer = sys.gettrace()
        self.has_traced = self.is_sampled = False
        self.collecting_since: float | None = None
        self.raised: Overrun | None = None
        self.count: object = None
        self.restart()

    def restart(self) -> None:
        self.started, self.ticks = _processor_seconds(), 0

    def on_collection(self, phase: str, details: dict[str, int]) -> None:
        """A pass over a large heap takes seconds, which are no fault of the call in progress."""
        if details["generation"] == 0:
            return
        if phase == "start":
            self.collecting_since = _processor_seconds()
        elif self.collecting_since is not None:
            self.started += _processor_seconds() - self.collecting_since
            self.collecting_since = None

    def close(self) -> None:
        self._note_swallower()
        if self.has_traced:
            sys.settrace(self.tracer)

    def tick_while(self, running: _thread.LockType) -> None:
        """The watchdog's thread, which notices a call that uses no processor time."""
        has_signals = _HAS_TIMERS and self.thread == threading.main_thread().ident
        while not running.acquire(timeout=_IDLE_TICK):
            if _watches.get(self.thread) is not self:
                continue
            self.ticks += 1
            if not has_signals:
                if overrun := self.sample():
                    _raise_in(self.thread, overrun)
            elif not self.is_sampled:
                signal.pthread_kill(self.thread, signal.SIGVTALRM)
            self.is_sampled = False

    def sample(self) -> Overrun | None:
        self.is_sampled = True
        self._note_swallower()
        count = self.progress()
        has_moved, self.count = count != self.count, count
        if has_moved:
            self.restart()
        overrun = self._memory_overrun(has_moved) or self._time_overrun()
        if overrun:
            self.restart()
        return overrun

    def _time_overrun(self) -> Overrun | None:
        computed, elapsed = _processor_seconds() - self.started, self.ticks * _IDLE_TICK
        patience = 1 if self.collecting_since is None else _STUCK_FACTOR
        if computed >= patience * self.seconds:
            return Overrun(f"did not return within {self.seconds:g} s")
        longest_wait = _WAIT_FACTOR * self.seconds
        if elapsed >= longest_wait and computed <= _IDLE_SHARE * elapsed:
            return Overrun(f"did not return within {longest_wait:g} s")
        return None

    def _memory_overrun(self, has_moved: bool) -> Overrun | None:
        before, self.resident = self.resident, memory.resident()
        if self.resident <= max(self.ceiling, before + _MEGABYTE):
            return None
        if has_moved:  # It may be only the garbage of earlier calls.
            gc.collect()
            self.restart()
            self.resident = memory.resident()
            if self.resident <= self.ceiling:
                return None
        return Overrun(f"kept allocating, past {self.gigabytes:g} GB", "memory")

    def interrupt(self, overrun: Overrun, frame: FrameType | None) -> NoReturn:
        """Raises it here, and again in the `except` clause of whatever swallowed an earlier one."""

        def raise_again(frame: FrameType, event: str, argument: Any) -> Any:
            if event == "line":
                raise overrun
            return raise_again

        while frame:
            if frame.f_code in _swallowers:
                frame.f_trace, self.has_traced = raise_again, True
                sys.settrace(lambda *event: None)
            frame = frame.f_back
        self.raised = overrun
        raise overrun

    def _note_swallower(self) -> None:
        if self.raised and (frame := swallower(self.raised)):
            _swallowers.add(frame.f_code)
        self.raised = None


_watches: dict[int, _Watch] = {}  # The innermost of each thread.
_swallowers: set[CodeType] = set()


@contextmanager
def _timers() -> Iterator[None]:
    """SIGVTALRM samples, and SIGPROF ends the process unless a sample puts it off.

    SIGALRM is left to pytest-timeout and the code under test.
    """
    stuck_seconds = min(_STUCK_FACTOR * max(call_seconds(), 1), 1e8)
    thread, is_sampling = _thread.get_ident(), False

    def on_signal(number: int, frame: FrameType | None) -> None:
        nonlocal is_sampling
        watch = _watches.get(thread)
        if watch is None or is_sampling or _is_in_collection_hook(frame):
            return
        is_sampling = True
        try:
            signal.setitimer(signal.ITIMER_PROF, max(stuck_seconds, min(watch.seconds, 1e8)))
            overrun = watch.sample()
        finally:
            is_sampling = False
        # After a long native call, this signal and SIGTERM are handled one inside the other.
        if overrun and not is_terminating(frame):
            watch.interrupt(overrun, frame)

    # The handler stays afterwards: a signal that is still on its way would end the process.
    signal.signal(signal.SIGVTALRM, on_signal)
    descriptor = getattr(sys, _STUCK_CALLS_DESCRIPTOR, 2)
    faulthandler.register(signal.SIGPROF, descriptor, all_threads=False, chain=True)
    signal.setitimer(signal.ITIMER_VIRTUAL, _BUSY_TICK, _BUSY_TICK)
    signal.setitimer(signal.ITIMER_PROF, stuck_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)
        faulthandler.unregister(signal.SIGPROF)


def _is_in_collection_hook(frame: FrameType | None) -> bool:
    """Python would only print what is raised there."""
    frames = [frame, frame.f_back] if frame else []
    return any(each and each.f_code is _Watch.on_collection.__code__ for each in frames)


def _raise_in(thread: int, overrun: Overrun) -> None:
    """Without a signal. This stops Python code, but does not wake a call that waits."""
    import ctypes

    class Prepared(Overrun):  # Python takes a class here, and calls it with no arguments.
        def __init__(self) -> None:
            super().__init__(str(overrun), overrun.kind)

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Prepared))


def _processor_seconds() -> float:
    times = os.times()
    return times.user + times.system


def _setting(variable: str, default: float) -> float:
    text = os.environ.get(variable) or default
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not value >= 0:
        raise ValueError(f"{variable} is {text!r}; give a positive number, or 0 for no limit")
    return value or math.inf

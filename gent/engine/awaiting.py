"""Making calls that are coroutines, one at a time, from code that is not one.

While an object's clock runs, the loop goes by that clock, and has only that clock's timers.
"""

import asyncio
import heapq
import math
import threading
from collections import defaultdict
from collections.abc import Awaitable
from contextlib import closing
from typing import Any

from .clocks import Clock, CutShort
from .sorts.numbers import TICK

_END_OF_SLEEP = "_set_result_unless_cancelled"  # What `asyncio.sleep` has its timer call.
_MOST_TURNS = 50  # Of the loop, for tasks that never come to rest.
_FREE_NAPS = 20  # A few short sleeps stand for a slow network. More are polling for a deadline.
_SECONDS_TO_END = 1  # For cancelled tasks.


class ClockedLoop(asyncio.SelectorEventLoop):
    """It keeps the timers of each clock apart."""

    _ready: Any
    _selector: Any
    most_stops: float = 200  # At timers, in one wait. A day has too many rounds of a periodic task.
    has_cut_short = False

    def __init__(self) -> None:
        self.is_closing = False
        self.naps = 0  # Short sleeps since the latest call began, or the latest wait ended.
        self._threads = threading.active_count()
        self._timers: dict[Clock | None, list[Any]] = defaultdict(list)
        super().__init__()

    @property
    def clock(self) -> Clock | None:
        return None if self.is_closing else Clock.running

    @property
    def _scheduled(self) -> list[Any]:
        return self._timers[self.clock]

    @_scheduled.setter
    def _scheduled(self, timers: list[Any]) -> None:
        self._timers[self.clock] = timers

    def next_timer(self) -> float:
        timers = self._scheduled
        while timers and timers[0].cancelled():
            heapq.heappop(timers)
        return timers[0].when() if timers else math.inf

    def release_timers(self, instant: float) -> None:
        while self.next_timer() <= instant:
            self._ready.append(heapq.heappop(self._scheduled))

    async def come_to_rest(self) -> None:
        for _ in range(_MOST_TURNS):
            if not self._ready:
                return
            await asyncio.sleep(0)

    def has_outside_work(self) -> bool:
        """Whether a socket, or a thread of the class's own, may be busy in real time."""
        return len(self._selector.get_map()) > 1 or threading.active_count() > self._threads


class _Impatient(ClockedLoop):
    """Where nothing can happen until a timer falls due, its time jumps to that moment."""

    _skipped = 0.0

    def time(self) -> float:
        return clock.now if (clock := self.clock) else super().time() + self._skipped

    def _run_once(self) -> None:
        if not self._ready and (due := self.next_timer()) < math.inf:
            delay = max(0, due - self.time())
            if clock := self.clock:
                self._reach(due, delay, clock)
            elif self._only_sleeps():
                self._skipped += delay
        super()._run_once()  # type: ignore[misc]

    def _reach(self, instant: float, delay: float, clock: Clock) -> None:
        if self.has_outside_work() and self._selector.select(delay):
            return
        self.naps += 1
        if delay >= TICK or self.naps > _FREE_NAPS:
            clock.move_to(instant)
        self.release_timers(instant)

    def _only_sleeps(self) -> bool:
        """Without a clock, a timeout keeps real time, as does a sleep beside other work."""
        if self.has_outside_work() or threading.active_count() > 1:
            return False
        callbacks = (each._callback for each in self._scheduled if not each.cancelled())
        return all(getattr(each, "__name__", "") == _END_OF_SLEEP for each in callbacks)


async def pass_time(clock: Clock, seconds: float) -> CutShort | None:
    """Move the clock on, and stop at each of its timers for the work that this sets off."""
    loop, start = asyncio.get_running_loop(), clock.take_over()
    end, cut_short = start + seconds, None
    if isinstance(loop, ClockedLoop):
        await loop.come_to_rest()
        stops = 0
        while (due := loop.next_timer()) <= end:
            stops += 1
            if stops == loop.most_stops and (sooner := _in_ticks(due - start)) < seconds:
                end, cut_short = start + sooner, CutShort()
                loop.has_cut_short = True
            clock.move_to(due)
            loop.release_timers(clock.now)
            await loop.come_to_rest()
        loop.naps = 0
    clock.move_to(end)
    return cut_short


def _in_ticks(seconds: float) -> float:
    return float(math.ceil(seconds / TICK) * TICK)


class Loop:
    """One task makes every call, since a lock may belong to the task that took it."""

    def __init__(self, most_stops: float = ClockedLoop.most_stops) -> None:
        self._loop = _Impatient()
        self._loop.most_stops = most_stops
        self._task: asyncio.Task[None] | None = None
        self._calls: asyncio.Queue[tuple[Awaitable[Any], asyncio.Future[Any]]] = asyncio.Queue()
        self._is_busy = False  # It stays so if a guard stops a call.

    def wait_for(self, call: Awaitable[Any]) -> Any:
        loop = self._loop
        if self._task is None or self._task.done() or self._is_busy:
            if self._task:
                self._task.cancel()
            self._calls = asyncio.Queue()
            self._task = loop.create_task(self._serve(self._calls))
        outcome, self._is_busy, loop.naps = loop.create_future(), True, 0
        self._calls.put_nowait((call, outcome))
        result, error = loop.run_until_complete(outcome)
        self._is_busy = False
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        """A task may never end: it may ignore its cancellation, or a guard may have cut it off."""
        loop = self._loop
        loop.is_closing = True
        with closing(loop):
            tasks = asyncio.all_tasks(loop)
            for task in tasks:
                task._log_destroy_pending = False  # type: ignore[attr-defined]
                task.cancel()
            for ending in (loop.shutdown_asyncgens(), loop.shutdown_default_executor()):
                tasks.add(loop.create_task(ending))
            loop.run_until_complete(asyncio.wait(tasks, timeout=_SECONDS_TO_END))

    async def _serve(self, calls: "asyncio.Queue[Any]") -> None:
        while True:
            call, outcome = await calls.get()
            try:
                result, error = await call, None
            except Exception as raised:
                result, error = None, raised
            except BaseException as raised:
                outcome.set_result((None, raised))
                return
            if self._loop.clock:  # A task that the call began must set its timers on this clock.
                await self._loop.come_to_rest()
            outcome.set_result((result, error))

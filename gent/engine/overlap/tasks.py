"""Running tasks on an event loop in virtual time, one callback at a time.

asyncio promises to run callbacks in the order in which they were scheduled, so that order is kept.
A schedule decides what the outside world does, between any two callbacks: it starts a call,
cancels one, or lets a timer fall due.
"""

import asyncio
import math
from collections.abc import Coroutine, Hashable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from ..awaiting import ClockedLoop
from ..running import Session
from ..sorts import Draws
from ..sorts.numbers import TICK
from .primitives import Clock, standing_in
from .scheduling import (
    LONGEST_DELAY,
    Abandoned,
    Action,
    Choice,
    Event,
    Fork,
    Schedule,
    Scheduler,
    Site,
)
from .task import ScheduledTask

_SPIN = 50  # Callbacks after which a loop that never empties counts as having waited.
_OUTSIDE_WAIT = 0.5  # Real seconds, for a socket or a thread.


class Tasks(ClockedLoop):
    """The loop that the runs of one test share. `tasks` makes it."""

    noun = "task"
    _aside: "Tasks | None" = None  # For calls that are made alone.

    def __init__(self, own_time: Clock) -> None:
        super().__init__()
        self.own_time = own_time  # Unless the object has a clock, which only a wait moves.
        self.remarks: set[str] = set()
        self.main = ScheduledTask(self, 0)
        self._tasks: list[asyncio.Task[Any]] = []  # Since the last reset.
        self.set_exception_handler(lambda *_: None)

    def time(self) -> float:
        return (self.clock or self.own_time).now

    def is_running(self) -> bool:
        return asyncio._get_running_loop() is self

    def create_task(self, coro: Any, **options: Any) -> asyncio.Task[Any]:
        task: asyncio.Task[Any] = super().create_task(coro, **options)
        self._tasks.append(task)
        return task

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> Any:  # type: ignore[override]
        async def inline() -> Any:
            return func(*args)

        self.remarks.add("what the class gives to an executor was run as a single step")
        return self.create_task(inline())

    def scheduler(self, schedule: Schedule, draws: Draws | None = None) -> Scheduler:
        return TaskScheduler(self, schedule, draws)

    def wait_for(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        run = TaskScheduler(self, {}, None)
        run.call(lambda: coroutine)
        event = run.events[0]
        if event.status == "blocked":
            self.main = ScheduledTask(self, 0)
            raise Abandoned
        if event.status != "returned":
            raise event.value
        return event.value

    @contextmanager
    def alone(self, session: Session) -> Iterator[None]:
        self._aside = self._aside or Tasks(Clock())
        session.wait_for = self._aside.wait_for  # type: ignore[method-assign]
        try:
            yield
        finally:
            self._aside.reset()

    def close(self) -> None:
        if self._aside:
            self._aside.close()
        super().close()

    def reset(self) -> None:
        """End every task and timer."""
        for _ in range(10):  # A task may catch its cancellation.
            for task in self._tasks:
                task._log_destroy_pending = False  # type: ignore[attr-defined]
                task.cancel()
            if not self._ready:
                break
            for _ in range(_SPIN):
                if self._ready:
                    self.run_callback()
        self._tasks.clear()
        self._ready.clear()
        self._timers.clear()
        self.has_cut_short = False
        self.main = ScheduledTask(self, 0)

    def run_callback(self) -> None:
        handle = self._ready.popleft()
        if not handle.cancelled():
            asyncio._set_running_loop(self)
            try:
                handle._run()
            finally:
                asyncio._set_running_loop(None)

    def next_within_reach(self) -> float:
        """While the object's clock stands still, only the shortest sleeps can end."""
        due = self.next_timer()
        return math.inf if self.clock and due - self.time() >= TICK else due

    def move_to(self, instant: float) -> None:
        if self.clock:
            instant = self.next_within_reach()
        else:
            instant = self.own_time.now = max(self.own_time.now, instant)
        if instant < math.inf:
            self.release_timers(instant + 1e-4)

    def hear_from_outside(self) -> bool:
        """Whether a socket of the class's, or a thread of its own, has given the loop work."""
        loop: Any = self
        if self._ready:  # It is only spinning.
            return False
        if self.has_outside_work():
            self.remarks.add("the class waits for sockets or threads, which gent does not schedule")
            loop._process_events(loop._selector.select(_OUTSIDE_WAIT))
        return bool(self._ready)


@contextmanager
def tasks(namespace: dict[str, Any], has_clock: bool = False) -> Iterator[Tasks]:
    with standing_in(namespace, has_clock) as stand_ins, closing(Tasks(stand_ins.clock)) as loop:
        try:
            yield loop
        finally:
            loop.reset()


class TaskScheduler(Scheduler):
    def __init__(self, loop: Tasks, schedule: Schedule, draws: Draws | None) -> None:
        super().__init__(schedule, draws)
        self.loop, self.tasks = loop, [loop.main]
        self.is_over = False
        self._last_ends: list[float] = []  # When calls ended, since caller 0 last began one.
        self._ended_in_a_wait = False

    def overlap(self, callers: Sequence[Sequence[Action]]) -> None:
        for number, actions in enumerate(callers, 1):
            self.tasks.append(ScheduledTask(self.loop, number))
            self.tasks[-1].run, self.tasks[-1].actions = self, list(enumerate(actions))
        self._settle(is_patient=False, interferes=True)

    def call(self, action: Action, is_patient: bool = True) -> None:
        main, self.naps = self.tasks[0], 0
        main.run, main.actions = self, [(self.next_afterwards(), action)]
        self._last_ends = []
        main.start()
        self._settle(is_patient=False)
        if main.is_started and is_patient:
            self.wait_longer()
        self._ended_in_a_wait |= any(each < self.loop.time() for each in self._last_ends)

    def finish(self, event: Event, status: str, value: Any = None) -> None:
        super().finish(event, status, value)
        self._last_ends.append(self.loop.time())

    @property
    def has_slept_by_the_clock(self) -> bool:
        may_sleep = self._pending() and self.loop.next_timer() < math.inf
        return bool(
            self.loop.clock and (may_sleep or self._ended_in_a_wait or self.loop.has_cut_short)
        )

    def wait_longer(self) -> None:
        self._settle(is_patient=True)

    def close(self) -> None:
        self.is_over = True
        for each in self.tasks[1:]:
            if each.task:
                each.task.cancel()

    @property
    def work(self) -> int:
        return 2 * self.step + 4 * len(self.events)

    def path(self) -> Hashable:
        return tuple((note.event.caller, note.what, note.site) for note in self.notes)

    def machinery(self) -> list[Any]:
        return [self.loop, *(part for each in self.tasks for part in (each.task, each.awaited))]

    def _settle(self, is_patient: bool, interferes: bool = False) -> None:
        """Run until nothing more happens. Unless it `interferes`, each choice is the default."""
        loop, spins = self.loop, 0
        while True:
            is_busy = bool(loop._ready) and spins < _SPIN
            free = ["run"] if is_busy else self._free_choices(is_patient)
            choice = self._interfere(free) if interferes else free[0]
            verb, _, number = choice.partition(" ")
            spins = spins + 1 if verb == "run" else 0
            if verb == "run":
                loop.run_callback()
                for each in self.tasks[1:]:
                    each.note_wait()
            elif verb == "start":
                self.tasks[int(number)].start()
            elif verb == "cancel":
                self.tasks[int(number)].cancel()
            elif verb == "wait":
                timer = loop.next_within_reach() if self._timer_is_soon() or not loop._ready else 0
                loop.move_to(self.later(loop.time(), timer))
            elif not (is_patient and self._pending() and loop.hear_from_outside()):
                return

    def _free_choices(self, is_patient: bool) -> list[str]:
        """Once the loop has nothing to run, or has run for long."""
        starts = self._starts()
        if self._pending() and self.may_nap(is_patient):
            has_future = self.loop.next_within_reach() < math.inf or self.loop._ready
            if has_future and (self._timer_is_soon() or not starts):
                return [*starts, "wait"]
        return starts or ["stop"]

    def _interfere(self, free: list[str]) -> str:
        """Take a step, at which the outside world may also act before its turn."""
        pending = self._pending()
        scene = len(pending), sum(each.is_awake for each in pending)
        costly: dict[Choice, tuple[Site | None, Hashable]] = {}
        if free == ["run"]:
            costly |= dict.fromkeys(self._starts(), (None, ("start", scene)))
            if self._timer_is_soon():
                costly["wait"] = None, ("wait", scene)
        for each in pending:
            if not each.is_cancelled:
                costly[f"cancel {each.number}"] = each.waits_at, (each.is_awake, scene)
        choice: str = self.choose(free, costly)
        for other, (site, situation) in costly.items():
            self.forks.append(Fork(self.step, [other], False, site, scene=situation))
        return choice

    def _pending(self) -> list[ScheduledTask]:
        return [each for each in self.tasks if each.event]

    def _starts(self) -> list[str]:
        return [f"start {e.number}" for e in self.tasks if e.actions and not e.is_started]

    def _timer_is_soon(self) -> bool:
        soon = self.loop.time() + LONGEST_DELAY
        return self.loop.next_within_reach() <= soon and bool(self._pending())

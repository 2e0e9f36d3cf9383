"""One scheduled task: it makes its calls, and waits between them to be started again."""

import asyncio
from inspect import iscoroutine
from typing import TYPE_CHECKING, Any

from .scheduling import (
    Action,
    Event,
    Note,
    Site,
    frozen,
    suspend_contracts,
)

if TYPE_CHECKING:
    from .tasks import Tasks, TaskScheduler


class ScheduledTask:
    """A caller. One task makes all its calls, since a lock may belong to the task that took it."""

    run: "TaskScheduler"

    def __init__(self, loop: "Tasks", number: int) -> None:
        self.loop, self.number = loop, number
        self.task: asyncio.Task[None] | None = None
        self.gate: asyncio.Future[None] | None = None  # Where it waits between calls.
        self.actions: list[tuple[int, Action]] = []
        self.event: Event | None = None  # The call in progress.
        self.waits_at: Site | None = None
        self.is_started = self.is_cancelled = False
        self._noted: asyncio.Future[Any] | None = None

    def start(self) -> None:
        self.is_started = True
        if self.gate and not self.gate.done():
            self.gate.set_result(None)
        else:
            self.task = self.loop.create_task(self._serve())

    def cancel(self) -> None:
        assert self.task and self.event
        self.is_cancelled = True
        self.run.notes.append(Note(self.event, "is told to cancel"))
        self.task.cancel()

    @property
    def awaited(self) -> asyncio.Future[Any] | None:
        """What the task sleeps on. None if it is running, or has only yielded."""
        return getattr(self.task, "_fut_waiter", None)

    @property
    def is_awake(self) -> bool:
        return self.awaited is None or self.awaited.done()

    def note_wait(self) -> None:
        """If the call in progress has come to another await."""
        if self.event and (self.awaited is None or self.awaited is not self._noted):
            self._noted = self.awaited
            if self.waits_at != (site := self._site()):
                self.waits_at = site
                self.run.notes.append(Note(self.event, "waits at", site))

    def _site(self) -> Site | None:
        """The innermost await of the call in progress, leaving out asyncio's if it has others."""
        sites, awaited = list[Site](), self.task and self.task.get_coro()
        while frame := getattr(awaited, "cr_frame", None):
            if frame.f_globals is not globals() and not frame.f_code.co_filename.startswith("<"):
                is_asyncio = str(frame.f_globals.get("__name__")).startswith("asyncio.")
                if not (is_asyncio and sites):
                    sites.append(Site(frame.f_code.co_filename, frame.f_lineno))
            awaited = awaited.cr_await  # type: ignore[union-attr]
        return sites[-1] if sites else None

    async def _serve(self) -> None:
        if self.number:
            suspend_contracts()
        while True:
            await self._perform(*self.actions.pop(0))
            if self.actions and self.run.choose(["go on", "yield"]) == "go on":
                continue
            self.is_started, self.gate = False, self.loop.create_future()
            await self.gate

    async def _perform(self, index: int, action: Action) -> None:
        run = self.run
        self.event = event = run.begin(self.number, index)
        self.waits_at = None
        try:
            status, value = "returned", action()
            if iscoroutine(value):
                value = await value
            value = frozen(value)
        except asyncio.CancelledError as error:
            if run.is_over:
                raise
            status, value = "raised", error
            if self.is_cancelled:
                status, self.actions = "cancelled", []
        except Exception as error:
            status, value = "raised", error
        except GeneratorExit:
            raise
        except BaseException as error:
            status, value = "interrupted", error
        if run.is_over:
            raise asyncio.CancelledError
        if self.is_cancelled and self.task:
            self.task.uncancel()
        self.event, self.is_cancelled = None, False
        run.finish(event, status, value)

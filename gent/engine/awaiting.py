"""Making calls that are coroutines, one at a time, from code that is not one."""

import asyncio
import threading
from collections.abc import Awaitable
from typing import Any

_END_OF_SLEEP = "_set_result_unless_cancelled"  # What `asyncio.sleep` has its timer call.


class _Impatient(asyncio.SelectorEventLoop):
    """Where nothing can happen until an `asyncio.sleep` ends, its clock jumps to that moment."""

    _ready: Any
    _scheduled: Any
    _selector: Any
    _skipped = 0.0

    def time(self) -> float:
        return super().time() + self._skipped

    def _run_once(self) -> None:
        if self._scheduled and not self._ready and self._only_sleeps():
            self._skipped += max(0, self._scheduled[0].when() - self.time())
        super()._run_once()  # type: ignore[misc]

    def _only_sleeps(self) -> bool:
        """A timeout keeps real time, as does a sleep while a socket or a thread may be busy."""
        timers = [each for each in self._scheduled if not each.cancelled()]
        if any(getattr(each._callback, "__name__", "") != _END_OF_SLEEP for each in timers):
            return False
        return len(self._selector.get_map()) == 1 and threading.active_count() == 1


class Loop:
    """One task makes every call, since a lock may belong to the task that took it."""

    def __init__(self) -> None:
        self._runner = asyncio.Runner(loop_factory=_Impatient)
        self._task: asyncio.Task[None] | None = None
        self._calls: asyncio.Queue[tuple[Awaitable[Any], asyncio.Future[Any]]] = asyncio.Queue()
        self._is_busy = False  # It stays so if a guard stops a call.

    def wait_for(self, call: Awaitable[Any]) -> Any:
        loop = self._runner.get_loop()
        if self._task is None or self._task.done() or self._is_busy:
            self._calls = asyncio.Queue()
            self._task = loop.create_task(self._serve(self._calls))
        outcome, self._is_busy = loop.create_future(), True
        self._calls.put_nowait((call, outcome))
        result, error = loop.run_until_complete(outcome)
        self._is_busy = False
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        self._runner.close()

    @staticmethod
    async def _serve(calls: "asyncio.Queue[Any]") -> None:
        while True:
            call, outcome = await calls.get()
            try:
                outcome.set_result((await call, None))
            except BaseException as error:
                outcome.set_result((None, error))
                if not isinstance(error, Exception):
                    return

"""Making calls that are coroutines, one at a time, from code that is not one."""

import asyncio
from collections.abc import Awaitable
from typing import Any


class Loop:
    """One task makes every call, since a lock may belong to the task that took it."""

    def __init__(self) -> None:
        self._runner = asyncio.Runner()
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

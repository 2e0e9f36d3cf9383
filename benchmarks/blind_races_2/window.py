"""A flow-control window for the senders on one connection."""

import asyncio


class SendWindow:
    """Senders reserve credit and the peer grants more. A small request may pass a large one."""

    def __init__(self, credit: int) -> None:
        self._credit = credit
        self._waiters: list[tuple[int, asyncio.Future[None]]] = []

    @property
    def available(self) -> int:
        return self._credit

    def _wake_next(self) -> None:
        """Wake one sender that fits. It wakes the next, whatever becomes of it."""
        for size, future in self._waiters:
            if size <= self._credit and not future.done():
                future.set_result(None)
                return

    async def _wait(self, size: int) -> None:
        waiter = (size, asyncio.get_running_loop().create_future())
        self._waiters.append(waiter)
        try:
            await waiter[1]
        except asyncio.CancelledError:
            self._wake_next()
            raise
        finally:
            self._waiters.remove(waiter)

    async def reserve(self, size: int) -> None:
        """Take credit, and wait for it if there is too little."""
        while size > self._credit:
            await self._wait(size)
            if size > self._credit:
                self._wake_next()
        self._credit -= size
        self._wake_next()

    def try_reserve(self, size: int) -> bool:
        if size > self._credit:
            return False
        self._credit -= size
        return True

    def grant(self, size: int) -> None:
        self._credit += size
        self._wake_next()

import asyncio


class Budget:
    """A weighted semaphore (bytes in flight); whoever fits goes first."""

    def __init__(self, limit):
        self._limit = limit
        self._used = 0
        self._cond = asyncio.Condition()

    async def take(self, n):
        await asyncio.sleep(0)
        async with self._cond:
            while self._used + n > self._limit:
                await self._cond.wait()
            self._used += n

    async def give(self, n):
        async with self._cond:
            self._used -= n
            self._cond.notify_all()

    async def resize(self, limit):
        async with self._cond:
            self._limit = limit
            self._cond.notify_all()

    def used(self):
        return self._used

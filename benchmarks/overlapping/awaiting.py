"""Classes that are safe for tasks, and under cancellation."""

import asyncio
from collections import deque


class Limiter:
    """A semaphore that hands a permit straight to the first waiter."""

    def __init__(self, permits):
        self._permits, self._waiters = permits, deque()

    async def acquire(self):
        if self._permits:
            self._permits -= 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiters.append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.release()
            raise

    def release(self):
        while self._waiters:
            turn = self._waiters.popleft()
            if not turn.done():
                turn.set_result(None)
                return
        self._permits += 1


class Pipe:
    def __init__(self, capacity):
        self._limit, self._items, self._changed = capacity, deque(), asyncio.Event()

    async def _until(self, is_ready):
        while not is_ready():
            self._changed.clear()
            await self._changed.wait()
        self._changed.set()

    async def put(self, element):
        await self._until(lambda: len(self._items) < self._limit)
        self._items.append(element)

    async def get(self):
        await self._until(lambda: self._items)
        return self._items.popleft()


class Ledger:
    """Its total is kept where it takes a while to reach."""

    def __init__(self):
        self._total, self._lock = 0, asyncio.Lock()

    async def add(self, amount):
        async with self._lock:
            total = self._total
            await asyncio.sleep(0.1)
            self._total = total + amount

    async def total(self):
        return self._total

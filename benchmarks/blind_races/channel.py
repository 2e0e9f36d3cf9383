import asyncio
import collections


class Closed(Exception):
    pass


class Channel:
    def __init__(self, capacity):
        self._capacity = capacity
        self._items = collections.deque()
        self._senders = collections.deque()
        self._receivers = collections.deque()
        self._closed = False

    def _wake(self, waiters):
        while waiters:
            fut = waiters.popleft()
            if not fut.done():
                fut.set_result(None)
                return

    async def _wait(self, waiters):
        fut = asyncio.get_running_loop().create_future()
        waiters.append(fut)
        try:
            await fut
        except asyncio.CancelledError:
            if fut.done() and not fut.cancelled():
                self._wake(waiters)
            raise

    async def send(self, item):
        while len(self._items) >= self._capacity and not self._closed:
            await self._wait(self._senders)
        if self._closed:
            raise Closed
        self._items.append(item)
        self._wake(self._receivers)

    async def receive(self):
        while not self._items:
            if self._closed:
                raise Closed
            await self._wait(self._receivers)
        item = self._items.popleft()
        self._wake(self._senders)
        return item

    def close(self):
        self._closed = True
        for waiters in (self._senders, self._receivers):
            while waiters:
                self._wake(waiters)

    def __len__(self):
        return len(self._items)

"""Collects events from asyncio tasks, and uploads them in batches."""

import asyncio


class MemoryTransport:
    def __init__(self):
        self.batches = []

    async def send(self, batch):
        body = list(batch)
        await asyncio.sleep(0.01)
        self.batches.append(body)


class Batcher:
    def __init__(self, batch_size, transport=None):
        self._size = batch_size
        self._transport = transport or MemoryTransport()
        self._lock = asyncio.Lock()
        self._pending = []

    async def _upload(self, batch):
        await self._transport.send(batch)
        self._pending = []
        return len(batch)

    async def add(self, event):
        async with self._lock:
            if len(self._pending) + 1 < self._size:
                self._pending.append(event)
            else:
                await self._upload([*self._pending, event])

    async def flush(self):
        async with self._lock:
            if not self._pending:
                return 0
            return await self._upload(self._pending)

    async def retract(self, event):
        async with self._lock:
            if event not in self._pending:
                return False
            self._pending.remove(event)
            return True

    def backlog(self):
        return len(self._pending)

    def uploaded(self):
        return [list(batch) for batch in self._transport.batches]

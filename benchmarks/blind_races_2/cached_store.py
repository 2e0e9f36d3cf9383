"""A read-through cache in front of a slow store of counters."""

import asyncio


class Backend:
    """Stands for a database. A request and its answer each take a turn of the loop."""

    def __init__(self) -> None:
        self._rows: dict[str, int] = {}

    async def read(self, key: str) -> int:
        await asyncio.sleep(0)
        value = self._rows.get(key, 0)
        await asyncio.sleep(0)
        return value

    async def write(self, key: str, value: int) -> None:
        await asyncio.sleep(0)
        self._rows[key] = value
        await asyncio.sleep(0)


class CachedStore:
    """Writers take turns. Readers never wait for them, and never see a stale value."""

    def __init__(self, backend: Backend | None = None) -> None:
        self._backend = backend or Backend()
        self._cache: dict[str, int] = {}
        self._writer = asyncio.Lock()
        self._writes = 0

    async def _store(self, key: str, value: int) -> None:
        self._cache.pop(key, None)
        try:
            await self._backend.write(key, value)
        finally:
            self._writes += 1

    async def get(self, key: str) -> int:
        if key in self._cache:
            return self._cache[key]
        seen = self._writes
        value = await self._backend.read(key)
        if self._writes == seen and not self._writer.locked():
            self._cache[key] = value
        return value

    async def put(self, key: str, value: int) -> None:
        async with self._writer:
            await self._store(key, value)

    async def add(self, key: str, amount: int) -> int:
        """Add to a counter, and give its new value."""
        async with self._writer:
            value = await self._backend.read(key) + amount
            await self._store(key, value)
            return value

    def evict(self, key: str) -> None:
        """Free the memory that a key takes in the cache."""
        self._cache.pop(key, None)

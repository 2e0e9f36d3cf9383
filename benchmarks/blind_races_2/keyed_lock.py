"""One asyncio lock for each key, kept only while a task holds it or waits for it."""

import asyncio
from collections.abc import Hashable
from dataclasses import dataclass, field


@dataclass
class _Entry:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    users: int = 0


class KeyedLock:
    """Lets one task at a time work on each key, such as a user or a file."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}

    def _leave(self, key: Hashable, entry: _Entry) -> None:
        entry.users -= 1
        if entry.users == 0:
            del self._entries[key]

    async def acquire(self, key: Hashable) -> None:
        entry = self._entries.get(key)
        if entry is None:
            entry = self._entries[key] = _Entry()
        entry.users += 1
        try:
            await entry.lock.acquire()
        except BaseException:
            self._leave(key, entry)
            raise

    def release(self, key: Hashable) -> None:
        entry = self._entries.get(key)
        if entry is None:
            raise RuntimeError(f"{key!r} is not locked")
        entry.lock.release()
        self._leave(key, entry)

    def locked(self, key: Hashable) -> bool:
        entry = self._entries.get(key)
        return entry is not None and entry.lock.locked()

    def __len__(self) -> int:
        """How many keys are in use."""
        return len(self._entries)

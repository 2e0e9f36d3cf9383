"""A bounded cache whose entries expire."""

from __future__ import annotations

import heapq
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, MutableMapping
from typing import Any, NamedTuple

SLACK = 32


class _Entry(NamedTuple):
    value: Any
    due: float
    stamp: int


class TTLCache(MutableMapping[Hashable, Any]):
    """An entry is gone at the instant when it is due. A full cache drops its oldest write.

    Deadlines are in a heap. A record there is stale once its key has another stamp, and stale
    records are swept out when they far outnumber the entries.
    """

    def __init__(
        self, maxsize: int, ttl: float, timer: Callable[[], float] = time.monotonic
    ) -> None:
        if maxsize <= 0 or ttl <= 0:
            raise ValueError("maxsize and ttl must be positive")
        self.maxsize = maxsize
        self.ttl = ttl
        self._timer = timer
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._deadlines: list[tuple[float, int, Hashable]] = []
        self._stamp = 0

    @property
    def currsize(self) -> int:
        return len(self)

    def __len__(self) -> int:
        self.expire()
        return len(self._entries)

    def __iter__(self) -> Iterator[Hashable]:
        self.expire()
        return iter(list(self._entries))

    def __getitem__(self, key: Hashable) -> Any:
        entry = self._live(key)
        if entry is None:
            raise KeyError(key)
        return entry.value

    def __setitem__(self, key: Hashable, value: Any) -> None:
        self.set(key, value)

    def __delitem__(self, key: Hashable) -> None:
        if self._live(key) is None:
            raise KeyError(key)
        del self._entries[key]

    def set(self, key: Hashable, value: Any, ttl: float | None = None) -> None:
        """Store a value for `ttl` seconds, or for the cache's usual lifetime."""
        if key not in self._entries and len(self._entries) >= self.maxsize:
            self._make_room()
        self._store(key, value, ttl)
        self._entries.move_to_end(key)

    def touch(self, key: Hashable, ttl: float | None = None) -> bool:
        """Give a live entry a new lifetime, from now. Tell whether there was one."""
        entry = self._live(key)
        if entry is None:
            return False
        self._store(key, entry.value, ttl)
        return True

    def expire(self) -> None:
        """Drop every entry that is due."""
        now = self._timer()
        while self._deadlines and self._deadlines[0][0] <= now:
            _, stamp, key = heapq.heappop(self._deadlines)
            entry = self._entries.get(key)
            if entry is not None and entry.stamp == stamp:
                del self._entries[key]

    def clear(self) -> None:
        self._entries.clear()
        self._deadlines.clear()
        self._stamp = 0

    def _live(self, key: Hashable) -> _Entry | None:
        entry = self._entries.get(key)
        return entry if entry is not None and self._timer() < entry.due else None

    def _make_room(self) -> None:
        self.expire()
        if len(self._entries) >= self.maxsize:
            self._entries.popitem(last=False)

    def _store(self, key: Hashable, value: Any, ttl: float | None) -> None:
        due = self._timer() + (self.ttl if ttl is None else ttl)
        self._stamp += 1
        self._entries[key] = _Entry(value, due, self._stamp)
        heapq.heappush(self._deadlines, (due, self._stamp, key))
        if len(self._deadlines) > 2 * len(self._entries) + SLACK:
            self._sweep()

    def _sweep(self) -> None:
        self._deadlines = [(e.due, e.stamp, key) for key, e in self._entries.items()]
        heapq.heapify(self._deadlines)

"""A mapping of bounded size that evicts the least recently used key."""

from collections.abc import ItemsView, Iterator, MutableMapping, ValuesView
from typing import Any


class _Entry:
    def __init__(self, key: Any = None, value: Any = None) -> None:
        self.key = key
        self.value = value
        self.older = self.newer = self


class LruCache(MutableMapping):
    """Reading or writing a key makes it the most recent. `in`, `==` and iteration do not."""

    def __init__(self, maxsize: int) -> None:
        if maxsize < 0:
            raise ValueError
        self._maxsize = maxsize
        self._entries: dict[Any, _Entry] = {}
        # The entries form a ring, in which the least recent one follows this sentinel.
        self._root = _Entry()

    @property
    def maxsize(self) -> int:
        return self._maxsize

    def __getitem__(self, key: Any) -> Any:
        entry = self._entries[key]
        self._unlink(entry)
        self._link(entry)
        return entry.value

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._maxsize == 0:
            raise ValueError
        if key in self._entries:
            entry = self._entries[key]
            entry.value = value
            self._unlink(entry)
        else:
            if len(self._entries) == self._maxsize:
                self.popitem()
            entry = self._entries[key] = _Entry(key, value)
        self._link(entry)

    def __delitem__(self, key: Any) -> None:
        self._unlink(self._entries.pop(key))

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[Any]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __copy__(self) -> "LruCache":
        clone = LruCache(self._maxsize)
        entry = self._root.newer
        while entry is not self._root:
            clone[entry.key] = entry.value
            entry = entry.newer
        return clone

    def popitem(self) -> tuple[Any, Any]:
        if not self._entries:
            raise KeyError
        entry = self._root.newer
        del self[entry.key]
        return entry.key, entry.value

    # The inherited views would read each key, and so make it recent.
    def items(self) -> ItemsView[Any, Any]:
        return self._snapshot().items()

    def values(self) -> ValuesView[Any]:
        return self._snapshot().values()

    def _snapshot(self) -> dict[Any, Any]:
        return {key: entry.value for key, entry in self._entries.items()}

    def _link(self, entry: _Entry) -> None:
        entry.older = self._root.older
        entry.newer = self._root
        entry.older.newer = entry
        self._root.older = entry

    def _unlink(self, entry: _Entry) -> None:
        entry.older.newer = entry.newer
        entry.newer.older = entry.older

"""A hash table with linear probing and tombstones."""

from collections.abc import Iterator, MutableMapping
from typing import Any

MIN_SLOTS = 8
TOMBSTONE = object()


class ProbingMap(MutableMapping):
    """A slot holds None, a tombstone or a (key, value) pair. Some slot always holds None."""

    def __init__(self, items: Any = ()) -> None:
        self._reset(MIN_SLOTS)
        self.update(items)

    def __getitem__(self, key: Any) -> Any:
        return self._slots[self._locate(key)][1]

    def __setitem__(self, key: Any, value: Any) -> None:
        index, found = self._probe(key)
        if found:
            self._slots[index] = (self._slots[index][0], value)
            return
        if self._slots[index] is None:
            self._used += 1
        self._slots[index] = (key, value)
        self._size += 1
        if 3 * self._used > 2 * len(self._slots):
            self._rebuild()

    def __delitem__(self, key: Any) -> None:
        self._slots[self._locate(key)] = TOMBSTONE
        self._size -= 1

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self._pairs())

    def __len__(self) -> int:
        return self._size

    def __copy__(self) -> "ProbingMap":
        return ProbingMap(self._pairs())

    def _probe(self, key: Any) -> tuple[int, bool]:
        """Return the key's slot, or the one that it should take, and whether it is there."""
        index = hash(key) % len(self._slots)
        vacant = None
        while (slot := self._slots[index]) is not None:
            if slot is TOMBSTONE:
                if vacant is None:
                    vacant = index
            elif slot[0] == key:
                return index, True
            index = (index + 1) % len(self._slots)
        return (index if vacant is None else vacant), False

    def _locate(self, key: Any) -> int:
        index, found = self._probe(key)
        if not found:
            raise KeyError
        return index

    def _pairs(self) -> list[tuple[Any, Any]]:
        return [slot for slot in self._slots if slot is not None and slot is not TOMBSTONE]

    def _reset(self, count: int) -> None:
        self._slots: list[Any] = [None] * count
        self._size = 0
        self._used = 0

    def _rebuild(self) -> None:
        pairs = self._pairs()
        count = MIN_SLOTS
        while count < 2 * len(pairs):
            count *= 2
        self._reset(count)
        for key, value in pairs:
            self[key] = value

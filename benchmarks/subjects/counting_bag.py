"""A multiset that keeps a count for each distinct item."""

from collections.abc import Iterator
from typing import Any


class CountingBag:
    def __init__(self) -> None:
        self._counts: dict[Any, int] = {}
        self._size = 0

    def add(self, item: Any) -> None:
        self._counts[item] = self.count(item) + 1
        self._size += 1

    def remove(self, item: Any) -> None:
        left = self._counts[item] - 1
        if left == 0:
            del self._counts[item]
        else:
            self._counts[item] = left
        self._size -= 1

    def discard(self, item: Any) -> None:
        if item in self:
            self.remove(item)

    def count(self, item: Any) -> int:
        return self._counts.get(item, 0)

    def clear(self) -> None:
        self._counts.clear()
        self._size = 0

    def __contains__(self, item: object) -> bool:
        return item in self._counts

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        for item, count in self._counts.items():
            for _ in range(count):
                yield item

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CountingBag):
            return NotImplemented
        return self._counts == other._counts

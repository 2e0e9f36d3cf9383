"""A hash set with a chain of items in each bucket."""

from collections.abc import Iterable, Iterator, MutableSet
from typing import Any

MIN_BUCKETS = 8


class ChainedSet(MutableSet):
    def __init__(self, items: Iterable[Any] = ()) -> None:
        self._buckets: list[list[Any]] = [[] for _ in range(MIN_BUCKETS)]
        self._size = 0
        for item in items:
            self.add(item)

    def add(self, item: Any) -> None:
        bucket = self._bucket(item)
        if item in bucket:
            return
        bucket.append(item)
        self._size += 1
        if self._size > len(self._buckets):
            self._resize(2 * len(self._buckets))

    def discard(self, item: Any) -> None:
        bucket = self._bucket(item)
        if item not in bucket:
            return
        bucket.remove(item)
        self._size -= 1
        if len(self._buckets) > MIN_BUCKETS and self._size < len(self._buckets) // 4:
            self._resize(len(self._buckets) // 2)

    def __contains__(self, item: Any) -> bool:
        return item in self._bucket(item)

    def __iter__(self) -> Iterator[Any]:
        for bucket in self._buckets:
            yield from bucket

    def __len__(self) -> int:
        return self._size

    def __copy__(self) -> "ChainedSet":
        clone = ChainedSet()
        clone._buckets = [list(bucket) for bucket in self._buckets]
        clone._size = self._size
        return clone

    def _bucket(self, item: Any) -> list[Any]:
        return self._buckets[hash(item) % len(self._buckets)]

    def _resize(self, count: int) -> None:
        items = list(self)
        self._buckets = [[] for _ in range(count)]
        for item in items:
            self._bucket(item).append(item)

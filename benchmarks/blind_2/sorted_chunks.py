"""A sorted list that is stored as a list of short sorted chunks."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from typing import Any

LOAD = 12


class SortedChunks:
    """Ascending values, with repeats. A chunk splits at twice LOAD and merges below half."""

    def __init__(self, values: Iterable[Any] = ()) -> None:
        self._chunks: list[list[Any]] = []
        self._maxes: list[Any] = []
        self._offsets: list[int] | None = None
        self._size = 0
        self.update(values)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self._chunks)

    def __reversed__(self) -> Iterator[Any]:
        return chain.from_iterable(map(reversed, reversed(self._chunks)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SortedChunks):
            return NotImplemented
        return self._size == other._size and list(self) == list(other)

    def __contains__(self, value: Any) -> bool:
        return self._find(value) is not None

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        at, place = self._locate(index)
        return self._chunks[at][place]

    def __delitem__(self, index: int | slice) -> None:
        if isinstance(index, slice):
            for each in sorted(range(*index.indices(self._size)), reverse=True):
                self._delete(*self._locate(each))
        else:
            self._delete(*self._locate(index))

    def add(self, value: Any) -> None:
        if not self._chunks:
            self._chunks.append([value])
            self._maxes.append(value)
        else:
            at = min(bisect_right(self._maxes, value), len(self._chunks) - 1)
            insort(self._chunks[at], value)
            self._maxes[at] = self._chunks[at][-1]
            self._split(at)
        self._size += 1
        self._offsets = None

    def update(self, values: Iterable[Any]) -> None:
        """Add many values. A large batch is cheaper to sort in than to insert."""
        batch = list(values)
        if len(batch) * 4 < self._size:
            for value in batch:
                self.add(value)
            return
        merged = sorted(chain(self, batch))
        self._chunks = [merged[i : i + LOAD] for i in range(0, len(merged), LOAD)]
        self._maxes = [chunk[-1] for chunk in self._chunks]
        self._size, self._offsets = len(merged), None

    def discard(self, value: Any) -> None:
        found = self._find(value)
        if found is not None:
            self._delete(*found)

    def remove(self, value: Any) -> None:
        found = self._find(value)
        if found is None:
            raise ValueError(f"{value!r} is not in the list")
        self._delete(*found)

    def pop(self, index: int = -1) -> Any:
        return self._delete(*self._locate(index))

    def clear(self) -> None:
        self._chunks, self._maxes = [], []
        self._size, self._offsets = 0, None

    def copy(self) -> SortedChunks:
        twin = SortedChunks()
        twin._chunks = [chunk[:] for chunk in self._chunks]
        twin._maxes = self._maxes[:]
        twin._size = self._size
        return twin

    def bisect_left(self, value: Any) -> int:
        at = bisect_left(self._maxes, value)
        if at == len(self._chunks):
            return self._size
        return self._starts()[at] + bisect_left(self._chunks[at], value)

    def bisect_right(self, value: Any) -> int:
        at = bisect_right(self._maxes, value)
        if at == len(self._chunks):
            return self._size
        return self._starts()[at] + bisect_right(self._chunks[at], value)

    def count(self, value: Any) -> int:
        return self.bisect_right(value) - self.bisect_left(value)

    def index(self, value: Any) -> int:
        if value not in self:
            raise ValueError(f"{value!r} is not in the list")
        return self.bisect_left(value)

    def _starts(self) -> list[int]:
        """The index of each chunk's first value, cached until the next change."""
        if self._offsets is None:
            self._offsets = [0, *accumulate(map(len, self._chunks[:-1]))]
        return self._offsets

    def _locate(self, index: int) -> tuple[int, int]:
        if not -self._size <= index < self._size:
            raise IndexError("list index out of range")
        index %= self._size
        starts = self._starts()
        at = bisect_right(starts, index) - 1
        return at, index - starts[at]

    def _find(self, value: Any) -> tuple[int, int] | None:
        at = bisect_left(self._maxes, value)
        if at == len(self._chunks):
            return None
        place = bisect_left(self._chunks[at], value)
        return (at, place) if self._chunks[at][place] == value else None

    def _split(self, at: int) -> None:
        chunk = self._chunks[at]
        if len(chunk) > 2 * LOAD:
            self._chunks[at : at + 1] = [chunk[:LOAD], chunk[LOAD:]]
            self._maxes.insert(at, chunk[LOAD - 1])

    def _delete(self, at: int, place: int) -> Any:
        chunk = self._chunks[at]
        value = chunk.pop(place)
        self._size -= 1
        self._offsets = None
        if len(chunk) < LOAD // 2 and len(self._chunks) > 1:
            left = max(at - 1, 0)
            self._chunks[left].extend(self._chunks.pop(left + 1))
            del self._maxes[left + 1]
            self._maxes[left] = self._chunks[left][-1]
            self._split(left)
        elif chunk:
            self._maxes[at] = chunk[-1]
        else:
            self.clear()
        return value

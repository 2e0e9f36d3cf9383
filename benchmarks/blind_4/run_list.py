"""A list that stores each run of equal items once."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, MutableSequence
from itertools import repeat
from typing import Any, TypeVar

T = TypeVar("T")


class RunList(MutableSequence[T]):
    """A run-length encoded list. The offsets of the runs are worked out on demand."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._values: list[T] = []
        self._counts: list[int] = []
        self._ends: list[int] = []  # Where each run ends, for a prefix of the runs.
        self._size = 0
        self.extend(items)

    def _position(self, index: int) -> int:
        if not -self._size <= index < self._size:
            raise IndexError("RunList index out of range")
        return index % self._size

    def _locate(self, index: int) -> tuple[int, int]:
        """Give the run that holds an index, and the offset in that run."""
        ends = self._ends
        while not ends or ends[-1] <= index:
            ends.append((ends[-1] if ends else 0) + self._counts[len(ends)])
        run = bisect_right(ends, index)
        return run, index - (ends[run - 1] if run else 0)

    def _split(self, index: int) -> int:
        """Make a run start at an index, and give its number."""
        if index == self._size:
            return len(self._values)
        run, offset = self._locate(index)
        if offset == 0:
            return run
        self._values.insert(run, self._values[run])
        self._counts[run : run + 1] = [offset, self._counts[run] - offset]
        del self._ends[run:]
        return run + 1

    def _join(self, run: int) -> None:
        """Fold a run into the one before it, if their items are equal."""
        if 0 < run < len(self._values) and self._values[run - 1] == self._values[run]:
            extra = self._counts.pop(run)
            self._counts[run - 1] += extra
            del self._values[run]
            del self._ends[run - 1 :]

    def _splice(self, start: int, stop: int, items: Iterable[T]) -> None:
        new = RunList(items)
        first = self._split(start)
        last = self._split(stop)
        self._values[first:last] = new._values
        self._counts[first:last] = new._counts
        del self._ends[first:]
        self._size += new._size - (stop - start)
        self._join(first + len(new._values))
        self._join(first)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        for value, count in zip(self._values, self._counts, strict=True):
            yield from repeat(value, count)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return RunList(self[i] for i in range(*index.indices(self._size)))
        return self._values[self._locate(self._position(index))[0]]

    def __setitem__(self, index: Any, value: Any) -> None:
        if not isinstance(index, slice):
            at = self._position(index)
            self._splice(at, at + 1, [value])
            return
        start, stop, step = index.indices(self._size)
        if step == 1:
            self._splice(start, max(start, stop), value)
            return
        places, items = range(start, stop, step), list(value)
        if len(places) != len(items):
            raise ValueError("an extended slice needs as many items as it has places")
        for at, item in zip(places, items, strict=True):
            self._splice(at, at + 1, [item])

    def __delitem__(self, index: Any) -> None:
        if isinstance(index, slice):
            places = sorted(range(*index.indices(self._size)), reverse=True)
        else:
            places = [self._position(index)]
        for at in places:
            self._splice(at, at + 1, ())

    def insert(self, index: int, value: T) -> None:
        at = min(index, self._size) if index >= 0 else max(0, index + self._size)
        self._splice(at, at, [value])

    def _push(self, value: T) -> None:
        if self._values and self._values[-1] == value:
            self._counts[-1] += 1
            del self._ends[len(self._counts) - 1 :]
        else:
            self._values.append(value)
            self._counts.append(1)

    def append(self, value: T) -> None:
        self._push(value)
        self._size += 1

    def extend(self, values: Iterable[T]) -> None:
        if values is self:
            values = list(values)
        for value in values:
            self.append(value)

    def count(self, value: Any) -> int:
        return sum(n for v, n in zip(self._values, self._counts, strict=True) if v == value)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        low, high, _ = slice(start, stop).indices(self._size)
        begin = 0
        for item, count in zip(self._values, self._counts, strict=True):
            found = max(begin, low)
            if found < min(begin + count, high) and item == value:
                return found
            begin += count
        raise ValueError(f"{value!r} is not in the list")

    def reverse(self) -> None:
        self._values.reverse()
        self._counts.reverse()
        self._ends = []

    def clear(self) -> None:
        self._values, self._counts, self._ends, self._size = [], [], [], 0

    def copy(self) -> RunList[T]:
        other: RunList[T] = RunList()
        other._values = self._values.copy()
        other._counts = self._counts.copy()
        other._ends = self._ends.copy()
        other._size = self._size
        return other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RunList):
            return NotImplemented
        return self._counts == other._counts and self._values == other._values

    def __repr__(self) -> str:
        return f"RunList({list(self)!r})"

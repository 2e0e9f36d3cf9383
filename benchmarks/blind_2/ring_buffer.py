"""A bounded double-ended queue on a circular array that grows and shrinks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

T = TypeVar("T")

MIN_SLOTS = 8
_FREE: Any = object()


class RingBuffer(Generic[T]):
    """Holds up to `maxlen` items, and drops from the far end when full.

    The array's length is a power of two, and follows the number of items rather than `maxlen`.
    """

    def __init__(self, maxlen: int) -> None:
        if maxlen < 0:
            raise ValueError("maxlen must not be negative")
        self._maxlen = maxlen
        self._slots: list[T] = [_FREE] * MIN_SLOTS
        self._head = 0
        self._size = 0

    @property
    def maxlen(self) -> int:
        return self._maxlen

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        for index in range(self._size):
            yield self._slots[self._slot(index)]

    def __contains__(self, item: object) -> bool:
        return item in self._slots

    def __getitem__(self, index: int) -> T:
        return self._slots[self._slot(self._checked(index))]

    def __setitem__(self, index: int, item: T) -> None:
        self._slots[self._slot(self._checked(index))] = item

    def __delitem__(self, index: int) -> None:
        """Close the gap from whichever end is nearer."""
        index = self._checked(index)
        if index < self._size // 2:
            for place in range(index, 0, -1):
                self[place] = self[place - 1]
            self.popleft()
        else:
            for place in range(index, self._size - 1):
                self[place] = self[place + 1]
            self.pop()

    def append(self, item: T) -> None:
        if self._maxlen == 0:
            return
        if self._size == self._maxlen:
            self.popleft()
        self._reserve()
        self._slots[self._slot(self._size)] = item
        self._size += 1

    def appendleft(self, item: T) -> None:
        if self._maxlen == 0:
            return
        if self._size == self._maxlen:
            self.pop()
        self._reserve()
        self._head = self._slot(-1)
        self._slots[self._head] = item
        self._size += 1

    def extend(self, items: Iterable[T]) -> None:
        for item in list(items) if items is self else items:
            self.append(item)

    def extendleft(self, items: Iterable[T]) -> None:
        if items is self:
            items = list(items)
        for item in items:
            self.appendleft(item)

    def insert(self, index: int, item: T) -> None:
        if self._size == self._maxlen:
            raise IndexError("the buffer is full")
        index = max(index + self._size, 0) if index < 0 else min(index, self._size)
        self.append(item)
        for place in range(self._size - 1, index, -1):
            self[place] = self[place - 1]
        self[index] = item

    def pop(self) -> T:
        item = self[-1]
        self[-1] = _FREE
        self._size -= 1
        self._trim()
        return item

    def popleft(self) -> T:
        item = self[0]
        self[0] = _FREE
        self._head = self._slot(1)
        self._size -= 1
        self._trim()
        return item

    def remove(self, item: T) -> None:
        del self[self.index(item)]

    def index(self, item: T) -> int:
        for index, held in enumerate(self):
            if held == item:
                return index
        raise ValueError(f"{item!r} is not in the buffer")

    def count(self, item: T) -> int:
        return self._slots.count(item)

    def rotate(self, steps: int) -> None:
        """Move the last `steps` items to the front."""
        if self._size < 2:
            return
        steps %= self._size
        if self._size == len(self._slots):
            self._head = self._slot(-steps)
            return
        for _ in range(steps):
            self.appendleft(self.pop())

    def clear(self) -> None:
        self._slots = [_FREE] * MIN_SLOTS
        self._head = self._size = 0

    def _slot(self, index: int) -> int:
        return (self._head + index) & (len(self._slots) - 1)

    def _checked(self, index: int) -> int:
        if not -self._size <= index < self._size:
            raise IndexError("buffer index out of range")
        return index % self._size

    def _reserve(self) -> None:
        if self._size == len(self._slots):
            self._resize(2 * len(self._slots))

    def _trim(self) -> None:
        if len(self._slots) > MIN_SLOTS and self._size <= len(self._slots) // 4:
            self._resize(len(self._slots) // 2)

    def _resize(self, length: int) -> None:
        items = list(self)
        self._slots = items + [_FREE] * (length - len(items))
        self._head = 0

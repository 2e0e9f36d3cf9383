"""A double-ended queue in a circular array that doubles when full."""

from collections.abc import Iterable, Iterator
from typing import Any

MIN_SLOTS = 8


class GrowingDeque:
    def __init__(self, items: Iterable[Any] = ()) -> None:
        self.clear()
        self.extend(items)

    def append(self, item: Any) -> None:
        self._make_room()
        self._slots[self._slot(self._size)] = item
        self._size += 1

    def appendleft(self, item: Any) -> None:
        self._make_room()
        self._head = self._slot(-1)
        self._slots[self._head] = item
        self._size += 1

    def pop(self) -> Any:
        item = self[-1]
        self[-1] = None
        self._size -= 1
        return item

    def popleft(self) -> Any:
        item = self[0]
        self[0] = None
        self._head = self._slot(1)
        self._size -= 1
        return item

    def extend(self, items: Iterable[Any]) -> None:
        # The argument may be this deque.
        for item in list(items):
            self.append(item)

    def extendleft(self, items: Iterable[Any]) -> None:
        for item in list(items):
            self.appendleft(item)

    def rotate(self, steps: int = 1) -> None:
        if self._size > 1:
            for _ in range(steps % self._size):
                self.appendleft(self.pop())

    def clear(self) -> None:
        self._slots: list[Any] = [None] * MIN_SLOTS
        self._head = 0
        self._size = 0

    def reverse(self) -> None:
        for left in range(self._size // 2):
            right = self._size - 1 - left
            self[left], self[right] = self[right], self[left]

    def count(self, item: Any) -> int:
        return sum(1 for held in self if held == item)

    def remove(self, item: Any) -> None:
        for index in range(list(self).index(item), self._size - 1):
            self[index] = self[index + 1]
        self.pop()

    def __getitem__(self, index: int) -> Any:
        return self._slots[self._existing(index)]

    def __setitem__(self, index: int, item: Any) -> None:
        self._slots[self._existing(index)] = item

    def __contains__(self, item: object) -> bool:
        return any(held == item for held in self)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        for offset in range(self._size):
            yield self._slots[self._slot(offset)]

    def __reversed__(self) -> Iterator[Any]:
        for offset in range(self._size - 1, -1, -1):
            yield self._slots[self._slot(offset)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GrowingDeque):
            return NotImplemented
        return list(self) == list(other)

    def __copy__(self) -> "GrowingDeque":
        return GrowingDeque(self)

    def _slot(self, offset: int) -> int:
        return (self._head + offset) % len(self._slots)

    def _existing(self, index: int) -> int:
        if index < 0:
            index += self._size
        if not 0 <= index < self._size:
            raise IndexError
        return self._slot(index)

    def _make_room(self) -> None:
        if self._size == len(self._slots):
            self._slots = list(self) + [None] * self._size
            self._head = 0

"""A queue of fixed capacity in a circular array."""

from typing import Any


class RingBuffer:
    """Two buffers are equal when they have the same capacity and the same items."""

    def __init__(self, capacity: int) -> None:
        if capacity < 1:
            raise ValueError
        self._slots: list[Any] = [None] * capacity
        self._head = 0
        self._size = 0

    @property
    def capacity(self) -> int:
        return len(self._slots)

    def enqueue(self, item: Any) -> None:
        if self.is_full():
            raise OverflowError
        self._slots[self._slot(self._size)] = item
        self._size += 1

    def dequeue(self) -> Any:
        item = self.front()
        self._slots[self._head] = None
        self._head = self._slot(1)
        self._size -= 1
        return item

    def front(self) -> Any:
        if self.is_empty():
            raise IndexError
        return self._slots[self._head]

    def is_empty(self) -> bool:
        return self._size == 0

    def is_full(self) -> bool:
        return self._size == self.capacity

    def __len__(self) -> int:
        return self._size

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RingBuffer):
            return NotImplemented
        return self.capacity == other.capacity and self._items() == other._items()

    def _slot(self, offset: int) -> int:
        return (self._head + offset) % self.capacity

    def _items(self) -> list[Any]:
        return [self._slots[self._slot(offset)] for offset in range(self._size)]

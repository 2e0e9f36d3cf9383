"""A stack in an array that doubles when full and halves when three quarters empty."""

from typing import Any

MIN_SLOTS = 4


class ArrayStack:
    def __init__(self) -> None:
        self._slots: list[Any] = [None] * MIN_SLOTS
        self._size = 0

    def push(self, item: Any) -> None:
        if self._size == len(self._slots):
            self._resize(2 * self._size)
        self._slots[self._size] = item
        self._size += 1

    def pop(self) -> Any:
        item = self.peek()
        self._size -= 1
        self._slots[self._size] = None
        if len(self._slots) > MIN_SLOTS and self._size <= len(self._slots) // 4:
            self._resize(len(self._slots) // 2)
        return item

    def peek(self) -> Any:
        if self.is_empty():
            raise IndexError
        return self._slots[self._size - 1]

    def is_empty(self) -> bool:
        return self._size == 0

    def __len__(self) -> int:
        return self._size

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ArrayStack):
            return NotImplemented
        return self._slots[: self._size] == other._slots[: other._size]

    def _resize(self, count: int) -> None:
        slots: list[Any] = [None] * count
        for index in range(self._size):
            slots[index] = self._slots[index]
        self._slots = slots

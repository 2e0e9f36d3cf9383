"""A set in a sorted array, with just the operations of GenT's SortedSet example."""

from typing import Any


class SortedArraySet:
    def __init__(self) -> None:
        self._items: list[Any] = []

    def insert(self, item: Any) -> None:
        if item not in self:
            self._items.insert(self._position(item), item)

    def is_empty(self) -> bool:
        return not self._items

    def largest(self) -> Any:
        if self.is_empty():
            raise ValueError
        return self._items[-1]

    def __contains__(self, item: Any) -> bool:
        position = self._position(item)
        return position < len(self._items) and self._items[position] == item

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SortedArraySet):
            return NotImplemented
        return self._items == other._items

    def _position(self, item: Any) -> int:
        """Count the items that are less than this one."""
        low, high = 0, len(self._items)
        while low < high:
            middle = (low + high) // 2
            if self._items[middle] >= item:
                high = middle
            else:
                low = middle + 1
        return low

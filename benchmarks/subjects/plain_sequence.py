"""A work-alike of `list` that inherits no method."""

import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self


class PlainSequence:
    def __init__(self, items: Iterable[Any] = (), /) -> None:
        self._items = list(items)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return PlainSequence(self._items[index])
        return self._items[index]

    def __setitem__(self, index: int | slice, value: Any) -> None:
        self._items[index] = value

    def __delitem__(self, index: int | slice) -> None:
        del self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        position = 0
        while position < len(self):
            yield self._items[position]
            position += 1

    def __reversed__(self) -> Iterator[Any]:
        for position in range(len(self) - 1, -1, -1):
            yield self._items[position]

    def __contains__(self, item: object) -> bool:
        return any(_same(held, item) for held in self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PlainSequence | list):
            return NotImplemented
        return len(self) == len(other) and all(map(_same, self, other))

    def __add__(self, other: object) -> "PlainSequence":
        if not isinstance(other, PlainSequence | list):
            return NotImplemented
        return PlainSequence([*self, *other])

    def __iadd__(self, items: Iterable[Any]) -> Self:
        self.extend(items)
        return self

    def __mul__(self, times: int) -> "PlainSequence":
        return PlainSequence(self._items * times)

    def __rmul__(self, times: int) -> "PlainSequence":
        return self * times

    def __imul__(self, times: int) -> Self:
        self._items *= times
        return self

    def __copy__(self) -> "PlainSequence":
        return self.copy()

    def append(self, item: Any) -> None:
        self.insert(len(self), item)

    def extend(self, items: Iterable[Any]) -> None:
        for item in self.copy() if items is self else items:
            self.append(item)

    def insert(self, index: int, item: Any) -> None:
        self._items[index:index] = [item]

    def pop(self, index: int = -1) -> Any:
        item = self._items[operator.index(index)]
        del self[index]
        return item

    def remove(self, item: Any) -> None:
        del self[self.index(item)]

    def clear(self) -> None:
        self._items = []

    def index(self, item: Any, start: int = 0, stop: int = sys.maxsize) -> int:
        position, stop, _ = slice(start, stop).indices(len(self))
        # A comparison may shorten the sequence.
        while position < min(stop, len(self)):
            if _same(self._items[position], item):
                return position
            position += 1
        raise ValueError

    def count(self, item: Any) -> int:
        return sum(1 for held in self if _same(held, item))

    def reverse(self) -> None:
        for left in range(len(self) // 2):
            right = len(self) - 1 - left
            self[left], self[right] = self[right], self[left]

    def sort(self, *, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
        self._items.sort(key=key, reverse=reverse)

    def copy(self) -> "PlainSequence":
        return PlainSequence(self)


def _same(held: Any, item: Any) -> bool:
    return held is item or held == item

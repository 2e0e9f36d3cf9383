"""Union-find by size, with path compression."""

from typing import Any


class DisjointSets:
    def __init__(self) -> None:
        self._numbers: dict[Any, int] = {}
        self._items: list[Any] = []
        self._parents: list[int] = []
        self._sizes: list[int] = []
        self._set_count = 0

    def add(self, item: Any) -> None:
        """Put a new item in a set of its own. A known item stays where it is."""
        if item in self._numbers:
            return
        number = len(self._items)
        self._numbers[item] = number
        self._items.append(item)
        self._parents.append(number)
        self._sizes.append(1)
        self._set_count += 1

    def union(self, first: Any, second: Any) -> None:
        large, small = self._root(first), self._root(second)
        if large == small:
            return
        if self._sizes[large] < self._sizes[small]:
            large, small = small, large
        self._parents[small] = large
        self._sizes[large] += self._sizes[small]
        self._set_count -= 1

    def find(self, item: Any) -> Any:
        return self._items[self._root(item)]

    def connected(self, first: Any, second: Any) -> bool:
        return self._root(first) == self._root(second)

    def set_count(self) -> int:
        return self._set_count

    def __contains__(self, item: object) -> bool:
        return item in self._numbers

    def __len__(self) -> int:
        return len(self._items)

    def _root(self, item: Any) -> int:
        root = number = self._numbers[item]
        while self._parents[root] != root:
            root = self._parents[root]
        while number != root:
            parent = self._parents[number]
            self._parents[number] = root
            number = parent
        return root

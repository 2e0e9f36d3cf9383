"""A doubly linked list that is indexed and sliced as `list` is."""

from collections.abc import Iterable, Iterator, MutableSequence
from typing import Any


class _Node:
    def __init__(self, item: Any = None) -> None:
        self.item = item
        self.previous = self.next = self


class LinkedList(MutableSequence):
    def __init__(self, items: Iterable[Any] = ()) -> None:
        # The nodes form a ring, in which this sentinel stands at position len(self).
        self._root = _Node()
        self._size = 0
        self.extend(items)

    def insert(self, index: int, item: Any) -> None:
        if index < 0:
            index = max(index + self._size, 0)
        self._link(item, self._node(min(index, self._size)))

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return LinkedList(node.item for node in self._nodes(index))
        return self._existing(index).item

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            self._assign(index, list(value))
        else:
            self._existing(index).item = value

    def __delitem__(self, index: int | slice) -> None:
        if isinstance(index, slice):
            for node in self._nodes(index):
                self._unlink(node)
        else:
            self._unlink(self._existing(index))

    def __iter__(self) -> Iterator[Any]:
        node = self._root.next
        while node is not self._root:
            yield node.item
            node = node.next

    def __len__(self) -> int:
        return self._size

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LinkedList):
            return NotImplemented
        return list(self) == list(other)

    def __copy__(self) -> "LinkedList":
        return LinkedList(self)

    def _node(self, position: int) -> _Node:
        node = self._root
        if position < self._size // 2:
            for _ in range(position + 1):
                node = node.next
        else:
            for _ in range(self._size - position):
                node = node.previous
        return node

    def _existing(self, index: int) -> _Node:
        if not -self._size <= index < self._size:
            raise IndexError
        return self._node(index % self._size)

    def _nodes(self, span: slice) -> list[_Node]:
        return [self._node(position) for position in range(self._size)[span]]

    def _assign(self, span: slice, items: list[Any]) -> None:
        start, _, step = span.indices(self._size)
        if step == 1:
            del self[span]
            successor = self._node(start)
            for item in items:
                self._link(item, successor)
            return
        nodes = self._nodes(span)
        if len(nodes) != len(items):
            raise ValueError
        for position, node in enumerate(nodes):
            node.item = items[position]

    def _link(self, item: Any, successor: _Node) -> None:
        node = _Node(item)
        node.previous = successor.previous
        node.next = successor
        node.previous.next = node
        successor.previous = node
        self._size += 1

    def _unlink(self, node: _Node) -> None:
        node.previous.next = node.next
        node.next.previous = node.previous
        self._size -= 1

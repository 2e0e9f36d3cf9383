"""A sorted set in an AVL tree."""

from collections.abc import Iterable, Iterator, MutableSet
from typing import Any


class _Node:
    def __init__(self, item: Any) -> None:
        self.item = item
        self.left: _Node | None = None
        self.right: _Node | None = None
        self.height = 1


def _height(node: _Node | None) -> int:
    return 0 if node is None else node.height


def _tilt(node: _Node) -> int:
    return _height(node.left) - _height(node.right)


def _measure(node: _Node) -> _Node:
    node.height = 1 + max(_height(node.left), _height(node.right))
    return node


def _rotate_left(node: _Node) -> _Node:
    top = node.right
    node.right = top.left
    top.left = _measure(node)
    return _measure(top)


def _rotate_right(node: _Node) -> _Node:
    top = node.left
    node.left = top.right
    top.right = _measure(node)
    return _measure(top)


def _rebalance(node: _Node) -> _Node:
    if _tilt(node) > 1:
        if _tilt(node.left) < 0:
            node.left = _rotate_left(node.left)
        return _rotate_right(node)
    if _tilt(node) < -1:
        if _tilt(node.right) > 0:
            node.right = _rotate_right(node.right)
        return _rotate_left(node)
    return _measure(node)


def _insert(node: _Node | None, item: Any) -> _Node:
    if node is None:
        return _Node(item)
    if item < node.item:
        node.left = _insert(node.left, item)
    else:
        node.right = _insert(node.right, item)
    return _rebalance(node)


def _delete(node: _Node, item: Any) -> _Node | None:
    if item < node.item:
        node.left = _delete(node.left, item)
    elif node.item < item:
        node.right = _delete(node.right, item)
    elif node.left is None:
        return node.right
    elif node.right is None:
        return node.left
    else:
        node.item = next(_ascending(node.right))
        node.right = _delete(node.right, node.item)
    return _rebalance(node)


def _ascending(node: _Node | None) -> Iterator[Any]:
    if node is not None:
        yield from _ascending(node.left)
        yield node.item
        yield from _ascending(node.right)


def _descending(node: _Node | None) -> Iterator[Any]:
    if node is not None:
        yield from _descending(node.right)
        yield node.item
        yield from _descending(node.left)


class AvlSet(MutableSet):
    def __init__(self, items: Iterable[Any] = ()) -> None:
        self._root: _Node | None = None
        self._size = 0
        for item in items:
            self.add(item)

    def add(self, item: Any) -> None:
        if item not in self:
            self._root = _insert(self._root, item)
            self._size += 1

    def discard(self, item: Any) -> None:
        if item in self:
            self._root = _delete(self._root, item)
            self._size -= 1

    def __contains__(self, item: Any) -> bool:
        node = self._root
        while node is not None:
            if item == node.item:
                return True
            node = node.left if item < node.item else node.right
        return False

    def __iter__(self) -> Iterator[Any]:
        return _ascending(self._root)

    def __reversed__(self) -> Iterator[Any]:
        return _descending(self._root)

    def __len__(self) -> int:
        return self._size

    def __copy__(self) -> "AvlSet":
        return AvlSet(self)

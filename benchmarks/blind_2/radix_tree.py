"""A mapping from text, stored as a compressed prefix tree."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field
from os.path import commonprefix
from typing import Any


@dataclass
class _Node:
    label: str = ""
    is_key: bool = False
    value: Any = None
    children: dict[str, _Node] = field(default_factory=dict)

    def clone(self) -> _Node:
        children = {first: child.clone() for first, child in self.children.items()}
        return _Node(self.label, self.is_key, self.value, children)


class RadixTree(MutableMapping[str, Any]):
    """Each edge has a run of characters. The node of the last key read is remembered."""

    def __init__(self, items: Any = ()) -> None:
        self._root = _Node()
        self._size = 0
        self._recent: tuple[str, _Node] | None = None
        self.update(items)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        return self._walk("", self._root)

    def __getitem__(self, key: str) -> Any:
        if self._recent is not None and self._recent[0] == key:
            return self._recent[1].value
        path = self._path(key)
        if not path:
            raise KeyError(key)
        self._recent = key, path[-1]
        return path[-1].value

    def __setitem__(self, key: str, value: Any) -> None:
        node, rest = self._root, key
        while rest:
            child = node.children.get(rest[0])
            if child is None:
                child = node.children[rest[0]] = _Node(rest)
            elif not rest.startswith(child.label):
                shared = commonprefix([rest, child.label])
                child.label = child.label[len(shared) :]
                child = node.children[rest[0]] = _Node(shared, children={child.label[0]: child})
            node, rest = child, rest[len(child.label) :]
        if not node.is_key:
            self._size += 1
        node.is_key, node.value = True, value

    def __delitem__(self, key: str) -> None:
        path = self._path(key)
        if not path:
            raise KeyError(key)
        node = path.pop()
        node.is_key, node.value = False, None
        self._size -= 1
        self._recent = None
        if path and not node.children:
            del path[-1].children[node.label[0]]
            node = path.pop()
        if node is not self._root:
            self._fuse(node)

    def clear(self) -> None:
        self._root, self._size, self._recent = _Node(), 0, None

    def copy(self) -> RadixTree:
        twin = RadixTree()
        twin._root, twin._size = self._root.clone(), self._size
        return twin

    def has_prefix(self, prefix: str) -> bool:
        """Whether some key starts with `prefix`."""
        return self._size > 0 and self._subtree(prefix) is not None

    def keys_with_prefix(self, prefix: str) -> list[str]:
        found = self._subtree(prefix)
        return [] if found is None else list(self._walk(*found))

    @staticmethod
    def _fuse(node: _Node) -> None:
        """Join a node that only passes through to its one child."""
        if node.is_key or len(node.children) != 1:
            return
        (child,) = node.children.values()
        node.label += child.label
        node.is_key, node.value, node.children = child.is_key, child.value, child.children

    def _path(self, key: str) -> list[_Node]:
        """The nodes from the root to `key`, or none if it is absent."""
        path, rest = [self._root], key
        while rest:
            child = path[-1].children.get(rest[0])
            if child is None or not rest.startswith(child.label):
                return []
            path.append(child)
            rest = rest[len(child.label) :]
        return path if path[-1].is_key else []

    def _subtree(self, prefix: str) -> tuple[str, _Node] | None:
        """The highest node whose text starts with `prefix`, with that text."""
        text, node = "", self._root
        while len(text) < len(prefix):
            rest = prefix[len(text) :]
            child = node.children.get(rest[0])
            if child is None:
                return None
            if not (rest.startswith(child.label) or child.label.startswith(rest)):
                return None
            text, node = text + child.label, child
        return text, node

    @staticmethod
    def _walk(text: str, node: _Node) -> Iterator[str]:
        stack = [(text, node)]
        while stack:
            text, node = stack.pop()
            if node.is_key:
                yield text
            for _, child in sorted(node.children.items(), reverse=True):
                stack.append((text + child.label, child))

"""A mapping from text, kept as a compressed prefix tree."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping
from os.path import commonprefix
from typing import Any, TypeVar

V = TypeVar("V")


class _Node:
    def __init__(self, label: str) -> None:
        self.label = label
        self.children: dict[str, _Node] = {}
        self.is_key = False
        self.value: Any = None

    def clone(self) -> _Node:
        twin = _Node(self.label)
        twin.is_key, twin.value = self.is_key, self.value
        return twin


class RadixTrie(MutableMapping[str, V]):
    """Each node but the root holds a key or has at least two children."""

    def __init__(self) -> None:
        self._root = _Node("")
        self._size = 0
        self._listing: tuple[str, list[str]] | None = None  # The last prefix search.

    def _path(self, key: str) -> list[tuple[int, _Node]]:
        """The nodes that spell a prefix of the key, each with that prefix's length."""
        node, done = self._root, 0
        path = [(0, node)]
        while done < len(key):
            child = node.children.get(key[done])
            if child is None or not key.startswith(child.label, done):
                break
            node, done = child, done + len(child.label)
            path.append((done, node))
        return path

    def _subtree(self, prefix: str) -> tuple[str, _Node] | None:
        done, node = self._path(prefix)[-1]
        if done == len(prefix):
            return prefix, node
        child = node.children.get(prefix[done])
        if child is not None and child.label.startswith(prefix[done:]):
            return prefix[:done] + child.label, child
        return None

    @staticmethod
    def _walk(text: str, start: _Node) -> Iterator[str]:
        stack = [(text, start)]
        while stack:
            text, node = stack.pop()
            if node.is_key:
                yield text
            for _, child in sorted(node.children.items(), reverse=True):
                stack.append((text + child.label, child))

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        return self._walk("", self._root)

    def __getitem__(self, key: str) -> V:
        done, node = self._path(key)[-1]
        if done < len(key) or not node.is_key:
            raise KeyError(key)
        return node.value

    def __setitem__(self, key: str, value: V) -> None:
        done, node = self._path(key)[-1]
        rest = key[done:]
        if rest and rest[0] in node.children:
            child = node.children[rest[0]]
            fork = _Node(commonprefix([child.label, rest]))
            child.label = child.label[len(fork.label) :]
            fork.children[child.label[0]] = child
            node.children[rest[0]] = fork
            node, rest = fork, rest[len(fork.label) :]
        if rest:
            leaf = node.children[rest[0]] = _Node(rest)
            node = leaf
        if not node.is_key:
            self._size += 1
            self._forget(key)
        node.is_key, node.value = True, value

    def __delitem__(self, key: str) -> None:
        path = self._path(key)
        done, node = path[-1]
        if done < len(key) or not node.is_key:
            raise KeyError(key)
        node.is_key, node.value = False, None
        self._size -= 1
        self._forget(key)
        if node is not self._root and not node.children:
            parent = path[-2][1]
            del parent.children[node.label[0]]
            node = parent
        if node is not self._root and not node.is_key and len(node.children) == 1:
            (only,) = node.children.values()
            node.label += only.label
            node.children = only.children
            node.is_key, node.value = only.is_key, only.value

    def _forget(self, key: str) -> None:
        if self._listing is not None and key.startswith(self._listing[0]):
            self._listing = None

    def has_prefix(self, prefix: str) -> bool:
        return self._size > 0 and self._subtree(prefix) is not None

    def keys_with_prefix(self, prefix: str) -> list[str]:
        """The keys in order. A search that extends the last one only filters its result."""
        if self._listing is not None and prefix.startswith(self._listing[0]):
            keys = [key for key in self._listing[1] if key.startswith(prefix)]
        else:
            found = self._subtree(prefix)
            keys = list(self._walk(*found)) if found else []
        self._listing = (prefix, keys)
        return list(keys)

    def longest_match(self, text: str) -> tuple[str, V]:
        """The longest key with which the text starts, and its value."""
        for done, node in reversed(self._path(text)):
            if node.is_key:
                return text[:done], node.value
        raise KeyError(text)

    def clear(self) -> None:
        self._root, self._size, self._listing = _Node(""), 0, None

    def copy(self) -> RadixTrie[V]:
        twin: RadixTrie[V] = RadixTrie()
        twin._root, twin._size = self._root.clone(), self._size
        stack = [(self._root, twin._root)]
        while stack:
            source, target = stack.pop()
            for letter, child in source.children.items():
                target.children[letter] = child.clone()
                stack.append((child, target.children[letter]))
        return twin

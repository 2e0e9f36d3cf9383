"""A persistent mapping stored as a hash array mapped trie."""

from collections import namedtuple
from collections.abc import Mapping

BITS = 5
MASK = (1 << BITS) - 1

Leaf = namedtuple("Leaf", "code pairs")  # All the pairs whose keys have one hash code.
Branch = namedtuple("Branch", "bitmap children")
EMPTY = Branch(0, ())


def _code(key):
    return hash(key) & 0xFFFFFFFF


def _slot(branch, code, shift):
    bit = 1 << ((code >> shift) & MASK)
    return bit, (branch.bitmap & (bit - 1)).bit_count()


def _set(node, shift, code, key, value):
    """Give the new node, and whether the key is new."""
    if isinstance(node, Leaf):
        if node.code == code:
            others = tuple(pair for pair in node.pairs if pair[0] != key)
            return Leaf(code, (*others, (key, value))), len(others) == len(node.pairs)
        node = Branch(1 << ((node.code >> shift) & MASK), (node,))
    bit, at = _slot(node, code, shift)
    children = list(node.children)
    if node.bitmap & bit:
        children[at], added = _set(children[at], shift + BITS, code, key, value)
    else:
        children.insert(at, Leaf(code, ((key, value),)))
        added = True
    return Branch(node.bitmap | bit, tuple(children)), added


def _without(node, shift, code, key):
    """Give the node less a key that it holds, or None if nothing is left."""
    if isinstance(node, Leaf):
        rest = tuple(pair for pair in node.pairs if pair[0] != key)
        return Leaf(code, rest) if rest else None
    bit, at = _slot(node, code, shift)
    bitmap, children = node.bitmap, list(node.children)
    children[at] = _without(children[at], shift + BITS, code, key)
    if children[at] is None:
        del children[at]
        bitmap ^= bit
    if len(children) == 1 and isinstance(children[0], Leaf):
        return children[0]
    return Branch(bitmap, tuple(children)) if children else None


def _walk(node):
    if isinstance(node, Leaf):
        yield from node.pairs
    else:
        for child in node.children:
            yield from _walk(child)


class Hamt(Mapping):
    def __init__(self):
        self._root, self._size, self._hash = EMPTY, 0, None

    def _derive(self, root, size):
        other = type(self)()
        other._root, other._size = root, size
        return other

    def __len__(self):
        return self._size

    def __iter__(self):
        return (key for key, _ in _walk(self._root))

    def __getitem__(self, key):
        node, code, shift = self._root, _code(key), 0
        while isinstance(node, Branch):
            bit, at = _slot(node, code, shift)
            if not node.bitmap & bit:
                raise KeyError(key)
            node, shift = node.children[at], shift + BITS
        for held, value in node.pairs:
            if held == key:
                return value
        raise KeyError(key)

    def set(self, key, value):
        root, added = _set(self._root, 0, _code(key), key, value)
        return self._derive(root, self._size + added)

    def remove(self, key):
        if key not in self:
            raise KeyError(key)
        root = _without(self._root, 0, _code(key), key)
        return self._derive(EMPTY if root is None else root, self._size - 1)

    def discard(self, key):
        return self.remove(key) if key in self else self

    def update(self, other):
        if isinstance(other, Hamt) and len(other) > 4 * len(self):
            # It is cheaper to pour the small map into the large one.
            result = other
            for key, value in _walk(self._root):
                if key not in other:
                    result = result.set(key, value)
            return result
        result = self
        for key, value in other.items():
            result = result.set(key, value)
        return result

    def __eq__(self, other):
        if not isinstance(other, Mapping):
            return NotImplemented
        if isinstance(other, Hamt) and other._root is self._root:
            return True
        return len(self) == len(other) and all(
            key in other and other[key] == value for key, value in _walk(self._root)
        )

    def __hash__(self):
        if self._hash is None:
            self._hash = hash(frozenset(_walk(self._root)))
        return self._hash

"""A sorted mapping in a counted B+ tree."""

from bisect import bisect_left, bisect_right
from collections.abc import MutableMapping

MAX_SLOTS, MIN_SLOTS = 4, 2


class _Node:
    """Slots are values or children. keys[i] is a lower bound of slots[i]."""

    def __init__(self, leaf, keys, slots):
        self.leaf, self.keys, self.slots = leaf, keys, slots
        self.recount()

    def recount(self):
        self.size = len(self.slots) if self.leaf else sum(c.size for c in self.slots)

    def route(self, key):
        return bisect_right(self.keys, key, 1) - 1

    def split_child(self, i):
        child = self.slots[i]
        half = len(child.keys) // 2
        right = _Node(child.leaf, child.keys[half:], child.slots[half:])
        del child.keys[half:], child.slots[half:]
        child.recount()
        self.keys.insert(i + 1, right.keys[0])
        self.slots.insert(i + 1, right)

    def merge_children(self, i):
        left, right = self.slots[i], self.slots.pop(i + 1)
        bound = self.keys.pop(i + 1)
        left.keys += right.keys if right.leaf else [bound, *right.keys[1:]]
        left.slots += right.slots
        left.size += right.size
        if len(left.slots) > MAX_SLOTS:
            self.split_child(i)

    def clone(self):
        slots = self.slots[:] if self.leaf else [c.clone() for c in self.slots]
        return _Node(self.leaf, self.keys[:], slots)


class BTreeMap(MutableMapping):
    """Iterates by ascending key, and remembers the leaf of the last read."""

    def __init__(self, items=()):
        self.clear()
        self.update(items)

    def clear(self):
        self._root, self._finger = _Node(True, [], []), None

    def _descend(self, key):
        node, path = self._root, []
        while not node.leaf:
            path.append((node, node.route(key)))
            node = node.slots[path[-1][1]]
        return node, bisect_left(node.keys, key), path

    def __getitem__(self, key):
        leaf = self._finger
        if not (leaf and leaf.keys and leaf.keys[0] <= key <= leaf.keys[-1]):
            leaf = self._finger = self._descend(key)[0]
        i = bisect_left(leaf.keys, key)
        if i == len(leaf.keys) or leaf.keys[i] != key:
            raise KeyError(key)
        return leaf.slots[i]

    def __setitem__(self, key, value):
        leaf, i, path = self._descend(key)
        if i < len(leaf.keys) and leaf.keys[i] == key:
            leaf.slots[i] = value
            return
        leaf.keys.insert(i, key)
        leaf.slots.insert(i, value)
        leaf.size += 1
        for node, j in reversed(path):
            node.size += 1
            if len(node.slots[j].slots) > MAX_SLOTS:
                node.split_child(j)
        if len(self._root.slots) > MAX_SLOTS:
            self._root = _Node(False, self._root.keys[:1], [self._root])
            self._root.split_child(0)

    def __delitem__(self, key):
        leaf, i, path = self._descend(key)
        if i == len(leaf.keys) or leaf.keys[i] != key:
            raise KeyError(key)
        del leaf.keys[i], leaf.slots[i]
        leaf.size -= 1
        for node, j in reversed(path):
            node.size -= 1
            if len(node.slots[j].slots) < MIN_SLOTS:
                node.merge_children(max(j - 1, 0))
                self._finger = None
        if not self._root.leaf and len(self._root.slots) == 1:
            self._root = self._root.slots[0]

    def __iter__(self):
        stack = [self._root]
        while stack:
            node = stack.pop()
            yield from node.keys if node.leaf else ()
            stack.extend(() if node.leaf else reversed(node.slots))

    def __len__(self):
        return self._root.size

    def bisect_left(self, key):
        _, i, path = self._descend(key)
        return i + sum(c.size for node, j in path for c in node.slots[:j])

    def copy(self):
        other = BTreeMap()
        other._root = self._root.clone()
        return other

    __copy__ = copy

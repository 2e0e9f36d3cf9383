"""A sorted linked set of numbers, with a lock for each node and look-ups that take no lock."""

import math
import threading


class _Node:
    def __init__(self, key, successor=None):
        self.key = key
        self.next = successor
        self.removed = False
        self.lock = threading.Lock()


class LazySet:
    def __init__(self):
        self._head = _Node(-math.inf, _Node(math.inf))

    def _locate(self, key):
        before = self._head
        node = before.next
        while node.key < key:
            before, node = node, node.next
        return before, node

    @staticmethod
    def _adjacent(before, node):
        return not before.removed and before.next is node

    def add(self, key):
        while True:
            before, node = self._locate(key)
            with before.lock:
                if not self._adjacent(before, node):
                    continue
                if node.key == key:
                    return False
                before.next = _Node(key, node)
                return True

    def discard(self, key):
        while True:
            before, node = self._locate(key)
            with before.lock, node.lock:
                if not self._adjacent(before, node):
                    continue
                if node.key != key:
                    return False
                node.removed = True
                before.next = node.next
                return True

    def pop_min(self):
        head = self._head
        with head.lock:
            first = head.next
            if first.next is None:
                raise KeyError("the set is empty")
            with first.lock:
                first.removed = True
                head.next = first.next
            return first.key

    def __contains__(self, key):
        _, node = self._locate(key)
        return node.key == key and not node.removed

    def __iter__(self):
        node = self._head.next
        while node.next is not None:
            yield node.key
            node = node.next

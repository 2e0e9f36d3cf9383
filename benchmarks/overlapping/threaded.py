"""Classes that are safe for threads."""

import threading
import time
from collections import OrderedDict, deque


class Stack:
    def __init__(self, capacity):
        self._limit, self._slots, self._top = capacity, {}, 0
        self._lock = threading.Lock()

    def push(self, element):
        with self._lock:
            if self._top == self._limit:
                raise OverflowError
            self._slots[self._top] = element
            self._top += 1

    def pop(self):
        with self._lock:
            if not self._top:
                raise IndexError
            self._top -= 1
            return self._slots.pop(self._top)

    def peek(self):
        with self._lock:
            return self._slots[self._top - 1]

    def __len__(self):
        with self._lock:
            return self._top


class Cache:
    _guard = threading.RLock()  # One for all caches, made before any test.

    def __init__(self, capacity):
        self._limit, self._entries = capacity, OrderedDict()

    def get(self, key, default=None):
        with self._guard:
            if key not in self._entries:
                return default
            self._entries.move_to_end(key)
            return self._entries[key]

    def put(self, key, value):
        with self._guard:
            self._entries[key] = value
            self._entries.move_to_end(key)
            if len(self._entries) > self._limit:
                self._entries.popitem(last=False)

    def __contains__(self, key):
        with self._guard:
            return key in self._entries

    def __len__(self):
        with self._guard:
            return len(self._entries)


class Table:
    """A set that doubles its buckets as it fills."""

    def __init__(self):
        self._buckets, self._count = [[] for _ in range(4)], 0
        self._lock = threading.Lock()

    def _bucket(self, element):
        return self._buckets[hash(element) % len(self._buckets)]

    def add(self, element):
        with self._lock:
            if element not in self._bucket(element):
                self._bucket(element).append(element)
                self._count += 1
            self._grow()

    def _grow(self):
        if self._count > 2 * len(self._buckets):
            old, self._buckets = self._buckets, [[] for _ in range(2 * len(self._buckets))]
            for element in [each for bucket in old for each in bucket]:
                self._bucket(element).append(element)

    def discard(self, element):
        with self._lock:
            if element in self._bucket(element):
                self._bucket(element).remove(element)
                self._count -= 1

    def __contains__(self, element):
        with self._lock:
            return element in self._bucket(element)

    def __len__(self):
        with self._lock:
            return self._count


class Channel:
    def __init__(self, capacity):
        self._limit, self._items = capacity, deque()
        self._changed = threading.Condition()

    def put(self, element):
        with self._changed:
            while len(self._items) == self._limit:
                self._changed.wait()
            self._items.append(element)
            self._changed.notify_all()

    def get(self):
        with self._changed:
            while not self._items:
                self._changed.wait()
            self._changed.notify_all()
            return self._items.popleft()


class Gate:
    """A semaphore whose waiters poll."""

    def __init__(self, permits):
        self._permits, self._lock = permits, threading.Lock()

    def acquire(self):
        while not self.try_acquire():
            time.sleep(0.01)

    def try_acquire(self):
        with self._lock:
            if not self._permits:
                return False
            self._permits -= 1
            return True

    def release(self):
        with self._lock:
            self._permits += 1


class Latch:
    """A lock made of an event."""

    def __init__(self):
        self._held, self._lock, self._freed = False, threading.Lock(), threading.Event()

    def acquire(self):
        while True:
            with self._lock:
                if not self._held:
                    self._held = True
                    return
                self._freed.clear()
            self._freed.wait()

    def release(self):
        with self._lock:
            self._held = False
            self._freed.set()


class Account:
    def __init__(self):
        self._total, self._lock = 0, threading.Lock()

    def add(self, amount):
        with self._lock:
            self._total += amount

    def match(self, other):
        theirs = other.total()
        with self._lock:
            self._total = theirs

    def total(self):
        with self._lock:
            return self._total

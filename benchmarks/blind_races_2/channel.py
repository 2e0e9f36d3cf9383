"""A bounded channel between threads that can be closed."""

import threading
from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")


class Closed(Exception):
    """The channel takes no more items, or has no more to give."""


class Channel(Generic[T]):
    """Items that were sent before `close` can still be received after it."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._items: deque[T] = deque()
        self._closed = False
        self._lock = threading.Lock()
        self._readable = threading.Condition(self._lock)
        self._writable = threading.Condition(self._lock)

    def send(self, item: T) -> None:
        with self._lock:
            while len(self._items) >= self._capacity and not self._closed:
                self._writable.wait()
            if self._closed:
                raise Closed
            self._items.append(item)
            self._readable.notify()

    def receive(self) -> T:
        with self._lock:
            while not self._items:
                if self._closed:
                    raise Closed
                self._readable.wait()
            item = self._items.popleft()
            self._writable.notify()
            return item

    def drain(self) -> list[T]:
        """Take every item that is there, without waiting."""
        with self._lock:
            items = list(self._items)
            self._items.clear()
            self._writable.notify(len(items))
            return items

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._readable.notify_all()
            self._writable.notify_all()

    def __len__(self) -> int:
        with self._lock:
            return len(self._items)

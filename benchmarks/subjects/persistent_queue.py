"""An immutable queue made of two linked lists."""

from collections.abc import Iterator
from typing import Any

Link = tuple[Any, "Link"] | None


def _walk(link: Link) -> Iterator[Any]:
    while link is not None:
        item, link = link
        yield item


def _reverse(link: Link) -> Link:
    result = None
    for item in _walk(link):
        result = (item, result)
    return result


class PersistentQueue:
    """The front list is empty only when the whole queue is."""

    def __init__(self) -> None:
        self._front: Link = None
        self._back: Link = None
        self._size = 0

    def enqueue(self, item: Any) -> "PersistentQueue":
        return _balanced(self._front, (item, self._back), self._size + 1)

    def dequeue(self) -> "PersistentQueue":
        if self._front is None:
            raise IndexError
        return _balanced(self._front[1], self._back, self._size - 1)

    def front(self) -> Any:
        if self._front is None:
            raise IndexError
        return self._front[0]

    def is_empty(self) -> bool:
        return self._front is None

    def __len__(self) -> int:
        return self._size

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PersistentQueue):
            return NotImplemented
        return self._items() == other._items()

    def __hash__(self) -> int:
        return hash(self._items())

    def _items(self) -> tuple[Any, ...]:
        return (*_walk(self._front), *_walk(_reverse(self._back)))


def _balanced(front: Link, back: Link, size: int) -> PersistentQueue:
    if front is None:
        front, back = _reverse(back), None
    queue = PersistentQueue()
    queue._front = front
    queue._back = back
    queue._size = size
    return queue

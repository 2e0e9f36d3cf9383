"""A double-ended priority queue of integers."""

from __future__ import annotations

from collections.abc import Iterable


def _on_min_level(index: int) -> bool:
    return (index + 1).bit_length() % 2 == 1


class MinMaxHeap:
    """A binary heap whose levels are in turn the least and the greatest of their subtrees."""

    def __init__(self) -> None:
        self._heap: list[int] = []

    def _beats(self, i: int, j: int, low: bool) -> bool:
        return self._heap[i] < self._heap[j] if low else self._heap[i] > self._heap[j]

    def _swap(self, i: int, j: int) -> None:
        self._heap[i], self._heap[j] = self._heap[j], self._heap[i]

    def _rise(self, i: int) -> None:
        low = _on_min_level(i)
        if i > 0 and self._beats(i, (i - 1) // 2, not low):
            self._swap(i, (i - 1) // 2)
            i, low = (i - 1) // 2, not low
        while i > 2 and self._beats(i, (i - 3) // 4, low):
            self._swap(i, (i - 3) // 4)
            i = (i - 3) // 4

    def _sink(self, i: int) -> None:
        low, size = _on_min_level(i), len(self._heap)
        while 2 * i + 1 < size:
            best = 2 * i + 1
            for j in (2 * i + 2, *range(4 * i + 3, 4 * i + 7)):
                if j < size and self._beats(j, best, low):
                    best = j
            if not self._beats(best, i, low):
                return
            self._swap(best, i)
            if best <= 2 * i + 2:
                return
            if self._beats(best, (best - 1) // 2, not low):
                self._swap(best, (best - 1) // 2)
            i = best

    def _max_index(self) -> int:
        if not self._heap:
            raise IndexError("the heap is empty")
        return max(range(min(3, len(self._heap))), key=self._heap.__getitem__)

    def _delete(self, i: int) -> int:
        item, last = self._heap[i], self._heap.pop()
        if i < len(self._heap):
            self._heap[i] = last
            self._rise(i)
            self._sink(i)
        return item

    def __len__(self) -> int:
        return len(self._heap)

    def peek_min(self) -> int:
        return self._heap[0]

    def peek_max(self) -> int:
        return self._heap[self._max_index()]

    def push(self, item: int) -> None:
        self._heap.append(item)
        self._rise(len(self._heap) - 1)

    def pop_min(self) -> int:
        return self._delete(0)

    def pop_max(self) -> int:
        return self._delete(self._max_index())

    def replace_max(self, item: int) -> int:
        """Pop the greatest item, and then push this one."""
        i = self._max_index()
        old, self._heap[i] = self._heap[i], item
        if self._heap[i] < self._heap[0]:
            self._swap(i, 0)
        self._sink(i)
        return old

    def remove(self, item: int) -> None:
        self._delete(self._heap.index(item))

    def extend(self, items: Iterable[int]) -> None:
        """Push many items. A large batch is cheaper to add by building the heap again."""
        batch = list(items)
        if len(batch) <= max(4, len(self._heap) // 2):
            for item in batch:
                self.push(item)
            return
        self._heap += batch
        for i in reversed(range(len(self._heap) // 2)):
            self._sink(i)

"""A priority queue of keys whose priorities can change."""


class IndexedHeap:
    """The least priority comes first. Of ties, the one that was set first."""

    def __init__(self):
        self._heap = []
        self._where = {}
        self._stamp = 0
        self._offset = 0

    def _swap(self, i, j):
        heap = self._heap
        heap[i], heap[j] = heap[j], heap[i]
        self._where[heap[i][2]], self._where[heap[j][2]] = i, j

    def _less(self, i, j):
        return self._heap[i][:2] < self._heap[j][:2]

    def _up(self, i):
        while i and self._less(i, (i - 1) // 2):
            self._swap(i, (i - 1) // 2)
            i = (i - 1) // 2

    def _down(self, i):
        while (child := 2 * i + 1) < len(self._heap):
            if child + 1 < len(self._heap) and self._less(child + 1, child):
                child += 1
            if not self._less(child, i):
                break
            self._swap(i, child)
            i = child

    def put(self, key, priority):
        """Add a key or change its priority. Either way it goes behind its ties."""
        self._stamp += 1
        entry = (priority - self._offset, self._stamp, key)
        if key not in self._where:
            self._where[key] = len(self._heap)
            self._heap.append(entry)
            self._up(len(self._heap) - 1)
            return
        i = self._where[key]
        old, self._heap[i] = self._heap[i], entry
        if entry[0] < old[0]:
            self._up(i)
        else:
            self._down(i)

    def remove(self, key):
        i = self._where[key]
        self._swap(i, len(self._heap) - 1)
        self._heap.pop()
        del self._where[key]
        if i < len(self._heap):
            self._down(i)
            self._up(i)

    def shift(self, delta):
        """Add to every priority, in constant time."""
        self._offset += delta

    def priority(self, key):
        return self._heap[self._where[key]][0] + self._offset

    def peek(self):
        if not self._heap:
            raise IndexError("empty heap")
        return self._heap[0][2]

    def pop(self):
        key = self.peek()
        self.remove(key)
        return key

    def __contains__(self, key):
        return key in self._where

    def __len__(self):
        return len(self._heap)

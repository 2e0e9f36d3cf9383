"""A set of integers kept as disjoint half-open ranges."""

from bisect import bisect_left, bisect_right
from itertools import accumulate


class RangeSet:
    """Queues additions until the next read, and caches running totals."""

    def __init__(self):
        self._starts, self._ends = [], []
        self._pending = []
        self._totals = None

    def _flush(self):
        for low, high in self._pending:
            i = bisect_left(self._ends, low)
            j = bisect_right(self._starts, high)
            if i < j:
                low, high = min(low, self._starts[i]), max(high, self._ends[j - 1])
            self._starts[i:j], self._ends[i:j] = [low], [high]
            self._totals = None
        self._pending.clear()

    def add(self, low, high):
        if low >= high:
            raise ValueError("empty range")
        if self._pending and self._pending[-1][0] <= low <= self._pending[-1][1]:
            start, end = self._pending.pop()
            low, high = start, max(end, high)
        self._pending.append((low, high))

    def remove(self, low, high):
        if low >= high:
            raise ValueError("empty range")
        self._flush()
        i = bisect_right(self._ends, low)
        j = bisect_left(self._starts, high)
        if i >= j:
            return
        edges = [(self._starts[i], low), (high, self._ends[j - 1])]
        kept = [(start, end) for start, end in edges if start < end]
        self._starts[i:j] = [start for start, _ in kept]
        self._ends[i:j] = [end for _, end in kept]
        self._totals = None  # Every later total has moved.

    def __contains__(self, point):
        self._flush()
        i = bisect_right(self._starts, point)
        return i > 0 and point < self._ends[i - 1]

    def next_free(self, point):
        """The least integer from point on that is not in the set."""
        if point not in self:
            return point
        return self._ends[bisect_right(self._starts, point) - 1]

    def count(self, low, high):
        """How many members lie in the range."""
        return max(0, self._below(high) - self._below(low))

    def _below(self, point):
        self._flush()
        if self._totals is None:
            spans = zip(self._starts, self._ends, strict=True)
            self._totals = [0, *accumulate(end - start for start, end in spans)]
        i = bisect_left(self._starts, point)
        return self._totals[i] - max(0, self._ends[i - 1] - point) if i else 0

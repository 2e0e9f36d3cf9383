"""Statistics of the latest integer samples, such as response times in milliseconds."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import Counter, deque


class RollingStats:
    """Keeps running sums, the samples in order, and the commonest sample once it is asked for."""

    def __init__(self, window: int) -> None:
        if window < 1:
            raise ValueError("the window must hold a sample")
        self._window = window
        self._samples: deque[int] = deque()
        self._ordered: list[int] = []
        self._tally: Counter[int] = Counter()
        self._sum = 0
        self._squares = 0
        self._mode: int | None = None

    def _evict(self) -> None:
        old = self._samples.popleft()
        del self._ordered[bisect_left(self._ordered, old)]
        self._sum -= old
        self._squares -= old * old
        self._tally[old] -= 1
        if not self._tally[old]:
            del self._tally[old]
        if old == self._mode:
            self._mode = None

    def _rank(self, sample: int) -> tuple[int, int]:
        return -self._tally[sample], sample

    def _need(self, count: int) -> int:
        if len(self._samples) < count:
            raise ValueError("too few samples")
        return len(self._samples)

    def add(self, sample: int) -> None:
        if len(self._samples) == self._window:
            self._evict()
        self._samples.append(sample)
        insort(self._ordered, sample)
        self._sum += sample
        self._squares += sample * sample
        self._tally[sample] += 1
        if self._mode is not None and self._rank(sample) < self._rank(self._mode):
            self._mode = sample

    def resize(self, window: int) -> None:
        if window < 1:
            raise ValueError("the window must hold a sample")
        self._window = window
        while len(self._samples) > window:
            self._evict()

    def reset(self) -> None:
        self._samples.clear()
        self._ordered.clear()
        self._tally.clear()
        self._sum, self._squares, self._mode = 0, 0, None

    def __len__(self) -> int:
        return len(self._samples)

    def mean(self) -> float:
        return self._sum / self._need(1)

    def variance(self) -> float:
        """Give the sample variance."""
        n = self._need(2)
        return (n * self._squares - self._sum**2) / (n * (n - 1))

    def percentile(self, percent: int) -> int:
        """Give the least sample with at least this share of the samples at or below it."""
        if not 0 <= percent <= 100:
            raise ValueError("a percentile is from 0 to 100")
        n = self._need(1)
        rank = -(-percent * n // 100)
        return self._ordered[max(rank, 1) - 1]

    def mode(self) -> int:
        """Give the commonest sample, and the least of them in a tie."""
        self._need(1)
        if self._mode is None:
            self._mode = min(self._tally, key=self._rank)
        return self._mode

    def trimmed_mean(self, cut: int) -> float:
        """Give the mean without the `cut` least and the `cut` greatest samples."""
        if cut < 0:
            raise ValueError("the cut cannot be negative")
        n = self._need(2 * cut + 1)
        tails = sum(self._ordered[:cut]) + sum(self._ordered[n - cut :])
        return (self._sum - tails) / (n - 2 * cut)

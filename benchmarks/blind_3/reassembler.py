"""The receiving half of a byte stream whose segments may be late, repeated or overlapping."""

from __future__ import annotations

from bisect import bisect_left


class FinalSizeError(Exception):
    """A segment disagrees with where the stream ends."""


class FlowControlError(Exception):
    """A segment reaches past the window."""


class Reassembler:
    """Where segments overlap, the bytes that came first win. A refused one changes nothing."""

    def __init__(self, window: int) -> None:
        if window < 1:
            raise ValueError("the window must be positive")
        self._window = window
        self._ring = bytearray(window)
        self._consumed = 0
        self._spans: list[tuple[int, int]] = []  # Unread bytes: in order, and never touching.
        self._highest = 0
        self._final: int | None = None

    def _store(self, start: int, data: bytes) -> None:
        place = start % self._window
        head = data[: self._window - place]
        self._ring[place : place + len(head)] = head
        self._ring[: len(data) - len(head)] = data[len(head) :]

    def _check(self, offset: int, end: int, fin: bool) -> None:
        if offset < 0:
            raise ValueError("negative offset")
        if end > self._consumed + self._window:
            raise FlowControlError(end)
        if self._final is not None and end > self._final:
            raise FinalSizeError(end)
        if fin and end < self._highest:
            raise FinalSizeError(end)

    def receive(self, offset: int, data: bytes, fin: bool = False) -> int:
        """Take a segment, and give the number of bytes in it that are new."""
        end = offset + len(data)
        self._check(offset, end, fin)
        self._highest = max(self._highest, end)
        if fin:
            self._final = end
        start = max(offset, self._consumed)
        if start >= end:
            return 0
        first = last = bisect_left(self._spans, start, key=lambda span: span[1])
        cursor, gaps = start, []
        while last < len(self._spans) and self._spans[last][0] <= end:
            low, high = self._spans[last]
            if cursor < low:
                gaps.append((cursor, low))
            cursor = high
            last += 1
        if cursor < end:
            gaps.append((cursor, end))
        for low, high in gaps:
            self._store(low, data[low - offset : high - offset])
        if first < last:
            start = min(start, self._spans[first][0])
            end = max(end, self._spans[last - 1][1])
        self._spans[first:last] = [(start, end)]
        return sum(high - low for low, high in gaps)

    def readable(self) -> int:
        if self._spans and self._spans[0][0] == self._consumed:
            return self._spans[0][1] - self._consumed
        return 0

    def read(self, limit: int) -> bytes:
        """Up to `limit` bytes, as far as the first gap."""
        if limit < 0:
            raise ValueError("negative limit")
        count = min(limit, self.readable())
        if not count:
            return b""
        place = self._consumed % self._window
        data = self._ring[place : place + count]
        data += self._ring[: count - len(data)]
        self._consumed += count
        if self._consumed == self._spans[0][1]:
            del self._spans[0]
        else:
            self._spans[0] = (self._consumed, self._spans[0][1])
        return bytes(data)

    def resize(self, window: int) -> None:
        """Widen the window. It never shrinks."""
        if window <= self._window:
            return
        saved = [
            (low, bytes(self._ring[i % self._window] for i in range(low, high)))
            for low, high in self._spans
        ]
        self._window, self._ring = window, bytearray(window)
        for low, data in saved:
            self._store(low, data)

    def ranges(self) -> list[tuple[int, int]]:
        """The half-open runs of bytes that have come and are unread."""
        return list(self._spans)

    def at_eof(self) -> bool:
        return self._consumed == self._final

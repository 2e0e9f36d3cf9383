"""An incremental decoder for protocols that mix delimited lines with counted bodies."""

from __future__ import annotations

COMPACT_AT = 64


class LineDecoder:
    """Bytes are fed in as they arrive, in pieces of any size.

    Read bytes stay in the buffer until enough of them gather. The search for a delimiter resumes
    where the last one gave up, so a long line that comes in small pieces is scanned once.
    """

    def __init__(self, delimiter: bytes = b"\r\n", limit: int = 1024) -> None:
        if not delimiter or limit < 0:
            raise ValueError("the delimiter must not be empty, nor the limit negative")
        self._delimiter = delimiter
        self._limit = limit
        self._buffer = bytearray()
        self._start = 0
        self._scan_from = 0
        self._dropped = 0
        self._eof = False

    @property
    def buffered(self) -> int:
        return len(self._buffer) - self._start

    @property
    def position(self) -> int:
        """How many bytes have been read, less those put back."""
        return self._dropped + self._start

    def at_eof(self) -> bool:
        return self._eof and not self.buffered

    def feed(self, data: bytes) -> None:
        if self._eof:
            raise RuntimeError("the stream has ended")
        self._buffer += data

    def feed_eof(self) -> None:
        self._eof = True

    def set_delimiter(self, delimiter: bytes) -> None:
        if not delimiter:
            raise ValueError("the delimiter must not be empty")
        self._delimiter, self._scan_from = delimiter, self._start

    def peek(self, count: int) -> bytes:
        return bytes(self._buffer[self._start : self._start + count])

    def read_line(self) -> bytes | None:
        """The next line without its delimiter, or None if it is not complete.

        At the end of the stream, what is left is a line. A line that is longer than the limit is
        skipped, and raises OverflowError.
        """
        end = self._buffer.find(self._delimiter, self._scan_from)
        if end >= 0:
            line = self.peek(end - self._start)
            self._consume(len(line) + len(self._delimiter))
        elif self._eof and self.buffered:
            line = self.peek(self.buffered)
            self._consume(len(line))
        else:
            self._scan_from = max(self._start, len(self._buffer) - len(self._delimiter) + 1)
            return None
        if len(line) > self._limit:
            raise OverflowError(f"a line has {len(line)} bytes")
        return line

    def read_exactly(self, count: int) -> bytes | None:
        """The next `count` bytes, or None if they have not all come."""
        if count > self.buffered:
            if self._eof:
                raise EOFError(f"only {self.buffered} bytes are left")
            return None
        data = self.peek(count)
        self._consume(count)
        return data

    def unread(self, data: bytes) -> None:
        """Put bytes back, to be read next."""
        if len(data) <= self._start:
            self._buffer[self._start - len(data) : self._start] = data
            self._start -= len(data)
        else:
            self._dropped -= len(data) - self._start
            self._buffer[: self._start] = data
            self._start = 0
        self._scan_from = self._start

    def _consume(self, count: int) -> None:
        self._start += count
        self._scan_from = max(self._scan_from, self._start)
        if self._start >= COMPACT_AT and self._start >= self.buffered:
            del self._buffer[: self._start]
            self._dropped += self._start
            self._scan_from -= self._start
            self._start = 0

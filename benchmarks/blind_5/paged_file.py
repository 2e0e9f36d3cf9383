"""An in-memory binary file kept in sparse pages, with small appends gathered in a buffer."""

PAGE = 64


class PagedFile:
    def __init__(self):
        self._pages = {}  # A missing page is a hole, and reads as zeros.
        self._size = 0
        self._position = 0
        self._pending = bytearray()  # Written at _pending_at, and not yet in the pages.
        self._pending_at = 0
        self.closed = False

    def _check(self):
        if self.closed:
            raise ValueError("I/O operation on closed file")

    def _drain(self):
        at, data = self._pending_at, bytes(self._pending)
        self._pending.clear()
        while data:
            number, offset = divmod(at, PAGE)
            piece, data = data[: PAGE - offset], data[PAGE - offset :]
            if any(piece) or number in self._pages:
                page = self._pages.setdefault(number, bytearray(PAGE))
                page[offset : offset + len(piece)] = piece
            at += len(piece)

    def _fetch(self, start, stop):
        self._drain()
        stop = min(stop, self._size)
        out = bytearray()
        while start < stop:
            number, offset = divmod(start, PAGE)
            count = min(PAGE - offset, stop - start)
            page = self._pages.get(number)
            out += bytes(count) if page is None else page[offset : offset + count]
            start += count
        return bytes(out)

    def write(self, data):
        self._check()
        data = bytes(data)
        if not data:
            return 0
        if self._position != self._pending_at + len(self._pending):
            self._drain()
        if not self._pending:
            self._pending_at = self._position
        self._pending += data
        self._position += len(data)
        self._size = max(self._size, self._position)
        if len(self._pending) >= PAGE:
            self._drain()
        return len(data)

    def writelines(self, lines):
        for line in lines:
            self.write(line)

    def read(self, size=-1):
        self._check()
        data = self._fetch(self._position, self._size if size < 0 else self._position + size)
        self._position += len(data)
        return data

    def readline(self, size=-1):
        self._check()
        stop = self._size if size < 0 else min(self._size, self._position + size)
        line = b""
        while self._position < stop and not line.endswith(b"\n"):
            page_end = (self._position // PAGE + 1) * PAGE
            piece = self._fetch(self._position, min(page_end, stop))
            head, newline, _ = piece.partition(b"\n")
            line += head + newline
            self._position += len(head + newline)
        return line

    def readlines(self):
        return list(iter(self.readline, b""))

    def seek(self, offset, whence=0):
        self._check()
        target = offset + (0, self._position, self._size)[whence]
        if target < 0:
            raise ValueError("negative seek position")
        self._position = target
        return target

    def tell(self):
        self._check()
        return self._position

    def truncate(self, size=None):
        self._check()
        size = self._position if size is None else size
        if size < self._size:
            self._drain()
            last, offset = divmod(size, PAGE)
            for number in [n for n in self._pages if n > last]:
                del self._pages[number]
            if last in self._pages:
                self._pages[last][offset:] = bytes(PAGE - offset)
            self._size = size
        return size

    def getvalue(self):
        self._check()
        return self._fetch(0, self._size)

    def flush(self):
        self._check()
        self._drain()

    def close(self):
        self.closed = True
        self._pages.clear()

    def __enter__(self):
        self._check()
        return self

    def __exit__(self, *exc_info):
        self.close()

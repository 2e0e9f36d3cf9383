import itertools
import threading


class PoolClosed(Exception):
    pass


class Pool:
    """Connections (ids) are opened lazily, outside the lock."""

    def __init__(self, size):
        self._size = size
        self._opened = 0
        self._idle = []
        self._busy = set()
        self._closed = False
        self._ids = itertools.count(1)
        self._cond = threading.Condition()

    def _connect(self):
        return f"conn{next(self._ids)}"

    def acquire(self):
        with self._cond:
            while not self._closed and not self._idle and self._opened >= self._size:
                self._cond.wait()
            if self._closed:
                raise PoolClosed
            if self._idle:
                conn = self._idle.pop()
                self._busy.add(conn)
                return conn
            self._opened += 1
        conn = self._connect()
        with self._cond:
            self._busy.add(conn)
        return conn

    def release(self, conn):
        with self._cond:
            self._busy.remove(conn)
            self._idle.append(conn)
            self._cond.notify()

    def discard(self, conn):
        with self._cond:
            self._busy.remove(conn)
            self._opened -= 1
            self._cond.notify()

    def in_use(self):
        with self._cond:
            return self._opened - len(self._idle)

    def close(self):
        with self._cond:
            self._closed = True
            self._cond.notify_all()

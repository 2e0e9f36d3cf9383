"""A log-structured merge tree whose flushes and compactions do not stop readers or writers."""

import threading

_TOMBSTONE = object()


class LsmTree:
    def __init__(self, memtable_size=4):
        self._limit = memtable_size
        self._lock = threading.Lock()
        self._flushing = threading.Lock()
        self._compacting = threading.Lock()
        self._memtable = {}
        self._frozen = {}
        self._segments = ()  # Newest first.

    def put(self, key, value):
        with self._lock:
            self._memtable[key] = value
            full = len(self._memtable) >= self._limit
        if full:
            self.flush()

    def delete(self, key):
        self.put(key, _TOMBSTONE)

    def get(self, key):
        with self._lock:
            tables = (dict(self._memtable), self._frozen, *self._segments)
        for table in tables:
            if key in table:
                value = table[key]
                return None if value is _TOMBSTONE else value
        return None

    def flush(self):
        with self._flushing:
            with self._lock:
                if not self._memtable:
                    return
                self._frozen, self._memtable = self._memtable, {}
            segment = dict(sorted(self._frozen.items()))
            with self._lock:
                self._segments = (segment, *self._segments)
                self._frozen = {}

    def compact(self):
        with self._compacting:
            inputs = self._segments
            if len(inputs) < 2:
                return
            merged = {}
            for segment in reversed(inputs):
                merged.update(segment)
            live = {key: value for key, value in merged.items() if value is not _TOMBSTONE}
            with self._lock:
                newer = self._segments[: -len(inputs)]
                self._segments = (*newer, live)

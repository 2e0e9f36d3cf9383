"""A log-structured merge store with snapshots, over a disk that is kept in memory."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

Record = tuple[str, int, int | None]  # A key, a sequence number, and a value or a tombstone.

MEMTABLE_LIMIT = 6
MAX_RUNS = 3


@dataclass
class Disk:
    """What survives a crash."""

    log: list[Record] = field(default_factory=list)
    runs: list[list[Record]] = field(default_factory=list)  # The oldest first.
    flushed_sequence: int = 0


def _order(record: Record) -> tuple[str, int]:
    return record[0], -record[1]


class LsmStore:
    """Text keys and integer values. A snapshot lasts until it is released, or until a crash."""

    def __init__(self, disk: Disk | None = None) -> None:
        self.disk = Disk() if disk is None else disk
        self._memtable: dict[str, list[Record]] = {}
        self._sequence = self.disk.flushed_sequence
        self._snapshots: dict[int, int] = {}
        self._last_snapshot = 0
        for record in self.disk.log:
            self._apply(record)

    def _apply(self, record: Record) -> None:
        self._memtable.setdefault(record[0], []).append(record)
        self._sequence = record[1]

    def write(self, changes: list[tuple[str, int | None]]) -> None:
        """Make all of the changes in order, or none. A value of None deletes its key."""
        if any(not key for key, _ in changes):
            raise ValueError("empty key")
        for key, value in changes:
            record = (key, self._sequence + 1, value)
            self.disk.log.append(record)
            self._apply(record)
        if len(self.disk.log) >= MEMTABLE_LIMIT:
            self.flush()

    def put(self, key: str, value: int) -> None:
        self.write([(key, value)])

    def delete(self, key: str) -> None:
        self.write([(key, None)])

    def _versions(self, key: str) -> Iterator[Record]:
        """The records of a key, the newest first."""
        yield from reversed(self._memtable.get(key, []))
        for run in reversed(self.disk.runs):
            place = bisect_left(run, key, key=lambda record: record[0])
            while place < len(run) and run[place][0] == key:
                yield run[place]
                place += 1

    def _read(self, key: str, sequence: int) -> int | None:
        return next((value for _, n, value in self._versions(key) if n <= sequence), None)

    def get(self, key: str) -> int | None:
        return self._read(key, self._sequence)

    def get_at(self, snapshot: int, key: str) -> int | None:
        return self._read(key, self._snapshots[snapshot])

    def scan(self, low: str, high: str) -> list[tuple[str, int]]:
        """The entries with low <= key <= high, in order."""
        keys = set(self._memtable)
        for run in self.disk.runs:
            if run[0][0] <= high and low <= run[-1][0]:
                keys.update(record[0] for record in run)
        found = ((key, self.get(key)) for key in sorted(keys) if low <= key <= high)
        return [(key, value) for key, value in found if value is not None]

    def snapshot(self) -> int:
        self._last_snapshot += 1
        self._snapshots[self._last_snapshot] = self._sequence
        return self._last_snapshot

    def release(self, snapshot: int) -> None:
        del self._snapshots[snapshot]

    def _prune(self, records: list[Record], bottom: bool) -> list[Record]:
        """Keep the versions that some reader can see. At the bottom, tombstones hide nothing."""
        readers = [*self._snapshots.values(), self._sequence]
        kept: list[Record] = []
        for _, group in groupby(sorted(records, key=_order), key=lambda record: record[0]):
            versions, newer = [], self._sequence + 1
            for record in group:
                if any(record[1] <= reader < newer for reader in readers):
                    versions.append(record)
                newer = record[1]
            while bottom and versions and versions[-1][2] is None:
                versions.pop()
            kept += versions
        return kept

    def _merge(self, first: int) -> None:
        runs = self.disk.runs
        merged = self._prune([record for run in runs[first:] for record in run], first == 0)
        runs[first:] = [merged] if merged else []

    def flush(self) -> None:
        run = self._prune(self.disk.log, not self.disk.runs)
        if run:
            self.disk.runs.append(run)
        self.disk.flushed_sequence = self._sequence
        self.disk.log, self._memtable = [], {}
        if len(self.disk.runs) > MAX_RUNS:
            self._merge(1)

    def compact(self) -> None:
        self.flush()
        self._merge(0)

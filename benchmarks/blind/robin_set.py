"""A hash set with Robin Hood probing."""

from collections.abc import MutableSet

MIN_SLOTS = 8


class RobinSet(MutableSet):
    """Deletes by shifting back, and grows and shrinks by powers of two."""

    def __init__(self, items=()):
        self._reset(MIN_SLOTS)
        for item in items:
            self.add(item)

    def _reset(self, slots):
        self._table = [None] * slots
        self._count = self._longest = self._cursor = 0

    def _distance(self, index):
        return (index - self._table[index][0]) % len(self._table)

    def _find(self, item):
        code = hash(item)
        for step in range(self._longest + 1):
            index = (code + step) % len(self._table)
            entry = self._table[index]
            if entry is None or self._distance(index) < step:
                break
            if entry[0] == code and entry[1] == item:
                return index
        return None

    def _place(self, entry):
        index, step = entry[0] % len(self._table), 0
        while self._table[index] is not None:
            theirs = self._distance(index)
            if theirs < step:
                self._longest = max(self._longest, step)
                entry, self._table[index], step = self._table[index], entry, theirs
            index, step = (index + 1) % len(self._table), step + 1
        self._table[index] = entry
        self._longest = max(step, self._longest)
        self._count += 1

    def _resize(self, slots):
        entries = [entry for entry in self._table if entry is not None]
        self._reset(slots)
        for entry in entries:
            self._place(entry)

    def add(self, item):
        if self._find(item) is None:
            if (self._count + 1) * 4 > len(self._table) * 3:
                self._resize(len(self._table) * 2)
            self._place((hash(item), item))

    def discard(self, item):
        index = self._find(item)
        if index is None:
            return
        after = (index + 1) % len(self._table)
        while self._table[after] is not None and self._distance(after):
            self._table[index] = self._table[after]
            index, after = after, (after + 1) % len(self._table)
        self._table[index] = None
        self._count -= 1
        if len(self._table) > MIN_SLOTS and self._count * 4 < len(self._table):
            self._resize(len(self._table) // 2)

    def pop(self):
        if not self._count:
            raise KeyError("pop from an empty set")
        while self._table[self._cursor] is None:
            self._cursor = (self._cursor + 1) % len(self._table)
        item = self._table[self._cursor][1]
        self.discard(item)
        return item

    def clear(self):
        self._reset(MIN_SLOTS)

    def copy(self):
        other = RobinSet()
        other._table, other._count = self._table[:], self._count
        other._longest = self._longest
        return other

    __copy__ = copy

    def __contains__(self, item):
        return self._find(item) is not None

    def __iter__(self):
        return (entry[1] for entry in self._table if entry is not None)

    def __len__(self):
        return self._count

"""A double-ended queue kept in fixed-size blocks, with a few spare blocks for reuse."""

from collections.abc import MutableSequence

BLOCK = 16
MAX_SPARE = 2


class BlockDeque(MutableSequence):
    def __init__(self, iterable=()):
        self._spare = []
        self._blocks = []
        self._start = 0  # Offset of the first item in the first block.
        self._size = 0
        self.extend(iterable)

    def _new_block(self):
        return self._spare.pop() if self._spare else [None] * BLOCK

    def _retire(self, block):
        if len(self._spare) < MAX_SPARE:
            self._spare.append(block)

    def _locate(self, index):
        if index < 0:
            index += self._size
        if not 0 <= index < self._size:
            raise IndexError("deque index out of range")
        number, offset = divmod(self._start + index, BLOCK)
        return self._blocks[number], offset

    def __len__(self):
        return self._size

    def __getitem__(self, index):
        block, offset = self._locate(index)
        return block[offset]

    def __setitem__(self, index, item):
        block, offset = self._locate(index)
        block[offset] = item

    def __contains__(self, item):
        stop = self._start + self._size
        for number, block in enumerate(self._blocks):
            base = number * BLOCK
            if item in block[max(self._start - base, 0) : stop - base]:
                return True
        return False

    def append(self, item):
        if self._start + self._size == len(self._blocks) * BLOCK:
            self._blocks.append(self._new_block())
        self._size += 1
        self[-1] = item

    def appendleft(self, item):
        if self._start == 0:
            self._blocks.insert(0, self._new_block())
            self._start = BLOCK
        self._start -= 1
        self._size += 1
        self[0] = item

    def pop(self):
        item, self[-1] = self[-1], None
        self._size -= 1
        if (self._start + self._size) % BLOCK == 0:
            self._retire(self._blocks.pop())
        return item

    def popleft(self):
        item, self[0] = self[0], None
        self._size -= 1
        self._start += 1
        if self._start == BLOCK:
            self._retire(self._blocks.pop(0))
            self._start = 0
        return item

    def extend(self, iterable):
        for item in list(iterable) if iterable is self else iterable:
            self.append(item)

    def extendleft(self, iterable):
        for item in list(iterable) if iterable is self else iterable:
            self.appendleft(item)

    def rotate(self, steps=1):
        if self._size <= 1:
            return
        steps %= self._size
        if self._start == 0 and self._size % BLOCK == 0 and steps % BLOCK == 0:
            # Everything is aligned, so whole blocks can move.
            cut = len(self._blocks) - steps // BLOCK
            self._blocks = self._blocks[cut:] + self._blocks[:cut]
        elif steps <= self._size // 2:
            for _ in range(steps):
                self.appendleft(self.pop())
        else:
            for _ in range(self._size - steps):
                self.append(self.popleft())

    def insert(self, index, item):
        index = max(index + self._size, 0) if index < 0 else min(index, self._size)
        if index < self._size // 2:
            self.appendleft(item)
            for place in range(index):
                self[place] = self[place + 1]
        else:
            self.append(item)
            for place in range(self._size - 1, index, -1):
                self[place] = self[place - 1]
        self[index] = item

    def __delitem__(self, index):
        self._locate(index)
        index %= self._size
        if index < self._size // 2:
            for place in range(index, 0, -1):
                self[place] = self[place - 1]
            self.popleft()
        else:
            for place in range(index, self._size - 1):
                self[place] = self[place + 1]
            self.pop()

    def clear(self):
        while self._blocks:
            self._retire(self._blocks.pop())
        self._start = self._size = 0

    def copy(self):
        other = type(self)()
        other._blocks = [block[:] for block in self._blocks]
        other._start, other._size = self._start, self._size
        return other

    __copy__ = copy

    def __eq__(self, other):
        if not isinstance(other, BlockDeque):
            return NotImplemented
        return list(self) == list(other)

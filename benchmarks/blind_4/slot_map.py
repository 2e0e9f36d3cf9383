"""A dense store of values, each reached by a handle that is never given out twice."""

from __future__ import annotations

from typing import Generic, TypeVar

V = TypeVar("V")

_GENERATION_BITS = 6
_LAST_GENERATION = (1 << _GENERATION_BITS) - 1
_VACANT = -1


class SlotMap(Generic[V]):
    """A handle packs a slot and its generation. A slot that has used them all is retired."""

    def __init__(self) -> None:
        self._values: list[V] = []
        self._owners: list[int] = []  # The slot of each value.
        self._places: list[int] = []  # The place in _values of each slot.
        self._generations: list[int] = []
        self._free: list[int] = []

    def _grow(self) -> None:
        old = len(self._places)
        extra = max(4, min(old, 16))
        self._places += [_VACANT] * extra
        self._generations += [0] * extra
        self._free.extend(reversed(range(old, old + extra)))

    def _handle(self, slot: int) -> int:
        return slot << _GENERATION_BITS | self._generations[slot]

    def _place(self, handle: int) -> int:
        if handle not in self:
            raise KeyError(handle)
        return self._places[handle >> _GENERATION_BITS]

    def _release(self, slot: int) -> None:
        self._places[slot] = _VACANT
        if self._generations[slot] < _LAST_GENERATION:
            self._generations[slot] += 1
            self._free.append(slot)

    def _take(self, place: int) -> V:
        value, slot = self._values[place], self._owners[place]
        moved = self._owners[-1]
        self._values[place] = self._values[-1]
        self._owners[place] = moved
        self._places[moved] = place
        self._values.pop()
        self._owners.pop()
        self._release(slot)
        return value

    def insert(self, value: V) -> int:
        if not self._free:
            self._grow()
        slot = self._free.pop()
        self._places[slot] = len(self._values)
        self._values.append(value)
        self._owners.append(slot)
        return self._handle(slot)

    def __contains__(self, handle: int) -> bool:
        slot = handle >> _GENERATION_BITS
        if not 0 <= slot < len(self._places) or self._places[slot] == _VACANT:
            return False
        return self._handle(slot) == handle

    def __len__(self) -> int:
        return len(self._values)

    def get(self, handle: int) -> V:
        return self._values[self._place(handle)]

    def replace(self, handle: int, value: V) -> V:
        place = self._place(handle)
        old, self._values[place] = self._values[place], value
        return old

    def remove(self, handle: int) -> V:
        return self._take(self._place(handle))

    def purge(self, value: V) -> int:
        """Remove every value that is equal to this one, and say how many there were."""
        before = len(self._values)
        place = 0
        while place < len(self._values):
            if self._values[place] == value:
                self._take(place)
            else:
                place += 1
        return before - len(self._values)

    def handles(self) -> set[int]:
        return {self._handle(slot) for slot in self._owners}

    def clear(self) -> None:
        for slot in self._owners:
            self._release(slot)
        self._values.clear()
        self._owners.clear()

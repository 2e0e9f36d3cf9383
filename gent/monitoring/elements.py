"""The program's own values, by the numbers that the model knows elements by."""

import copy
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import count
from typing import Any

from gent.monitoring.footprints import ATOMS


class Ranks:
    """Equal values share a rank. A rank is free again once no state holds it."""

    def __init__(self) -> None:
        self.values: dict[int, Any] = {}
        self._hashable: dict[Any, int] = {}
        self._unhashable: dict[int, Any] = {}
        self._free: Iterator[int] = count(1)
        self._next = 0

    def rank(self, value: Any) -> int:
        try:
            rank, is_hashable = self._hashable.get(value), True
        except TypeError:
            rank, is_hashable = None, False
        if rank is None:  # A set equals a frozenset, though only one of them has a hash.
            others = self._unhashable if is_hashable else self.values
            rank = next((at for at, each in others.items() if each == value), None)
        if rank is None:
            rank = self._next
            if is_hashable:
                self._hashable[value] = rank
            else:
                value = self._unhashable[rank] = _snapshot(value)
            self.values[rank] = value
            self._next = next(self._free)
        return rank

    def unused(self) -> int:
        return self._next

    def has_by_identity(self, value: Any) -> bool:
        kind: Any = type(value)
        is_token = kind.__eq__ is object.__eq__ and kind.__hash__ is object.__hash__
        return is_token and value in self._hashable

    def keep(self, ranks: Collection[int]) -> None:
        self._free = (each for each in count() if each not in ranks)
        self._next = next(self._free)
        self.values = {at: each for at, each in self.values.items() if at in ranks}
        self._unhashable = {at: each for at, each in self._unhashable.items() if at in ranks}
        self._hashable = {v: at for at, v in self.values.items() if at not in self._unhashable}


def is_constant(value: Any) -> bool:
    return type(value) in ATOMS or (type(value) is tuple and all(map(is_constant, value)))


def _snapshot(value: Any) -> Any:
    """The program may change a value after taking it out, while an equal one is still inside."""
    for copier in (copy.deepcopy, copy.copy):
        with suppress(Exception):
            if (copied := copier(value)) == value:
                return copied
    raise TypeError("the value has no equal copy")

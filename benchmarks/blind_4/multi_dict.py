"""A dictionary with several values for a key, as for query strings and headers."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any, Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_DEAD: Any = object()
_MISSING: Any = object()
_MIN_DEAD = 12


class MultiDict(Generic[K, V]):
    """Pairs in the order of adding. Removal leaves holes, which are swept up in bulk."""

    def __init__(self) -> None:
        self._keys: list[K] = []
        self._values: list[V] = []
        self._index: dict[K, list[int]] = {}
        self._dead = 0

    def _bury(self, places: list[int]) -> None:
        for place in places:
            self._values[place] = _DEAD
        self._dead += len(places)
        while self._values and self._values[-1] is _DEAD:
            self._keys.pop()
            self._values.pop()
            self._dead -= 1
        if self._dead >= _MIN_DEAD and self._dead > len(self):
            self._sweep()

    def _sweep(self) -> None:
        live = [i for i, value in enumerate(self._values) if value is not _DEAD]
        self._keys = [self._keys[i] for i in live]
        self._values = [self._values[i] for i in live]
        self._index = {}
        for place, key in enumerate(self._keys):
            self._index.setdefault(key, []).append(place)
        self._dead = 0

    def add(self, key: K, value: V) -> None:
        self._index.setdefault(key, []).append(len(self._keys))
        self._keys.append(key)
        self._values.append(value)

    def getall(self, key: K, default: Any = _MISSING) -> list[V]:
        if key in self._index:
            return [self._values[place] for place in self._index[key]]
        if default is _MISSING:
            raise KeyError(key)
        return default

    def popall(self, key: K, default: Any = _MISSING) -> list[V]:
        values = self.getall(key, default)
        if key in self._index:
            del self[key]
        return values

    def __getitem__(self, key: K) -> V:
        return self._values[self._index[key][0]]

    def __setitem__(self, key: K, value: V) -> None:
        """Replace the key's first value where it stands, and drop its others."""
        if key not in self._index:
            self.add(key, value)
            return
        first, *rest = self._index[key]
        self._values[first] = value
        self._index[key] = [first]
        self._bury(rest)

    def __delitem__(self, key: K) -> None:
        self._bury(self._index.pop(key))

    def __contains__(self, key: object) -> bool:
        return key in self._index

    def __iter__(self) -> Iterator[K]:
        return iter(self._index)

    def __len__(self) -> int:
        return len(self._keys) - self._dead

    def clear(self) -> None:
        self._keys, self._values, self._index, self._dead = [], [], {}, 0

    def copy(self) -> MultiDict[K, V]:
        other: MultiDict[K, V] = MultiDict()
        other._keys = list(self._keys)
        other._values = list(self._values)
        other._index = {key: list(places) for key, places in self._index.items()}
        other._dead = self._dead
        return other

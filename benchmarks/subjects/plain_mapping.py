"""A work-alike of `dict` that inherits no method."""

from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import Any

MISSING = object()


class PlainMapping:
    """Entries are [key, value] lists, held in order of insertion and in a chain for each hash."""

    def __init__(self, items: Any = (), /, **named: Any) -> None:
        self.clear()
        self.update(items, **named)

    @classmethod
    def fromkeys(cls, keys: Iterable[Any], value: Any = None) -> "PlainMapping":
        mapping = cls()
        for key in keys:
            mapping[key] = value
        return mapping

    def __getitem__(self, key: Any) -> Any:
        entry = self._find(key)
        if entry is None:
            raise KeyError
        return entry[1]

    def __setitem__(self, key: Any, value: Any) -> None:
        entry = self._find(key)
        if entry is None:
            entry = [key, value]
            self._entries.append(entry)
            self._chains.setdefault(hash(key), []).append(entry)
        else:
            entry[1] = value

    def __delitem__(self, key: Any) -> None:
        entry = self._find(key)
        if entry is None:
            raise KeyError
        self._entries = [held for held in self._entries if held is not entry]
        chain = self._chains.pop(hash(key))
        if len(chain) > 1:
            self._chains[hash(key)] = [held for held in chain if held is not entry]

    def __contains__(self, key: object) -> bool:
        return self._find(key) is not None

    def __iter__(self) -> Iterator[Any]:
        return (entry[0] for entry in self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PlainMapping | Mapping):
            return NotImplemented
        if len(self) != len(other):
            return False
        return all(key in other and other[key] == value for key, value in self._entries)

    def __copy__(self) -> "PlainMapping":
        return self.copy()

    def keys(self) -> KeysView[Any]:
        return KeysView(self)

    def values(self) -> ValuesView[Any]:
        return ValuesView(self)

    def items(self) -> ItemsView[Any, Any]:
        return ItemsView(self)

    def get(self, key: Any, default: Any = None) -> Any:
        entry = self._find(key)
        return default if entry is None else entry[1]

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, default: Any = MISSING) -> Any:
        if key not in self and default is not MISSING:
            return default
        value = self[key]
        del self[key]
        return value

    def popitem(self) -> tuple[Any, Any]:
        if not self._entries:
            raise KeyError
        key, value = self._entries[-1]
        del self[key]
        return key, value

    def update(self, items: Any = (), /, **named: Any) -> None:
        if hasattr(items, "keys"):
            keys = items.keys()
            items = [(key, items[key]) for key in keys]
        for key, value in items:
            self[key] = value
        for key, value in named.items():
            self[key] = value

    def clear(self) -> None:
        self._entries: list[list[Any]] = []
        self._chains: dict[int, list[list[Any]]] = {}

    def copy(self) -> "PlainMapping":
        return type(self)(self._entries)

    def _find(self, key: Any) -> list[Any] | None:
        for entry in self._chains.get(hash(key), ()):
            if entry[0] is key or entry[0] == key:
                return entry
        return None

"""Arguments that are iterables: seeing their items without taking them from the class."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

_WRAPPED_MODULES = ("builtins", "itertools", "_collections")


class Recording:
    """Stands in for an iterator, and notes what the class takes from it."""

    def __init__(self, source: Iterator[Any]) -> None:
        self._source, self._is_spent = source, False
        self._taken: list[Any] = []

    def __iter__(self) -> "Recording":
        return self

    def __next__(self) -> Any:
        try:
            self._taken.append(next(self._source))
        except StopIteration:
            self._is_spent = True
            raise
        return self._taken[-1]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._source, name)

    def recorded(self) -> list[Any] | None:
        """All the items, or None if the class has left some."""
        return self._taken if self._is_spent else None


def can_record(real: Any) -> bool:
    """Whether it is an iterator and nothing more, unlike a file or a cursor."""
    return isinstance(real, Iterator) and type(real).__module__ in _WRAPPED_MODULES


def items_of(real: Any, width: int) -> list[tuple[Any, ...]] | None:
    """The items as rows of one value, or of a key and a value. None if they cannot be seen."""
    if isinstance(real, Recording):
        real = real.recorded()
    if not isinstance(real, Collection):
        return None
    if isinstance(real, Mapping):
        # To a class of single values it may mean its keys, or their counts.
        return list(real.items()) if width == 2 else None
    if hasattr(real, "keys"):
        return None
    if width == 1:
        return [(each,) for each in real]
    rows = list(real)
    if all(isinstance(each, tuple | list) and len(each) == width for each in rows):
        return [tuple(each) for each in rows]
    return None

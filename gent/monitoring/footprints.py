"""A cheap picture of an object's insides, to notice a change that no call accounts for."""

import enum
import threading
from array import array
from collections import OrderedDict, deque
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

ATOMS = frozenset([int, float, bool, str, bytes, complex, type(None)])

_CONTAINERS = (OrderedDict, dict, list, tuple, deque, set, frozenset, bytearray, array)
_STATELESS = (type, FunctionType, BuiltinFunctionType, MethodType, ModuleType, enum.Enum)
# An object only uses these. They change by themselves, and hold nothing that a spec speaks of.
_SERVICES = ("logging", "loguru", "structlog", "threading", "random", "re", "pathlib")
_LOCKS = (type(threading.Lock()), type(threading.RLock()))
_MOST_OBJECTS = 100
_MOST_ITEMS = 500
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8


class Footprint(NamedTuple):
    marks: list[Any]  # Holds no object of the program's, and so keeps none alive.
    size: int
    complete: bool  # Whether every change to the object changes the marks.


class _Layout(NamedTuple):
    container: Any  # The built-in container that the class extends, if any.
    has_attributes: bool
    is_plain: bool  # Whether those two are all that its objects hold.


def footprint(root: Any, is_token: Callable[[Any], bool] | None = None) -> Footprint:
    """`is_token` picks the elements of which only the identity matters."""
    marks: list[Any] = []
    pending, seen, size, complete = [root], {id(root)}, 0, True
    for value in islice(pending, _MOST_OBJECTS):
        layout = _layout(type(value), value is root)  # type: ignore[arg-type]
        items: list[Any] = []
        if container := layout.container:
            length = container.__len__(value)
            marks.append(length)
            size += max(length - _MOST_ITEMS, 0)
            items += islice(container.__iter__(value), _MOST_ITEMS)
            if issubclass(container, dict):
                items += islice(dict.values(value), _MOST_ITEMS)
            complete = complete and length <= _MOST_ITEMS
        if layout.has_attributes:
            state: Any = object.__getstate__(value)  # With slots, it is a pair of dictionaries.
            for attributes in filter(None, state if type(state) is tuple else [state]):
                items += attributes.values()
        complete = complete and layout.is_plain
        size += len(items)
        if not ATOMS.issuperset(map(type, items)):
            for at, item in enumerate(items):
                if type(item) not in ATOMS:
                    items[at] = identity = id(item)
                    if identity not in seen and not (is_token and is_token(item)):
                        seen.add(identity)
                        pending.append(item)
        marks.append(items)
    return Footprint(marks, size, complete and len(pending) <= _MOST_OBJECTS)


@lru_cache(maxsize=256)
def _layout(kind: type, is_root: bool) -> _Layout:
    is_service = any(str(c.__module__).partition(".")[0] in _SERVICES for c in kind.__mro__)
    if (is_service and not is_root) or issubclass(kind, _STATELESS + _LOCKS) or kind is object:
        return _Layout(None, has_attributes=False, is_plain=True)
    container = next((each for each in _CONTAINERS if issubclass(kind, each)), None)
    in_python = [
        c for c in kind.__mro__ if c.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE
    ]
    native = [c for c in kind.__mro__[:-1] if c not in in_python]
    known = (*_CONTAINERS, *ATOMS)
    is_plain = all(c in known or c.__name__ in ("defaultdict", "Generic") for c in native)
    return _Layout(container, bool(in_python), is_plain)

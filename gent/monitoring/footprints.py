"""A cheap picture of an object's insides, to notice a change that no call accounts for."""

import enum
import threading
from array import array
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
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
_MOST_OBJECTS, _OUTERMOST = 100, 20
_MOST_ITEMS = 500
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
# As good as `id`, which is several times slower in a process that has an audit hook.
_identity = object.__hash__


class Footprint(NamedTuple):
    marks: list[Any]  # Holds no object of the program's, and so keeps none alive.
    size: int
    complete: bool  # Whether every change to the object changes the marks.


class _Layout(NamedTuple):
    container: Any  # The built-in container that the class extends, if any.
    attributes: Callable[[Any], Iterable[Any]] | None
    is_plain: bool  # Whether those two are all that its objects hold.


def footprint(root: Any, tokens: Iterable[type] = ()) -> Footprint:
    """`tokens` are the types of elements of which only the identity matters."""
    marks: list[Any] = []
    pending, seen, size, complete = [root], {_identity(root)}, 0, True
    for count, value in enumerate(pending):
        # Once some objects are sure to go unseen, it is worth seeing only the outermost.
        if len(pending) > _MOST_OBJECTS and count >= _OUTERMOST:
            break
        container, attributes, is_plain = _layout(type(value), not count)  # type: ignore[arg-type]
        groups: list[list[Any]] = []  # Keys and values are apart, since each are mostly alike.
        if container:
            length = container.__len__(value)
            marks.append(length)
            groups.append(list(islice(container.__iter__(value), _MOST_ITEMS)))
            if issubclass(container, dict):
                groups.append(list(islice(dict.values(value), _MOST_ITEMS)))
            if length > _MOST_ITEMS:
                size, complete = size + length - _MOST_ITEMS, False
        if attributes:
            groups.append(list(attributes(value)))
        complete = complete and is_plain
        for items in groups:
            size += len(items)
            kinds = set(map(type, items))
            if kinds <= ATOMS:
                marks.append(items)
                continue
            if kinds.isdisjoint(ATOMS):
                own = list(map(_identity, items))
            else:
                own = [item if type(item) in ATOMS else _identity(item) for item in items]
            marks.append(own)
            if len(pending) <= _MOST_OBJECTS and (inner := kinds.difference(ATOMS, tokens)):
                for item, mark in zip(items, own, strict=True):
                    if type(item) in inner and mark not in seen:
                        seen.add(mark)
                        pending.append(item)
                        if len(pending) > _MOST_OBJECTS:
                            break
    return Footprint(marks, size, complete and len(pending) <= _MOST_OBJECTS)


def _in_dictionary(value: Any) -> Iterable[Any]:
    return object.__getattribute__(value, "__dict__").values()  # type: ignore[no-any-return]


def _in_slots_too(value: Any) -> Iterable[Any]:
    state: Any = object.__getstate__(value)  # With slots, it is a pair of dictionaries.
    tables = state if type(state) is tuple else [state]
    return [each for table in tables if table for each in table.values()]


@lru_cache(maxsize=256)
def _layout(kind: type, is_root: bool) -> _Layout:
    is_service = any(str(c.__module__).partition(".")[0] in _SERVICES for c in kind.__mro__)
    if (is_service and not is_root) or issubclass(kind, _STATELESS + _LOCKS) or kind is object:
        return _Layout(None, None, is_plain=True)
    container = next((each for each in _CONTAINERS if issubclass(kind, each)), None)
    in_python = [
        c for c in kind.__mro__ if c.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE
    ]
    native = [c for c in kind.__mro__[:-1] if c not in in_python]
    known = (*_CONTAINERS, *ATOMS)
    is_plain = all(c in known or c.__name__ in ("defaultdict", "Generic") for c in native)
    if any(vars(each).get("__slots__") for each in in_python):
        return _Layout(container, _in_slots_too, is_plain)
    has_dictionary = bool(in_python and kind.__dictoffset__)
    return _Layout(container, _in_dictionary if has_dictionary else None, is_plain)

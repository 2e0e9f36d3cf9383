"""What an object holds, and which numbers its code names. Both are read without calling it."""

import dis
import io
import sys
from array import array
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from gc import get_referents
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

from ..sorts import Mock

_ATOM, _ELEMENT, _SHARED, _FROZEN, _MUTABLE, _NATIVE, _BUFFER, _VALUE = range(8)
_MOST_NODES = 2000
# They are native and never change, and their `repr` says all.
_VALUES = {("decimal", "Decimal")} | {
    ("datetime", each) for each in ("date", "time", "datetime", "timedelta")
}
_PYTHON_CLASS = 1 << 9  # The flags of a class that a `class` statement made.
_IMMUTABLE_CLASS = 1 << 8
_SMALL_INT = dis.opmap.get("LOAD_SMALL_INT")  # From 3.14, these are not among the constants.
_SIZED = {list, dict, set, deque, OrderedDict, defaultdict, bytearray, tuple, str, bytes}

_kinds: dict[type, int] = {
    **dict.fromkeys([int, bool, float, str, bytes, type(None), complex, range], _ATOM),
    **dict.fromkeys([bytearray, array], _BUFFER),
    **dict.fromkeys([tuple, frozenset, MethodType, object], _FROZEN),
    **dict.fromkeys([list, dict, set, deque, OrderedDict, defaultdict], _MUTABLE),
    **dict.fromkeys([CellType, SimpleNamespace], _MUTABLE),
    **dict.fromkeys([FunctionType, BuiltinFunctionType, ModuleType, CodeType], _SHARED),
}


class _Written(str):
    """An amount or a date, as its `repr`."""


class Insides(NamedTuple):
    fingerprint: tuple[Any, ...]
    mutable: set[int]  # The identities of the parts that can change.
    is_whole: bool  # False if a part is native or on disk, or there are too many.

    def outline(self) -> tuple[Any, ...]:
        """The fingerprint without the numbers, since counters, addresses and times never repeat."""
        return tuple(
            [each for each in self.fingerprint if type(each) not in (int, float, _Written)]
        )


def insides(*roots: Any, but: Sequence[Any] = ()) -> Insides:
    """It marks where the objects in `but` are held, and does not look into them."""
    pending, marks, is_whole = list(roots), list[Any](), True
    seen = {id(each): -1 - at for at, each in enumerate(but)}
    mutable = set()
    for part in pending:
        kind = _kinds.get(type(part))
        if kind is None:
            kind = _kinds[type(part)] = _classify(type(part))
        if kind == _ATOM:
            marks.append(part)
        elif kind == _ELEMENT:
            marks.append((part.label, part.rank))
        elif kind == _SHARED:
            marks.append(part if isinstance(part, type) else type(part))
        elif kind == _VALUE:
            marks.append(_Written(repr(part)))
        elif kind == _BUFFER:
            marks.append(bytes(part))
            mutable.add(id(part))
        elif id(part) in seen:
            marks.append(("again", seen[id(part)]))
        elif len(pending) > _MOST_NODES:
            is_whole = False
        else:
            seen[id(part)] = len(seen)
            inner = get_referents(part)
            if type(part) is dict and len(inner) == len(part):
                inner += part  # Keys that are all strings are left out otherwise.
            marks.append((type(part), len(inner)))
            pending += inner
            if kind != _FROZEN:
                mutable.add(id(part))
                is_whole = is_whole and kind == _MUTABLE
    return Insides(tuple(marks), mutable, is_whole)


def _classify(kind: type) -> int:
    if issubclass(kind, Mock):
        return _ELEMENT
    if (kind.__module__, kind.__name__) in _VALUES:
        return _VALUE
    if issubclass(kind, type) or kind.__module__.partition(".")[0] in ("logging", "_thread"):
        return _SHARED
    native = next(
        base
        for base in kind.__mro__
        if base.__flags__ & (_PYTHON_CLASS | _IMMUTABLE_CLASS) != _PYTHON_CLASS
    )
    if issubclass(kind, io.IOBase) or kind.__module__.startswith("pathlib"):
        return _NATIVE
    if native is object or _kinds.get(native) in (_MUTABLE, _FROZEN):
        return _MUTABLE
    return _NATIVE


def constants_of(*roots: Any) -> list[int]:
    """The integers in the objects, in their classes, and in the code of those, least first."""
    marks = insides(*roots).fingerprint
    found = {each for each in marks if type(each) is int}
    for kind in _own_classes(marks, roots):
        members = (each for name, each in vars(kind).items() if name != "__firstlineno__")
        found.update(_numbers(members, set()))
    return sorted(found)


def gauges(real: Any) -> list[int]:
    """A number for each attribute: its value, its length, or whether it is there."""
    parts = get_referents(real)
    if len(parts) < 3 and parts and type(parts[0]) is dict:  # Its attributes are in a dict.
        parts = list(parts[0].values())
    found = []
    for part in parts[:30]:
        if type(part) in _SIZED:
            found.append(len(part))
        else:
            found.append(part if type(part) in (int, bool) else part is not None)
    return found


def _own_classes(marks: Iterable[Any], roots: Sequence[Any]) -> Iterator[type]:
    kinds = {each[0] for each in marks if type(each) is tuple and isinstance(each[0], type)}
    for base in {base for kind in kinds for base in kind.__mro__}:
        is_standard = base.__module__.partition(".")[0] in sys.stdlib_module_names
        if not is_standard or any(type(each) is base for each in roots):
            yield base


def _numbers(members: Iterable[Any], seen: set[CodeType]) -> Iterator[int]:
    for member in members:  # Not `isinstance`, which a proxy would answer by running its code.
        if issubclass(type(member), property):
            member = member.fget
        if type(member) in (staticmethod, classmethod):
            member = member.__func__
        if type(member) is int:
            yield member
        elif type(member) is tuple:
            yield from (each for each in member[:50] if type(each) is int)
        elif type(member) is FunctionType and member.__code__ not in seen:
            code, names = member.__code__, member.__globals__
            seen.add(code)
            named = [names[name] for name in code.co_names if name in names]
            own = [e for e in named if type(e) is not FunctionType or e.__globals__ is names]
            defaults = [*(member.__defaults__ or ()), *(member.__kwdefaults__ or {}).values()]
            yield from _numbers([code, *own, *defaults, vars(member).get("__wrapped__")], seen)
        elif type(member) is CodeType:
            yield from _numbers(member.co_consts, seen)
            pairs = zip(member.co_code[::2], member.co_code[1::2], strict=True)
            yield from (argument for opcode, argument in pairs if opcode == _SMALL_INT)

"""What a type annotation says about the values to try."""

import collections
import enum
import inspect
import sys
import types
import typing
from collections import abc
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import Parameter
from typing import Any

from gent.contracts.routines import Routine, constructor_of
from gent.contracts.sources import package_of, visible
from gent.contracts.spelling import Speller, literal


@dataclass(frozen=True)
class Scalar:
    kind: type  # int, float, str or bytes


@dataclass(frozen=True)
class Choice:
    texts: tuple[str, ...]
    kind: type | None = None


@dataclass(frozen=True)
class Either:
    options: tuple["Shape", ...]


@dataclass(frozen=True)
class Collection:
    kind: str  # list, tuple, set or dict
    element: "Shape"
    value: "Shape | None" = None  # Of a dict.
    wrapper: str = ""  # What to call on the display: `frozenset`, say.


@dataclass(frozen=True)
class Record:
    """A tuple of fixed length, or with `keys` a TypedDict."""

    parts: tuple["Shape", ...]
    keys: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Callback:
    result: "Shape"


@dataclass(frozen=True)
class Instance:
    kind: type


@dataclass(frozen=True)
class Unknown:
    reason: str = field(compare=False)


Shape = Scalar | Choice | Either | Collection | Record | Callback | Instance | Unknown

INTEGER = Scalar(int)
BOOLEAN = Choice(("False", "True"), bool)
NONE = Choice(("None",))

_LISTS = (list, abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection, abc.Reversible)
_SETS = (set, abc.Set, abc.MutableSet)
_DICTS = (dict, abc.Mapping, abc.MutableMapping)
_WRAPPED: dict[type, str] = {
    frozenset: "set",
    collections.deque: "list",
    collections.OrderedDict: "dict",
}
_STANDARD = {
    "decimal.Decimal": ["'0'", "'1'", "'-1'", "'0.01'", "'0.005'", "'2.50'", "'-7.25'", "'100'"],
    "fractions.Fraction": ["0", "1", "-1", "1, 2", "-2, 3", "7, 2", "100"],
    "datetime.date": ["2000, 1, 1", "2000, 2, 29", "1999, 12, 31", "2023, 2, 28", "2024, 7, 15"],
    "datetime.datetime": ["2000, 1, 1", "2000, 2, 29, 12, 30", "1999, 12, 31, 23, 59, 59"],
    "datetime.timedelta": ["0", "seconds=1", "days=1", "days=-1", "hours=36", "days=366"],
    "builtins.complex": ["0", "1", "0, 1", "-1.5, 2"],
    "builtins.bytearray": ["", "b'a'", "b'\\x00\\xff'", "b'abc'"],
}


class ShapeReader:
    def __init__(self, speller: Speller) -> None:
        self.speller = speller
        self._reading: list[Any] = []

    def of_parameter(self, routine: Routine, parameter: Parameter) -> Shape:
        annotation = parameter.annotation
        if routine.is_generated:  # A dataclass keeps the annotations that can be resolved.
            with suppress(Exception):
                annotation = typing.get_type_hints(routine.owner)[parameter.name]
        if annotation is Parameter.empty:
            if type(parameter.default) not in (int, float, bool, str, bytes):
                return Unknown("it has no annotation")
            annotation = type(parameter.default)
        scope = visible(routine.body)
        if routine.owner:
            scope = {routine.owner.__name__: routine.owner} | scope | {"Self": routine.owner}
        shape = self.read(annotation, scope)
        if parameter.kind is Parameter.VAR_POSITIONAL and not isinstance(shape, Unknown):
            return Collection("tuple", shape)
        return shape

    def read(self, annotation: Any, scope: dict[str, Any]) -> Shape:
        if any(annotation is each for each in self._reading):
            return Unknown("its type contains itself")
        self._reading.append(annotation)
        try:
            return self._read(annotation, scope)
        finally:
            self._reading.pop()

    def _read(self, annotation: Any, scope: dict[str, Any]) -> Shape:
        if isinstance(annotation, str | typing.ForwardRef):
            text = getattr(annotation, "__forward_arg__", annotation)
            try:
                return self.read(eval(str(text), scope), scope)
            except Exception:
                return Unknown(f"`{text}` cannot be resolved")
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if annotation is None or annotation is type(None):
            return NONE
        if annotation in (Any, object, abc.Hashable, typing.Hashable):
            return INTEGER  # The one kind of value that nearly all code can hash, order and add.
        if annotation is typing.Self:
            return self.read(scope.get("Self"), scope)
        if isinstance(annotation, typing.TypeVar):
            bound = next(iter(annotation.__constraints__), annotation.__bound__)
            is_loose = bound is None or getattr(bound, "_is_protocol", False)
            return INTEGER if is_loose else self.read(bound, scope)
        for alias in ("__supertype__", "__value__"):  # NewType, and `type X = ...`
            if not inspect.isclass(annotation) and hasattr(annotation, alias):
                return self.read(getattr(annotation, alias), scope)
        if origin in (typing.Annotated, typing.Final, typing.Required, typing.NotRequired):
            return self.read(arguments[0], scope)
        if origin is typing.Literal:
            return Choice(tuple(map(self._constant, arguments)))
        if origin is abc.Callable and arguments:
            result = self.read(arguments[-1], scope)
            return result if isinstance(result, Unknown) else Callback(result)
        parts = [self.read(each, scope) for each in arguments if each is not ...]
        if origin in (typing.Union, types.UnionType):
            known = tuple(each for each in parts if not isinstance(each, Unknown))
            return Either(known) if known else parts[0]
        if unknown := next((each for each in parts if isinstance(each, Unknown)), None):
            return unknown
        kind = origin or annotation
        if kind is tuple and origin and ... not in arguments and annotation is not typing.Tuple:  # noqa: UP006
            return Record(tuple(parts))
        if not inspect.isclass(kind):
            return Unknown(f"gent has no values for `{annotation}`")
        return self._collection(kind, parts) or self._of_class(kind, scope)

    def _collection(self, kind: type, parts: list[Shape]) -> Shape | None:
        element, value, *_ = *parts, INTEGER, INTEGER
        display, wrapper = _WRAPPED.get(kind), ""
        if display:
            wrapper = self.speller.of_class(kind) or ""
        elif kind is abc.Iterator:
            display, wrapper = "list", "iter"
        for name, kinds in (("list", _LISTS), ("set", _SETS), ("dict", _DICTS), ("tuple", [tuple])):
            display = name if kind in kinds else display
        if display is None:
            return None
        return Collection(display, element, value if display == "dict" else None, wrapper)

    def _of_class(self, kind: type, scope: dict[str, Any]) -> Shape:
        if kind is bool:
            return BOOLEAN
        if kind in (int, float, str, bytes):
            return Scalar(kind)
        if typing.is_typeddict(kind):
            fields = kind.__annotations__
            parts = tuple(self.read(each, scope) for each in fields.values())
            return next((p for p in parts if isinstance(p, Unknown)), Record(parts, tuple(fields)))
        samples = _STANDARD.get(f"{kind.__module__}.{kind.__name__}")
        is_enum = issubclass(kind, enum.Enum)
        is_standard = package_of(kind) in sys.stdlib_module_names
        if (is_standard and not (samples or is_enum)) or not (name := self.speller.of_class(kind)):
            return Unknown(f"gent has no values for `{kind.__name__}`")
        if samples:
            return Choice(tuple(f"{name}({each})" for each in samples), kind)
        if issubclass(kind, enum.Enum):
            return Choice(tuple(map(self._constant, kind)), kind)
        concrete = tuple(Instance(each) for each in _family(kind) if self._can_make(each))
        if not concrete:
            return Unknown(f"`{kind.__name__}` has no class that gent can construct")
        return concrete[0] if len(concrete) == 1 else Either(concrete)

    def _can_make(self, kind: type) -> bool:
        if inspect.isabstract(kind) or getattr(kind, "_is_protocol", False):
            return False
        is_plain = kind.__init__ is object.__init__  # type: ignore[misc]
        has_code = inspect.isfunction(constructor_of(kind).body)
        return bool(self.speller.of_class(kind)) and (has_code or is_plain or _is_python(kind))

    def _constant(self, value: Any) -> str:
        if not isinstance(value, enum.Enum):
            return literal(value)
        kind = self.speller.of_class(type(value))
        return f"{kind}.{value.name}" if value.name.isidentifier() else f"{kind}[{value.name!r}]"


def _is_python(kind: type) -> bool:
    return any(inspect.isfunction(each) for each in vars(kind).values())


def _family(kind: type) -> list[type]:
    """The class and its subclasses in the same module, which do not depend on what is imported."""
    classes = [
        each for each in vars(sys.modules[kind.__module__]).values() if inspect.isclass(each)
    ]
    return list(dict.fromkeys([kind, *(each for each in classes if kind in each.__mro__)]))

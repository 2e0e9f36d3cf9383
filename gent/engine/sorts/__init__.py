"""Sorts: the kinds of value that calls take and give. Each is defined once, in this package."""

from .arguments import Durations, Failing, IterationFailed, LeftOut, OneShot, failing_after
from .base import Draws, NotOfSort, Objects, Sort
from .containers import (
    NOTHING,
    DictOf,
    FrozenDict,
    ListOf,
    OptionalOf,
    SetOf,
    TupleOf,
    Unknown,
    order_key,
)
from .elements import Elements, Members, Mock, Ordered
from .listed import drawn_from, only_these, with_values
from .numbers import Booleans, Integers, Reals
from .opaque import Opaque
from .text import Bytes, Strings

# By the language's names. One with parts is made from their sorts, and any other from its name.
BUILT_IN: dict[str, type[Sort]] = {
    "int": Integers,
    "bool": Booleans,
    "real": Reals,
    "str": Strings,
    "bytes": Bytes,
    "list": ListOf,
    "set": SetOf,
    "dict": DictOf,
    "tuple": TupleOf,
    "optional": OptionalOf,
    "unknown": Unknown,
}

__all__ = [
    "BUILT_IN",
    "Durations",
    "Failing",
    "IterationFailed",
    "LeftOut",
    "OneShot",
    "Opaque",
    "Unknown",
    "drawn_from",
    "failing_after",
    "only_these",
    "order_key",
    "with_values",
    "NOTHING",
    "Booleans",
    "Bytes",
    "DictOf",
    "Draws",
    "Elements",
    "FrozenDict",
    "Integers",
    "ListOf",
    "Members",
    "Mock",
    "NotOfSort",
    "Objects",
    "OptionalOf",
    "Ordered",
    "Reals",
    "SetOf",
    "Sort",
    "Strings",
    "TupleOf",
]

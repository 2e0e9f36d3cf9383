"""Sorts: the kinds of value that calls take and give. Each is defined once, in this package."""

from .base import Draws, NotOfSort, Objects, Sort
from .containers import NOTHING, DictOf, FrozenDict, ListOf, OptionalOf, SetOf, TupleOf
from .elements import Elements, Members, Mock, Ordered
from .numbers import Booleans, Integers, Reals
from .text import Bytes, Strings

__all__ = [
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

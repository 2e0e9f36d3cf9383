"""The sorts that Python's annotations stand for, which code with contracts is called with."""

from .compounds import Callbacks, Collections, Records, TypedDicts, Unions, inner_sorts
from .numbers import Decimals, Floats, Ints, Moments
from .objects import Constructed, Invocations, Used
from .samples import ABSENT, BOOL, NONE, AnnotatedSort, Given, Samples
from .text import Texts

__all__ = [
    "ABSENT",
    "BOOL",
    "NONE",
    "AnnotatedSort",
    "Callbacks",
    "Collections",
    "Constructed",
    "Decimals",
    "Floats",
    "Given",
    "Ints",
    "Invocations",
    "Moments",
    "Records",
    "Samples",
    "Texts",
    "TypedDicts",
    "Unions",
    "Used",
    "inner_sorts",
]

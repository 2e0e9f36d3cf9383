"""The spec as a program that gives the value of any term."""

from math import ceil, floor

from ..sorts import NOTHING, FrozenDict, order_key
from ..sorts.rounding import equal_reals, real
from .equality import Equality
from .evaluation import Model, Signature
from .machines import Machine, Outcome, Record, options
from .terms import ABSENT, Open, Term, Undefined, any_of, attempt, divide, multiply
from .values import (
    beyond_doubt,
    bounded,
    counting,
    defined,
    item,
    leaves,
    length,
    power,
    present,
    ratio,
    remainder,
    repeated,
    replaced,
    short,
    sliced,
    some,
    spliced,
    stored,
    unambiguous,
    whole_power,
    without,
)

__all__ = [
    "beyond_doubt",
    "bounded",
    "counting",
    "defined",
    "item",
    "leaves",
    "length",
    "order_key",
    "power",
    "present",
    "ratio",
    "remainder",
    "repeated",
    "replaced",
    "short",
    "sliced",
    "some",
    "spliced",
    "stored",
    "unambiguous",
    "whole_power",
    "without",
    "ceil",
    "floor",
    "NOTHING",
    "FrozenDict",
    "Machine",
    "Outcome",
    "Record",
    "options",
    "equal_reals",
    "real",
    "ABSENT",
    "Equality",
    "Model",
    "Open",
    "Signature",
    "Term",
    "Undefined",
    "any_of",
    "attempt",
    "divide",
    "multiply",
]

"""One meaning for the parameters' operations, which the evaluator and the mocks share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gent.language.spec.model import Operation, Sort, Term
from gent.language.spec.rules import Rule

Table = dict[tuple[int, ...], int]


class Given(NamedTuple):
    """What the user's own values for a parameter fix: their number, and operations on them."""

    sizes: Mapping[Sort, int] = {}
    tables: Mapping[Operation, Table] = {}
    ascending: frozenset[Sort] = frozenset()
    pools: Mapping[Sort, tuple[Any, ...]] = {}  # The only values that a built-in sort may have.


class Algebra(NamedTuple):
    """Elements are the numbers from 0 up, and each operation is arithmetic on them."""

    meanings: Mapping[Operation, Rule] = {}
    sizes: Mapping[Sort, int] = {}  # Absent where there is no end to them.
    orders: Mapping[Sort, Term] = {}  # `A >= B`, for the variables A and B.
    pools: Mapping[Sort, tuple[Any, ...]] = {}  # As in Given.

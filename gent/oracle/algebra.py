"""One meaning for the parameters' operations, which the evaluator and the mocks share."""

from dataclasses import dataclass, field

from gent.spec.model import Operation, Sort, Term
from gent.spec.rules import Rule

Table = dict[tuple[int, ...], int]


@dataclass(frozen=True)
class Given:
    """What the user's own values for a parameter fix: their number, and operations on them."""

    sizes: dict[Sort, int] = field(default_factory=dict)
    tables: dict[Operation, Table] = field(default_factory=dict)
    ascending: frozenset[Sort] = frozenset()


@dataclass(frozen=True)
class Algebra:
    """Elements are the numbers from 0 up, and each operation is arithmetic on them."""

    meanings: dict[Operation, Rule] = field(default_factory=dict)
    sizes: dict[Sort, int] = field(default_factory=dict)  # Absent where there is no end to them.
    orders: dict[Sort, Term] = field(default_factory=dict)  # `A >= B`, for the variables A and B.

"""Reals that a float would not hold exactly, and the comparisons that rounding could turn.

The model computes with exact fractions, and a class with floats. Sums and products of the reals
that gent gives are exact in both. Anything else, such as a third, is marked as `Rounded`, and so
is all that is computed from it.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

T = TypeVar("T")

_FINEST = 2**24  # A product of two reals in such steps is still exact as a float.
_MOST_WAYS = 81
TOLERANCE = 1e-5  # A class may add such a real to a timestamp, or keep it in microseconds.


class _Verdicts:
    """How each close comparison goes in the evaluation under way: -1, 0 or 1 for <, = and >."""

    def __init__(self) -> None:
        self.given: list[int] | None = None  # None: compare exactly.
        self.made: dict[tuple[Any, Any], int] = {}


_verdicts = _Verdicts()


def _order(left: Any, right: Any) -> int:
    given, made = _verdicts.given, _verdicts.made
    gap = left.numerator * right.denominator - right.numerator * left.denominator
    exact = int(gap > 0) - int(gap < 0)
    if given is None or not is_in_doubt(left, right):
        return exact
    left, right = Fraction(left), Fraction(right)
    if (right, left) in made:
        return -made[right, left]
    return made.setdefault((left, right), given[len(made)] if len(made) < len(given) else exact)


def _marking(name: str) -> Any:
    plain = getattr(Fraction, name)
    return lambda *operands: Rounded(*plain(*operands).as_integer_ratio())


class Rounded(Fraction):
    __slots__ = ()
    __add__, __radd__ = _marking("__add__"), _marking("__radd__")
    __sub__, __rsub__ = _marking("__sub__"), _marking("__rsub__")
    __mul__, __rmul__ = _marking("__mul__"), _marking("__rmul__")
    __truediv__, __rtruediv__ = _marking("__truediv__"), _marking("__rtruediv__")
    __neg__, __abs__, __pow__ = _marking("__neg__"), _marking("__abs__"), _marking("__pow__")

    def __lt__(self, other: Any) -> bool:
        return _order(self, other) < 0

    def __le__(self, other: Any) -> bool:
        return _order(self, other) <= 0

    def __gt__(self, other: Any) -> bool:
        return _order(self, other) > 0

    def __ge__(self, other: Any) -> bool:
        return _order(self, other) >= 0

    def __floor__(self) -> int:
        nearest = round(Fraction(self))
        return nearest - 1 if self < nearest else nearest

    def __ceil__(self) -> int:
        nearest = round(Fraction(self))
        return nearest + 1 if self > nearest else nearest

    def __int__(self) -> int:  # type: ignore[override]
        return math.floor(self) if self.numerator >= 0 else math.ceil(self)

    def __round__(self) -> int:  # type: ignore[override]
        below = self.numerator // self.denominator
        order = _order(self, Fraction(2 * below + 1, 2))
        return below + (below % 2 if order == 0 else int(order > 0))


def real(numerator: int, denominator: int) -> Any:
    """The quotient: an int if it is whole, and marked if arithmetic on its float may round."""
    if numerator % denominator == 0:
        return numerator // denominator
    is_exact = numerator * _FINEST % denominator == 0
    return (Fraction if is_exact else Rounded)(numerator, denominator)


def equal_reals(left: Any, right: Any) -> bool:
    if isinstance(left, Rounded) or isinstance(right, Rounded):
        return _order(left, right) == 0
    return bool(left == right)


def is_in_doubt(left: Any, right: Any) -> bool:
    """Whether rounding could turn a comparison of the two."""
    if not (isinstance(left, Rounded) or isinstance(right, Rounded)):
        return False
    one, other = left.numerator * right.denominator, right.numerator * left.denominator
    scale = max(left.denominator * right.denominator * 10**4, abs(one))
    return bool(abs(one - other) * 10**9 <= scale)  # Within TOLERANCE, or a part in a billion.


def every_way(function: Callable[..., T], *args: Any) -> list[T] | None:
    """What the function gives exactly, and then for each other way that rounding could take it.

    None if there are too many.
    """
    results: list[T] = []
    ways: list[list[int]] = [[]]
    try:
        for given in ways:
            _verdicts.given, _verdicts.made = given, {}
            results.append(function(*args))
            made = list(_verdicts.made.values())
            for at in range(len(given), len(made)):
                ways += [[*made[:at], other] for other in (-1, 0, 1) if other != made[at]]
            if len(ways) > _MOST_WAYS:
                return None
    finally:
        _verdicts.given = None
    return results

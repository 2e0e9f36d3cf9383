"""Reals that a float would not hold exactly, and the comparisons that rounding could turn.

The model computes with exact fractions, and a class with floats. Sums and products of the reals
that gent gives are exact in both. Anything else, such as a third, is marked as `Rounded`, and so
is all that is computed from it.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from .terms import Open, Undefined

T = TypeVar("T")

_FINEST = 2**24  # A product of two reals in such steps is still exact as a float.
_MOST_WAYS = 27


class _Verdicts:
    """How each close comparison goes in the evaluation under way: -1, 0 or 1 for <, = and >."""

    def __init__(self) -> None:
        self.given: list[int] | None = None  # None: compare exactly.
        self.made: dict[tuple[Any, Any], int] = {}


_verdicts = _Verdicts()


def _order(left: Any, right: Any) -> int:
    left, right = Fraction(left), Fraction(right)
    exact = int(left > right) - int(left < right)
    given, made = _verdicts.given, _verdicts.made
    if given is None or abs(left - right) * 10**9 > max(abs(left), abs(right), 1):
        return exact
    if (right, left) in made:
        return -made[right, left]
    return made.setdefault((left, right), given[len(made)] if len(made) < len(given) else exact)


def _marking(name: str) -> Any:
    plain = getattr(Fraction, name)
    return lambda *operands: Rounded(plain(*operands))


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


def real(numerator: int, denominator: int) -> Fraction:
    """The fraction, marked if arithmetic on its float may round."""
    value = Fraction(numerator, denominator)
    return Rounded(value) if _FINEST % value.denominator else value


def equal_reals(left: Any, right: Any) -> bool:
    if type(left) is Rounded or type(right) is Rounded:
        return _order(left, right) == 0
    return bool(left == right)


def every_way(function: Callable[..., T], *args: Any) -> list[T]:
    """What the function gives exactly, and then for each other way that rounding could take it."""
    results: list[T] = []
    ways: list[list[int]] = [[]]
    try:
        for given in ways:
            _verdicts.given, _verdicts.made = given, {}
            try:
                results.append(function(*args))
            except Undefined:  # Rounding is not what makes a spec wrong.
                if not given:
                    raise
            made = list(_verdicts.made.values())
            for at in range(len(given), len(made)):
                ways += [[*made[:at], other] for other in (-1, 0, 1) if other != made[at]]
            if len(ways) > _MOST_WAYS:
                raise Open
    finally:
        _verdicts.given = None
    return results

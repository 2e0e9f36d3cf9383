"""Truth values, integers and reals."""

import ast
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from .base import Draws, NotOfSort, Sort, call_of
from .rounding import TOLERANCE, Rounded
from .rounding import real as marked

TICK = Fraction(1, 64)  # Floats and microseconds both hold its multiples exactly.
_NEARBY = (TICK, -TICK, Fraction(1, 2), Fraction(-1, 2))
_LARGE = (100, 255, 256, 257, 1001, 10_007, 65_537, 100_003)
_MOST_DECIMAL_BITS = 2000  # Python refuses to print an integer of over 4,300 digits.


class Booleans(Sort):
    """A result is read by its truth value."""

    is_plain = True
    count = 2

    def small(self, count: int) -> Sequence[Any]:
        return [False, True]

    def draw(self, draws: Draws) -> Any:
        return draws.chance(0.5)

    def shrink(self, value: Any) -> Iterator[Any]:
        if value:
            yield False

    def measure(self, value: Any) -> int:
        return int(value)

    def from_python(self, real: Any) -> Any:
        return bool(real)

    def matches(self, real: Any, value: Any) -> bool:
        return bool(real) is value

    def comparison(self, result: ast.expr, expected: ast.expr) -> ast.expr:
        if not isinstance(expected, ast.Constant):
            return super().comparison(call_of("bool", result), expected)
        if expected.value:
            return result
        match result:
            case ast.UnaryOp(ast.Not(), inner):
                return inner
            case ast.Compare(left, [ast.In()], right):
                return ast.Compare(left, [ast.NotIn()], right)
        return ast.UnaryOp(ast.Not(), result)


class Integers(Sort):
    is_plain = True

    def small(self, count: int) -> Sequence[Any]:
        return [0, 1, 2, -1, 3, -2, 4, -3, 5, -4][: count + 2]

    def draw(self, draws: Draws) -> Any:
        share = draws.random()
        if share < 0.5:
            return draws.below(draws.spread + 1)
        return draws.below(2 * draws.size + 5) - draws.size - 2

    def large(self, draws: Draws) -> int:
        """For a place where a number is only kept, since elsewhere a class may count up to it."""
        return draws.pick(_LARGE)

    def near(self, value: Any, draws: Draws) -> Any:
        return value + draws.pick((0, 0, 1, -1))

    def shrink(self, value: Any) -> Iterator[Any]:
        sign = 1 if value > 0 else -1
        options = [0, 1, 2, -value, sign, sign * (abs(value) // 2), value - sign * 10, value - sign]
        for option in dict.fromkeys(options):
            if self.measure(option) < self.measure(value):
                yield option

    def measure(self, value: Any) -> int:
        return int(2 * value - 1 if value > 0 else -2 * value)

    def from_python(self, real: Any) -> Any:
        if hasattr(real, "__index__") or (isinstance(real, float) and real.is_integer()):
            return int(real)
        raise NotOfSort

    def matches(self, real: Any, value: Any) -> bool:
        return bool(real == value)

    def to_ast(self, value: Any) -> ast.expr:
        if value.bit_length() > _MOST_DECIMAL_BITS:
            return call_of("int", ast.Constant(hex(value)), ast.Constant(16))
        return _signed(value)


class Reals(Sort):
    """Fractions in the model, floats in Python. Those that gent draws are exact as floats."""

    def small(self, count: int) -> Sequence[Any]:
        halves = [0, 2, 1, 4, -2, 3, 6, -1, 5][: count + 2]
        return [marked(each, 2) for each in halves]

    def draw(self, draws: Draws) -> Any:
        parts = draws.pick((1, 1, 2, 4, 8))
        return marked(draws.below((draws.spread + 2) * parts) - parts // 2, parts)

    def near(self, value: Any, draws: Draws) -> Any:
        return value + draws.pick(_NEARBY) if draws.chance(0.4) else value

    def shrink(self, value: Any) -> Iterator[Any]:
        options = [0, 1, -value, int(value), int(Fraction(value, 2)), Fraction(round(value * 2), 2)]
        for option in dict.fromkeys(map(Fraction, [*options, value - 1])):
            if self.measure(option) < self.measure(value):
                yield option

    def measure(self, value: Any) -> int:
        return int(2 * abs(value.numerator) + 4 * (value.denominator - 1) + (value < 0))

    def to_python(self, value: Any) -> Any:
        return float(value)

    def from_python(self, real: Any) -> Any:
        try:
            value = marked(*real.as_integer_ratio())
            return (
                marked(*Fraction(str(real)).as_integer_ratio()) if type(value) is Rounded else value
            )
        except (AttributeError, ValueError, OverflowError):
            raise NotOfSort from None

    def matches(self, real: Any, value: Any) -> bool:
        try:
            return math.isclose(
                real, value, abs_tol=TOLERANCE if isinstance(value, Rounded) else 1e-9
            )
        except (TypeError, OverflowError):
            return False

    def to_ast(self, value: Any) -> ast.expr:
        return _signed(float(value))

    def comparison(self, result: ast.expr, expected: ast.expr) -> ast.expr:
        tolerance = ast.keyword("abs_tol", ast.Constant(1e-9))
        return ast.Call(ast.Attribute(ast.Name("math"), "isclose"), [result, expected], [tolerance])


def _signed(number: float) -> ast.expr:
    if number < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-number))
    return ast.Constant(number)

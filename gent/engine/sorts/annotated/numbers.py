"""Python's numbers, dates and durations, drawn round the constants that the code mentions."""

import ast
import math
from collections.abc import Iterator, Sequence
from typing import Any

from ..base import Draws, NotOfSort, call_of
from ..numbers import Integers
from .samples import AnnotatedSort

_INTEGERS = (0, 1, -1, 2, 3, -2, 7, 10, -13, 100)
_EDGES = (4, 8, 9, 16, 25, 32, 49, 64, 128, 256)
_DAY = 86_400


class Ints(AnnotatedSort, Integers):
    def __init__(self, *constants: int) -> None:
        super().__init__("int", constants=constants)

    def small(self, count: int) -> Sequence[Any]:
        return _INTEGERS[: count + 2]

    def borderline(self, value: Any) -> Sequence[Any]:
        beside = [each + step for each in self.constants for step in (0, 1, -1)]
        return list(dict.fromkeys([*_INTEGERS, *beside]))

    def draw(self, draws: Draws) -> Any:
        share = draws.random()
        if share < 0.08 and self.constants:
            return draws.pick(self.constants) * draws.pick((1, 2, 3, -1)) + draws.below(3) - 1
        if share < 0.16 and self.constants:
            low, high = sorted(draws.pick(self.constants) for _ in "12")
            return low + draws.below(min(high - low, 2**53) + 1)
        if share > 0.95:
            return draws.pick(_EDGES) + draws.below(3) - 1
        least = (0, -draws.spread, 1)[draws.offset % 3]
        return least + draws.below(draws.spread - least + 1)


class Floats(AnnotatedSort):
    """A value is a number's text, since NaN equals nothing and -0.0 equals 0.0."""

    kind: Any = float
    pool: Sequence[str] = (
        *("0.0", "1.0", "-1.0", "0.5", "-2.5", "0.1", "100.0", "-0.0", "1e-09", "1e+18"),
        *("inf", "-inf", "nan"),
    )

    def __init__(self, *constants: str) -> None:
        super().__init__("float", constants=constants)

    def of(self, number: float) -> str:
        return repr(float(number))

    def small(self, count: int) -> Sequence[Any]:
        return self.pool[: count + 2]

    def borderline(self, value: Any) -> Sequence[Any]:
        return list(dict.fromkeys([*self.pool, *self.constants]))

    def draw(self, draws: Draws) -> Any:
        share = draws.random()
        if share < 0.1:
            return draws.pick(self.pool)
        low, high = (0.0, -draws.spread, 0.0)[draws.offset % 3], float(draws.spread)
        if share < 0.3 and self.constants:
            low, high = (_number(draws.pick(self.constants)) for _ in "12")
        return self.of(round(low + (high - low) * draws.random(), draws.pick((0, 1, 2, 6))))

    def near(self, value: Any, draws: Draws) -> Any:
        if draws.chance(0.5):
            return value
        number, sign = _number(value), draws.pick((1, -1))
        step = draws.pick((1, 0.5, 0.01))
        return self.of(draws.pick((self._next(number, sign), round(number + sign * step, 9))))

    def _next(self, number: float, sign: int) -> float:
        return math.nextafter(number, sign * math.inf)

    def shrink(self, value: Any) -> Iterator[Any]:
        number = _number(value)
        rounded = [round(number / 2, 0), *(round(number, digits) for digits in (0, 1, 2))]
        for option in dict.fromkeys([*self.pool[:4], *map(self.of, rounded)]):
            if self.measure(option) < self.measure(value):
                yield option

    def measure(self, value: Any) -> int:
        if value not in self.pool or math.isfinite(_number(value)):
            return len(value) + int(min(10**6, abs(_number(value))))
        return 10**7

    def to_python(self, value: Any) -> Any:
        return self.kind(value)

    def to_ast(self, value: Any) -> ast.expr:
        if math.isfinite(float(value)):
            return ast.parse(str(value), mode="eval").body
        return call_of("float", ast.Constant(value))


class Decimals(Floats):
    """`Decimal` or `Fraction`, which are made from a number's text. `name` is Python for it."""

    def __init__(self, kind: type, name: str, *constants: str) -> None:
        super().__init__(*constants)
        self.kind, self.name = kind, name
        self.pool = ("0", "1", "-1", "0.5", "0.01", "0.005", "2.50", "-7.25", "100")
        if hasattr(kind, "is_snan"):
            self.pool += ("-0", "Infinity", "-Infinity", "NaN", "sNaN")
        else:
            self.pool += ("1/3", "-2/3")

    def of(self, number: float) -> str:
        return repr(float(number)).removesuffix(".0") if math.isfinite(number) else "0"

    def _next(self, number: float, sign: int) -> float:
        return round(number + sign / 1000, 9)

    def to_ast(self, value: Any) -> ast.expr:
        return call_of(self.name, ast.Constant(value))


def _number(text: str) -> float:
    above, _, below = text.removeprefix("s").partition("/")
    return float(above) / float(below or 1)


class Moments(Ints):
    """`date`, `datetime` or `timedelta`. A value counts days or seconds, from the year 2000."""

    is_plain = False

    def __init__(self, kind: Any, name: str, *constants: int) -> None:
        super().__init__(*constants)
        self.kind, self.name = kind, name
        self.day = 1 if kind.__name__ == "date" else _DAY

    def small(self, count: int) -> Sequence[Any]:
        # Among them are leap days, and the ends of months and years.
        days = (self.day * each for each in (1, 59, -1, 30, 365, 366, 8459, 8825, 8962))
        return list(dict.fromkeys([0, 1, -1, *days, self.day * 3 // 2]))[: count + 2]

    def borderline(self, value: Any) -> Sequence[Any]:
        return [*self.small(40), *self.constants]

    def draw(self, draws: Draws) -> Any:
        unit = draws.pick((1, self.day // 24 or 1, self.day, self.day, 61 * self.day))
        return unit * (draws.below(2 * draws.spread) - draws.spread // 2)

    def count_of(self, moment: Any) -> int:
        return int((moment - self.to_python(0)).total_seconds()) * self.day // _DAY

    def to_python(self, value: Any) -> Any:
        from datetime import timedelta

        try:
            span = timedelta(seconds=value * _DAY // self.day)
            return span if self.kind is timedelta else self.kind(2000, 1, 1) + span
        except OverflowError:
            raise NotOfSort from None

    def to_ast(self, value: Any) -> ast.expr:
        call: Any = ast.parse(repr(self.to_python(value)), mode="eval").body
        return ast.Call(ast.parse(self.name, mode="eval").body, call.args, call.keywords)

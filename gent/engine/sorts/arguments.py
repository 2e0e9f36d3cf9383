"""Sorts for the ways in which an argument can be given: left out, as an iterator, or as a wait."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from .base import Draws, Sort, call_of
from .containers import ListOf
from .numbers import TICK, Reals

_MOST_BEFORE_FAILING = 4
_WAITS = (0, TICK, Fraction(1, 4), Fraction(1, 2), 1, 1, 2, 3, 10, 60, 3600, 86_400)


class LeftOut(Sort):
    """An argument that a call leaves to its default, which is this sort's only value."""

    count = 1
    is_restricted = True

    def __init__(self, sort: Sort, default: Any) -> None:
        super().__init__(f"default {sort.name}")
        self.default = default

    def small(self, count: int) -> Sequence[Any]:
        return [self.default]

    def draw(self, draws: Draws) -> Any:
        return self.default

    def allows(self, value: Any) -> bool:
        return bool(value == self.default)

    def from_python(self, real: Any) -> Any:
        return self.default

    def to_ast(self, value: Any) -> ast.expr:
        return ast.Constant(...)


class OneShot(ListOf):
    """An iterator, which gives its items once."""

    def __init__(self, items: Any) -> None:
        super().__init__(items.item, f"iterator[{items.item.name}]")
        self.list = items

    def draw(self, draws: Draws) -> Any:
        return draws.value(self.list)

    def to_python(self, value: Any) -> Any:
        return iter(self.list.to_python(value))

    def to_ast(self, value: Any) -> ast.expr:
        return call_of("iter", self.list.to_ast(value))


class IterationFailed(Exception):
    """What an argument raises part-way through."""


def failing_after(items: Iterable[Any]) -> Iterator[Any]:
    yield from items
    raise IterationFailed


class Failing(OneShot):
    """An iterator that raises after its items."""

    def __init__(self, items: Any) -> None:
        super().__init__(items)
        self.is_restricted = True
        self.latest: Any = None  # The one that was last given to a call.

    def draw(self, draws: Draws) -> Any:
        return super().draw(draws)[:_MOST_BEFORE_FAILING]

    def allows(self, value: Any) -> bool:
        return len(value) <= _MOST_BEFORE_FAILING and bool(self.list.allows(value))

    def to_python(self, value: Any) -> Any:
        self.latest = failing_after(self.list.to_python(value))
        return self.latest

    def to_ast(self, value: Any) -> ast.expr:
        return call_of("gent.failing_after", self.list.to_ast(value))

    @property
    def has_failed(self) -> bool:
        return self.latest.gi_frame is None


class Durations(Reals):
    """Seconds to wait, in whole ticks."""

    def small(self, count: int) -> Sequence[Any]:
        return [1, TICK, 60, 86_400, 3600][: max(count, 1)]

    def draw(self, draws: Draws) -> Any:
        return draws.pick(_WAITS)

    def near(self, value: Any, draws: Draws) -> Any:
        return value  # The instants on either side of a turn are relevant themselves.

    def shrink(self, value: Any) -> Iterator[Any]:
        return (each for each in super().shrink(value) if each >= 0)

    def to_ast(self, value: Any) -> ast.expr:
        return ast.Constant(int(value)) if value.denominator == 1 else super().to_ast(value)

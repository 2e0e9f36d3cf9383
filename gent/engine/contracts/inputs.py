"""The rows of arguments that one routine is tried with.

z3's points come first, then the plainest values of each sort. The rest are drawn, or are small
changes to rows that the precondition accepted, since more such rows are likely near those.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ..observing import spread
from ..sorts import Draws, Sort
from ..sorts.annotated import (
    AnnotatedSort,
    Collections,
    Given,
    Ints,
    Records,
    Texts,
    Unions,
    inner_sorts,
)
from ..sorts.annotated.points import Fitting, Point
from .routines import Routine, Unit

Row = tuple[Any, ...]

# Past a float's precision and past a machine word. As a length, each is refused at once.
_HUGE = (2**53 + 1, 2**63, -(2**63) - 1, 2**64 - 1, 10**30 - 1)
_SIZES = (1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 17, 33)
_SPREADS = (2, 3, 5, 10, 30, 100, 1000)
_TRIES_AT_A_POINT = 20
_BASES = 25  # Rows that a borderline value is put in, until one is accepted.
_PATIENCE = 4  # So many times more rows are drawn where few are accepted.


class Inputs:
    """Whoever tries a row adds it to `accepted` if the call returned."""

    def __init__(self, routine: Routine, unit: Unit, seed: str) -> None:
        self.routine, self.unit = routine, unit
        self.draws = Draws(f"{seed} {routine.title}")
        self.sorts = routine.sorts
        self.record = Records(*self.sorts)
        self.accepted: list[Row] = []
        self.novel: list[Row] = []  # Those that have reached a new branch of the code.
        self._integers = next((e for e in inner_sorts(self.record) if type(e) is Ints), None)

    def rows(self, count: int) -> Iterator[Row]:
        """About three times so many, none of them twice."""
        seen: set[Row] = set()
        costly: list[Row] = []
        plain = spread([each.small(20) for each in self.sorts], count // 3, 0)
        least = (fitted(self.routine, each) for each in self.routine.points)
        later = self._at_points(), self._drawn(count), self._given(), self._swept(count)
        for row in chain(least, plain, *later):
            if row not in seen:
                seen.add(row)
                if self.unit.can_afford(self.routine.parameters, self.record.parts(row)):
                    yield row
                else:
                    costly.append(row)
        if not self.accepted:
            yield from costly[:3]

    def draw(self, draws: Draws) -> Row:
        """One row, which may be near a point or an accepted row."""
        if self.novel and draws.chance(0.5):
            return self._changed(draws.pick(self.novel[-4:]), draws)
        share, points = draws.random(), self.routine.points
        if share < 0.35 and self.accepted:
            # The latest rows lead farthest.
            row = draws.pick(self.accepted[-20:] if draws.chance(0.5) else self.accepted)
            return self._changed(row, draws)
        row = self._fresh(draws)
        if share < 0.75 or not points:
            return row
        return self._fitted(row, _between(points, draws), draws)

    def _at_points(self) -> Iterator[Row]:
        for point in self.routine.points:
            wanted = len(self.accepted) + 2
            for _ in range(_TRIES_AT_A_POINT):
                if len(self.accepted) < wanted:
                    yield self._fitted(self._fresh(self._varied()), point, self.draws)

    def _drawn(self, count: int) -> Iterator[Row]:
        is_finite = all(each.count for each in self.sorts)
        for turn in range(count * _PATIENCE if self.sorts else 0):
            if turn >= count and (is_finite or len(self.accepted) > count // 4):
                return
            yield self.draw(self._varied())

    def _given(self) -> Iterator[Row]:
        """Each of the user's values, until it is in a row that is accepted."""
        for at, sort in enumerate(self.sorts):
            for value in _given_values(sort):
                for _ in range(_BASES):
                    if not any(each[at] == value for each in self.accepted[-1:]):
                        row = self.draw(self._varied())
                        yield (*row[:at], value, *row[at + 1 :])

    def _swept(self, count: int) -> Iterator[Row]:
        """Each borderline value at each place, however deep, in a row that was accepted."""
        done: set[Any] = set()
        by_size = sorted(self.accepted[:count], key=self.record.measure)
        bases = by_size[len(by_size) // 3 :: 1 + len(by_size) // _BASES]
        bases += [self._fresh(self._varied()) for _ in range(_BASES - len(bases))]
        changes = (each for row in bases for each in self._variants(self.record, row, ()))
        for place, row in islice((each for each in changes if each[0] not in done), 2 * count):
            before = len(self.accepted)
            yield row
            if len(self.accepted) > before:
                done.add(place)

    def _variants(self, sort: Sort, value: Any, place: Row) -> Iterator[tuple[Row, Any]]:
        if place and isinstance(sort, AnnotatedSort):
            options = list(sort.borderline(value))
            if type(sort) is Ints and self.unit.kind is None:
                options += _HUGE
            yield from (((*place, -1, at), each) for at, each in enumerate(options))
        parts = list(enumerate(sort.parts(value)))
        if isinstance(sort, Collections):
            parts = parts[:1] + parts[1:][-1:]
        for turn, (at, (inner, part)) in enumerate(parts):
            step = value[1] if isinstance(sort, Unions) else turn
            for deeper, changed in self._variants(inner, part, (*place, step)):
                yield deeper, (*value[:at], changed, *value[at + 1 :])

    def _varied(self) -> Draws:
        """Each row has its own range of numbers, alphabet and size."""
        draws, sizes = self.draws, self.unit.counts
        draws.spread, draws.offset = draws.pick(_SPREADS), draws.below(1000)
        draws.size, draws.affinity = draws.pick(_SIZES), draws.pick((0, 0.2, 0.5))
        if sizes and draws.chance(0.25):
            draws.size = draws.pick(sizes) + draws.pick((-1, 0, 1, 1))
        return draws

    def _fresh(self, draws: Draws) -> Row:
        """The arguments are often related: equal, one apart, or one inside another."""
        outer, row = draws.related, [None] * len(self.sorts)
        related = draws.related = {sort: list(values) for sort, values in outer.items()}
        # Collections come first, so that a number can be one of their items or indexes.
        for at, sort in sorted(enumerate(self.sorts), key=lambda each: each[1].is_plain):
            row[at] = draws.value(sort)
            self._relate(sort, row[at], related)
        draws.related = outer
        return tuple(row)

    def _changed(self, row: Row, draws: Draws) -> Row:
        outer, related = draws.related, dict[Sort, list[Any]]()
        self._relate(self.record, row, related)
        draws.related = {**related, **outer}
        for _ in range(draws.pick((1, 1, 2, 3))):
            row = self.record.near(row, draws)
        draws.related = outer
        return row

    def _relate(self, sort: Sort, value: Any, related: dict[Sort, list[Any]]) -> None:
        related.setdefault(sort, []).append(value)
        if self._integers and isinstance(sort, Collections | Texts):
            related.setdefault(self._integers, []).append(len(value))
        for inner, part in islice(sort.parts(value), 12):
            self._relate(inner, part, related)

    def _fitted(self, row: Row, point: Point, draws: Draws) -> Row:
        return _fit(self.routine, row, Fitting(point, draws))


def fitted(routine: Routine, point: Point) -> Row:
    """The least row that agrees with the point."""
    row = tuple(each.small(0)[0] for each in routine.sorts)
    return _fit(routine, row, Fitting(point, Draws(""), is_plain=True))


def _given_values(sort: Sort) -> list[Any]:
    if isinstance(sort, Unions):
        return [(each, at) for at, one in enumerate(sort.options) for each in _given_values(one)]
    return list(sort.borderline(0)) if isinstance(sort, Given) else []


def _fit(routine: Routine, row: Row, fitting: Fitting) -> Row:
    pairs = zip(routine.parameters.items(), row, strict=True)
    return tuple(fitting.fitted(sort, each, name.strip("*=")) for (name, sort), each in pairs)


def _between(points: Sequence[Point], draws: Draws) -> Point:
    """A point, moved by the difference of two others. That keeps equations and strides."""
    point = dict(draws.pick(points))
    for _ in range(draws.below(3)):
        start, end, times = draws.pick(points), draws.pick(points), draws.pick((1, 1, 2, 3, 7))
        for name in point:
            if name in start and name in end and (" " not in name or name.endswith("length")):
                point[name] += times * (end[name] - start[name])
    return point

"""The values that matter in a state of a state spec: what it holds, and where conditions turn.

A gap is the difference between the two sides of a comparison. Working it out at two nearby values
of an argument, or at two instants, shows where it would be zero.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from math import ceil, floor
from typing import Any

from ..model import Machine, Record, attempt, leaves, order_key, real
from ..model.machines import Gap
from ..observing import spread
from ..sorts import Durations, Elements, Integers, ListOf, Reals, Sort, Strings
from ..sorts.numbers import TICK

_MOST_HELD = 24
_MOST_TURNS = 8
_SAMPLES = 6  # Of the other arguments, for each gap.
_LONGEST = 5000  # Of a text or a list that is made to reach a turn.


class Relevant(Mapping[Sort, Sequence[Any]]):
    """Each sort's values are worked out when they are first asked for."""

    def __init__(self, machine: Machine, state: Record, sorts: Mapping[str, Sort], spend: Any):
        self.machine, self.state, self.sorts, self.spend = machine, state, sorts, spend
        self.gaps = machine.gaps
        self._found: dict[Sort, list[Any]] = {}
        self._held: dict[str, list[Any]] = {}

    def __getitem__(self, sort: Sort) -> Sequence[Any]:
        if sort not in self._found:
            self._found[sort] = self._values(sort)
        if not self._found[sort]:
            raise KeyError(sort)
        return self._found[sort]

    def __iter__(self) -> Iterator[Sort]:
        return (each for each in self.sorts.values() if each in self)

    def __len__(self) -> int:
        return len(list(iter(self)))

    def _values(self, sort: Sort) -> list[Any]:
        if isinstance(sort, Durations):
            waits = sorted({turn for turn in self._instants() if turn >= 0})
            if len(waits) > _MOST_TURNS:
                waits[_MOST_TURNS - 1 :] = waits[-1:]
            near = [each for wait in waits for each in _around(wait, TICK)]
            # A call that is made halfway to a deadline shows whether it moves that deadline.
            halfway = [_around(each / 2, TICK)[0] for each in waits[:1]]
            return list(dict.fromkeys(each for each in (*near, *halfway) if each > 0))
        name = next((name for name, each in self.sorts.items() if each is sort), "")
        values = [*self._turning_values(name, sort), *self.held(name)]
        if isinstance(sort, Reals):
            values = [each for each in values if TICK.denominator % each.denominator == 0]
        elif isinstance(sort, Elements) and values and max(values) + 1 != sort.count:
            values.append(max(values) + 1)
        return [each for each in dict.fromkeys(values) if sort.allows(each)]

    def held(self, name: str) -> list[Any]:
        if name not in self._held:
            parts = leaves(self.state, self.machine.holds.get(name))
            self.spend(1 + len(parts) // 5)
            found = sorted(set(parts), key=order_key)
            stride = 1 + len(found) // _MOST_HELD
            self._held[name] = [*found[:-1:stride], *found[-1:]]
        return self._held[name]

    def _instants(self) -> Iterator[Fraction]:
        later = self.machine.after(self.state, TICK)
        for gap in self.gaps:
            for args in self._arguments(gap) if gap.is_timed else ():
                yield from (TICK * each for each in self._zeros(gap, args, (later, *args[1:])))

    def _turning_values(self, name: str, sort: Sort) -> Iterator[Any]:
        if not isinstance(sort, Integers | Reals | Strings | ListOf) or sort.count:
            return
        turns: dict[Fraction, None] = {}
        for gap in self.gaps:
            for at in (at for at in gap.places if gap.sorts[at] == name):
                for args in self._arguments(gap, but=at):
                    one, two = ((*args[:at], _of_size(sort, n), *args[at + 1 :]) for n in (1, 2))
                    turns.update(dict.fromkeys(1 + each for each in self._zeros(gap, one, two)))
        for turn in islice(turns, _MOST_TURNS):
            for size in _around(turn, TICK if isinstance(sort, Reals) else 1):
                if isinstance(sort, Integers | Reals) or 0 <= size <= _LONGEST:
                    yield _of_size(sort, size)

    def _arguments(self, gap: Gap, but: int | None = None) -> Iterator[tuple[Any, ...]]:
        """A few calls in this state. An argument that the gap does not read is None."""
        pools: list[Sequence[Any]] = []
        for at, name in enumerate(gap.sorts):
            sort = self.sorts.get(name)
            if name == self.machine.sort:
                pools.append([self.state])
            elif at == but or at not in gap.places:
                pools.append([None])
            elif sort is None or sort.is_object:
                pools.append([])
            elif isinstance(sort, Integers | Reals):
                pools.append([each for each in sort.small(3) if each > 0] or sort.small(1))
            else:
                pools.append(self.held(name) or sort.small(1))
        return spread(pools, _SAMPLES, 0)

    def _zeros(self, gap: Gap, one: Sequence[Any], two: Sequence[Any]) -> Iterator[Fraction]:
        """How many steps from `one` towards `two` each of the gap's values comes to zero."""
        firsts, seconds = attempt(gap.values, *one) or (), attempt(gap.values, *two) or ()
        self.spend(2 + len(firsts))
        pairs = zip(firsts, seconds, strict=True) if len(firsts) == len(seconds) else ()
        yield from sorted({Fraction(a) / Fraction(a - b) for a, b in pairs if a != b})


def _around(turn: Fraction, step: Any) -> list[Any]:
    """The multiples of the step that are on the turn and on either side of it."""
    steps = turn / step
    nearby = [floor(steps)] if steps.denominator == 1 else []
    return [
        real(each * step.numerator, step.denominator)
        for each in (*nearby, ceil(steps) - 1, floor(steps) + 1)
    ]


def _of_size(sort: Sort, size: Any) -> Any:
    """The number itself, or a text or a list of that length."""
    if isinstance(sort, Strings):
        return sort.of("a" * size)
    if isinstance(sort, ListOf):
        items = sort.item.small(size)
        return sort.of([items[at % len(items)] for at in range(size)])
    return size

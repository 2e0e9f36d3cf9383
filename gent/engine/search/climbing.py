"""One climb: an object is grown past each of some sizes, the marks, and brought back down."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from ..methods import Method
from ..oracles.base import Prediction
from ..sorts import Elements, Integers, Sort
from .walker import Walker
from .walks import resizing

_SMALL = 150  # Up to this size, the object is read after every step.
_CHEAP = 100  # The most work for a call that is to be made thousands of times.
_SCATTER = 7919
_MARGIN = 1.5  # Steps get dearer as the object grows.


class Climb:
    """`number` picks the way: which calls grow the object, and in which order its values come."""

    def __init__(self, walker: Walker, sort: Sort, marks: Sequence[int], number: int) -> None:
        self.walker, self.search, self.draws = walker, walker.search, walker.draws
        self.sort, self.marks, self.number = sort, marks, number
        self.changes, self.reads = self.search.changes(sort), self.search.reads(sort)
        self.simple = [each for each in self.changes if len(each.objects) == 1]
        self.given: dict[Sort, list[Any]] = {}  # The values of the way up.
        self.peak = self._sweeps = 0
        # Other calls may rebuild the object, and so put off what growth alone would lead to.
        self.is_steady = marks[0] > _SMALL
        self.rising = self._new_values()
        walker.largest = 2 * marks[-1]

    def go(self, work: float) -> int:
        """Spend about so much work. Gives the largest size that was reached."""
        if not self._create():
            return 0
        constructors = [each for each in self.simple if each.constructor]
        growers = (constructors, self.simple, constructors, self.changes)[self.number % 4]
        self._travel([each + 2 for each in self.marks], 1, growers, work * 0.7)
        peak = max(self.peak, self.walker.size)
        lower = {size for each in self.marks for size in (each - 1, each // 2 - 1, each // 4)}
        way_down = sorted((each for each in lower if 0 < each < peak), reverse=True)
        self._travel([*way_down, 0], -1, self.simple, work * 0.3)
        return peak

    def _create(self) -> bool:
        """A creator's number may be a capacity. So it is large enough, or is one of the marks."""
        walker = self.walker
        room = self.marks[-1] + 5 if self.number % 3 < 2 else self.draws.pick(self.marks)
        sorts = [sort for each in self.search.creators(self.sort) for sort in each.sorts]
        walker.fixed = {sort: lambda: room for sort in sorts if isinstance(sort, Integers)}
        is_made = walker.create(self.sort)
        walker.fixed = {}
        return is_made or walker.create(self.sort)

    def _travel(
        self, stops: Sequence[int], direction: int, methods: Sequence[Method], work: float
    ) -> None:
        walker, search = self.walker, self.search
        end, favourite = search.work + work, None
        # An oracle that cannot tell sizes is taken to grow by one with each call.
        counted = 0 if direction > 0 else self.marks[-1]
        for stop in stops:
            set_out, steps = search.work, counted
            while True:
                size = search.oracle.size(walker.subject.state)
                if ((counted if size is None else size) - stop) * direction >= 0:
                    break
                if search.work > end or (counted % 4 == 0 and not search.has_left()):
                    self._burst(0)
                    return
                counted += direction
                favourite = self._step(favourite, methods, direction)
                if favourite is None:  # It is full, or empty.
                    self._burst((end - search.work) / 2, rounds=3)
                    return
                if walker.size < _SMALL or counted % 50 == 0:
                    walker.glance(self.reads, 1)
            if direction > 0 and stop != stops[-1]:
                pace = (search.work - set_out) / max(counted - steps, 1)
                if end - search.work < _MARGIN * pace * (stops[-1] - walker.size) + work / 4:
                    walker.glance(self.reads, 3)  # There is only just enough to reach the top.
                    continue
            share = (end - search.work) * min(stop, walker.size + 1) / (3 * self.marks[-1] + 6)
            if direction > 0:
                self._sweep(2 * share if self.is_steady else share)
            if direction > 0 and self.is_steady and stop != stops[-1]:
                walker.look()
            else:
                self._burst(max(share, work / 40))

    def _step(
        self, favourite: Method | None, methods: Sequence[Method], direction: int
    ) -> Method | None:
        """Stay with a call that works. In a small object, look for another now and then."""
        walker, draws, costs = self.walker, self.draws, self.search.costs
        wanted, is_large = resizing(walker, direction), walker.size > _SMALL
        if not is_large and draws.chance(0.05):
            favourite = None
        draws.affinity = 0.9 if direction < 0 else 0.02
        try:
            for turn in range(12 + 3 * min(len(self.simple), 12)):
                walker.fixed = self.rising if direction > 0 else self._held_values()
                if turn % 3 == 2:  # The call may need values that only the oracle knows of.
                    walker.fixed, draws.affinity = {}, 0.7
                options = methods if turn < 8 and methods else self.simple
                if not options:
                    return None
                method = favourite if favourite and turn < 3 else draws.pick(options)
                if is_large and turn < 12 and costs.get(method, 0) > _CHEAP:
                    continue
                if walker.attempt([method], wanted, 1):
                    return method
            return None
        finally:
            walker.fixed = {}

    def _new_values(self) -> dict[Sort, Callable[[], Any]]:
        """For what the constructors keep: values that ascend, descend or are scattered."""
        kept = [sort for each in self.simple if each.constructor for sort in each.sorts]
        sorts: list[Sort] = [each for each in kept if isinstance(each, Elements)]
        if not sorts and self.number % 2 == 0:
            sorts = [each for each in kept if isinstance(each, Integers)]
        return {sort: self._series(sort).__next__ for sort in dict.fromkeys(sorts)}

    def _series(self, sort: Sort) -> Iterator[int]:
        limit, stride = sort.count or 4 * self.marks[-1] + 1, (1, -1, _SCATTER)[self.number % 3]
        given = self.given.setdefault(sort, [])
        for turn in count(3):
            given.append(turn * stride % limit)
            yield given[-1]

    def _held_values(self) -> dict[Sort, Callable[[], Any]]:
        """Values of the way up, from either end or from anywhere, and indexes likewise."""

        def taking(values: list[Any]) -> Callable[[], Any]:
            place = (-1, 0, self.draws.below(len(values)))[self.number // 2 % 3]
            return lambda: values.pop(place if place < len(values) else -1) if values else 0

        fixed = {sort: taking(values) for sort, values in self.given.items() if values}
        index = (self.walker.size - 1, 0, self.draws.below(self.walker.size))[self.number // 2 % 3]
        for sort in (sort for each in self.simple for sort in each.sorts):
            if isinstance(sort, Integers) and self.walker.size > _SMALL:
                fixed.setdefault(sort, lambda: index)
        return fixed

    def _burst(self, work: float, rounds: int = 1) -> None:
        """Each of some calls that keep the object near its size, with reads in between."""
        walker, search, draws = self.walker, self.search, self.draws
        end, size = search.work + work, walker.size
        self.peak = max(self.peak, size)
        draws.affinity, draws.size = 0.6, size

        def stays_near(prediction: Prediction) -> bool:
            after = size if prediction.state is None else search.oracle.size(prediction.state)
            return after is None or abs(after - size) <= 3 + size // 16

        methods = draws.shuffled(self.changes if size < _SMALL else self.simple)
        for method in (methods * 12)[: 12 * rounds]:
            if not search.has_time():
                return
            if search.work > end or search.ran_out_of_time:
                break
            walker.attempt([method], stays_near, 2)
            walker.glance(self.reads, 2)
        walker.look()
        if size < 40 and draws.chance(0.3):  # The model may have to sort both objects.
            walker.compare()
            walker.compare_at_both_ends()

    def _sweep(self, work: float) -> None:
        """Ask after every value that went in, and every index: just one of them may be lost."""
        walker, search = self.walker, self.search
        end = search.work + work
        self._sweeps += 1  # So that each value is asked after in another way each time.
        askers: dict[Sort, list[Method]] = {}
        for method in self.reads:
            others = [sort for sort in method.sorts if not sort.is_object]
            if len(others) == 1 and method is search.system.spellings[method.operation][0]:
                askers.setdefault(others[0], []).append(method)
        if walker.size > _SMALL:  # A spec's first observers are its most basic, and cheapest.
            askers = {sort: methods[:2] for sort, methods in askers.items()}
        for sort in sorted(askers, key=lambda each: each not in self.given):
            indexes = range(walker.size) if isinstance(sort, Integers) else ()
            for turn, value in enumerate(self.given.get(sort, indexes)):
                if search.work > end:
                    return
                method = askers[sort][(turn + self._sweeps) % len(askers[sort])]
                args = [walker.current if each.is_object else value for each in method.sorts]
                walker.call(method, tuple(args))

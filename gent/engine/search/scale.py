"""Large objects and long runs. Representations change at the constants in a class's own code.

An object is grown past each such constant, and past twice and four times it, and is then brought
back down. Around each of those sizes it gets a burst of mixed calls.
"""

from collections.abc import Callable, Sequence
from itertools import count

from ..methods import Method
from ..programs import Step
from ..sorts import Draws, Elements, Integers, Sort
from .base import Search
from .insides import constants_of
from .walker import Walker
from .walks import resizing

_USUAL = (8, 16, 32, 64, 128)  # Where tables and buffers tend to change, whatever the code says.
_LARGEST = 10_000
_WORK_FOR_AN_ELEMENT = 60


def grow_large(search: Search, largest: int = _LARGEST, beyond: int = 0) -> str:
    """`beyond` is a size to go past even if the class names none so large."""
    peak = 0
    named = {sort: _named_sizes(search, sort, largest) for sort in search.sorts}
    top = max([beyond, *(size for sizes in named.values() for size in sizes)])
    extra = _WORK_FOR_AN_ELEMENT * top if top > _USUAL[-1] else 0
    usual = search.budget.work
    search.budget = search.budget.scaled(1 + extra / usual)
    if extra:  # One climb to the top comes first, with the calls that cost least.
        for sort, sizes in named.items():
            marks = sorted({*sizes, *(beyond >> shift for shift in range(4))} - {0})
            if marks:
                share = extra / search.budget.work
                peak = max(peak, _Climb(search, sort, marks, 0, share, is_thrifty=True).go())
    for number in count():
        if not search.has_left() or not named:
            break
        sort = list(named)[number // 2 % len(named)]
        if number % 2:
            _run_of_one_call(search, sort, named[sort], number // 2)
            continue
        marks = sorted({*_USUAL, *(size for size in named[sort] if size <= 300)})
        if number >= 2 * len(named):  # The later climbs are lower, so that there are more of them.
            marks = marks[: max(2, len(marks) - number // 2 % 4)]
        peak = max(peak, _Climb(search, sort, marks, number // 2, 1.0).go())
    return f"objects of up to size {peak:,}" if peak else "long runs of each call"


def _named_sizes(search: Search, sort: Sort, largest: int) -> list[int]:
    program: list[Step] = []
    constants: list[int] = []
    with search.trial(program) as run:
        walker = Walker(search, run, program, Draws("sizes"))
        if walker.create(sort):
            constants = constants_of(walker.subject.real)
            changes = search.methods_of(sort)
            walker.attempt([each for each in changes if each.constructor and each.result is sort])
            constants += constants_of(walker.subject.real)  # It may have made a node by now.
    constants += sort.constants
    sizes = {each * factor for each in constants if each > 3 for factor in (1, 2, 4)}
    return sorted(each for each in sizes if each <= largest)


def _run_of_one_call(search: Search, sort: Sort, sizes: Sequence[int], number: int) -> None:
    """A counter wraps, or gains a digit, however little the object holds."""
    methods = [each for each in search.methods_of(sort) if each.result is sort]
    reads = [each for each in search.methods_of(sort) if not each.gives_object]
    search.overhead += 20
    if not methods:
        return
    draws, program = Draws(f"{search.seed} run {number}", 4), list[Step]()
    cycle = [methods[(number + search.seed) % len(methods)]]
    if number >= len(methods) or len(methods) > 8:
        cycle += [draws.pick(methods) for _ in range(draws.below(3))]
    laps = draws.pick([12, 35, 110, *(each + 2 for each in sizes if 10 < each < 1100)])
    with search.trial(program) as run:
        walker = Walker(search, run, program, draws)
        draws.offset = draws.below(8)
        if not walker.create(sort):
            return
        for _ in range(draws.below(5)):
            walker.attempt([each for each in methods if each.constructor] or methods)
        stop, stuck = search.work + search.budget.work // 8, 0
        for lap in range(laps):
            moved = [walker.attempt([each], tries=2) for each in cycle]
            stuck = 0 if any(moved) else stuck + 1
            if stuck > 3 or search.work > stop or not search.has_left():
                break
            walker.glance(reads, 2 if lap < 40 else 1)
            _compare_with_previous(walker, reads)
        walker.look()


def _compare_with_previous(walker: Walker, reads: Sequence[Method]) -> None:
    """Where each call gives a new object, what holds between the old one and the new."""
    pairs = [each for each in reads if len(each.objects) == len(each.sorts) == 2]
    if pairs and walker.previous is not None and walker.size < 40:
        method = walker.draws.pick(pairs)
        if method.sorts[0] is method.sorts[1] is walker.run.objects[walker.previous].sort:
            walker.call(method, (walker.previous, walker.current))
            walker.call(method, (walker.current, walker.previous))


class _Climb:
    """Up past each of the marks, and down again."""

    def __init__(
        self,
        search: Search,
        sort: Sort,
        marks: Sequence[int],
        number: int,
        share: float,
        is_thrifty: bool = False,
    ) -> None:
        self.search, self.sort, self.marks, self.share = search, sort, marks, share
        self.number, self.is_thrifty = number, is_thrifty
        self.draws = Draws(f"{search.seed} climb {number} {is_thrifty}", 3 * marks[-1])
        methods = search.methods_of(sort)
        self.changes = [each for each in methods if each.result is sort]
        self.simple = [each for each in self.changes if len(each.objects) == 1]
        self.reads = [each for each in methods if not each.gives_object and len(each.objects) == 1]
        self.costs: dict[Method, int] = {}
        self.peak = 0

    def go(self) -> int:
        """The largest size that was reached."""
        program: list[Step] = []
        self.search.overhead += 20
        with self.search.trial(program) as run:
            self.walker = walker = Walker(self.search, run, program, self.draws)
            walker.largest = 2 * self.marks[-1]
            if self._create():
                start = self.search.work
                self.allowance = (self.share * self.search.budget.work - start) * 0.6
                if not self.is_thrifty:
                    self.allowance = min(self.allowance, self.search.budget.work / 6)
                self._travel([each + 2 for each in self.marks], 1, start + self.allowance)
                self.peak = walker.size
                lower = {
                    size for each in self.marks for size in (each - 1, each // 2 - 1, each // 4)
                }
                way_down = sorted((each for each in lower if each < self.peak), reverse=True)
                self._travel([*way_down, 0], -1, self.search.work + self.allowance * 0.7)
        return self.peak

    def _create(self) -> bool:
        """If a creator takes a number, it may be a capacity. So it is large enough, or nearly."""
        walker, top = self.walker, self.marks[-1]
        room = top + 5 if self.number % 3 < 2 else self.draws.pick(self.marks)
        for creator in self.search.creators(self.sort):
            for sort in creator.sorts:
                if isinstance(sort, Integers):
                    walker.fixed[sort] = lambda: room
        is_made = walker.create(self.sort)
        walker.fixed.clear()
        return is_made or walker.create(self.sort)

    def _travel(self, stops: Sequence[int], direction: int, work: float) -> None:
        walker, start = self.walker, self.search.work
        favourites = self.simple
        if direction > 0 and (self.is_thrifty or self.number % 2 == 0):
            favourites = [each for each in self.simple if each.constructor] or favourites
        # An oracle that cannot tell sizes is taken to grow by one with each call.
        steps = count() if direction > 0 else count(self.marks[-1], -1)
        for stop in stops:
            self._values_in_order(direction)
            while True:
                step = next(steps)
                size = self.search.oracle.size(walker.subject.state)
                if ((step if size is None else size) - stop) * direction >= 0:
                    break
                if self.search.work > work or (step % 64 == 0 and not self.search.has_left()):
                    return
                moved = self._step(favourites, direction) or self._step(self.simple, direction)
                if not moved:  # It is full, or empty.
                    self._burst(30, (work - self.search.work) / 2)
                    return
                favourites = self._keep(favourites, moved)
                if walker.size < 150 or step % 50 == 0:
                    walker.glance(self.reads, 1)
            self._burst(10, (work - start) / len(stops) / 2)

    def _values_in_order(self, direction: int) -> None:
        """Going up, values are new: ascending, descending or scattered. Going down, they are held."""
        walker, order = self.walker, self.number % 3
        walker.fixed.clear()
        self.draws.affinity = 0.9 if direction < 0 else 0.02
        self.draws.size = walker.size
        for sort in {s for each in self.simple for s in each.sorts if not s.is_object}:
            is_kept = any(e.constructor and sort in e.sorts for e in self.simple)
            if direction > 0 and order < 2 and isinstance(sort, Elements | Integers) and is_kept:
                walker.fixed[sort] = self._counter(sort, order)

    def _counter(self, sort: Sort, order: int) -> Callable[[], int]:
        walker, limit = self.walker, sort.count or 3 * self.marks[-1]
        if isinstance(sort, Integers) and not self.is_thrifty:
            return lambda: 1 + walker.draws.below(2)
        # By the size, so that the values go on where they left off; the rest is for ties.
        tries = count()

        def following() -> int:
            rank = walker.size + next(tries) // (50 + 2 * walker.size) + 3
            rank += walker.draws.below(40) if self._is_stuck else 0
            return (rank if order == 0 else -rank) % limit

        return following

    _is_stuck = False

    def _step(self, methods: Sequence[Method], direction: int) -> Method | None:
        walker = self.walker
        for turn in range(min(3 * len(methods) + 3, 40) if methods else 0):
            self._is_stuck = turn > len(methods)
            method, before = self.draws.pick(methods), self.search.work
            if self.costs.get(method, 0) > 200 and walker.size > 300 and turn < 2 * len(methods):
                continue
            accepted = walker.attempt([method], resizing(walker, direction), 1)
            self.costs[method] = self.search.work - before
            if accepted:
                walker.previous = None if self.draws.chance(0.9) else walker.previous
                return method
        return None

    def _keep(self, favourites: list[Method], moved: Method) -> list[Method]:
        """Stay with a call that works, and now and then look for another."""
        if self.draws.chance(0.05) and not self.is_thrifty:
            return self.simple
        return [moved] if self.costs[moved] < 200 or not self.is_thrifty else favourites

    def _burst(self, calls: int, work: float) -> None:
        """Any calls that keep the object near its size."""
        walker, oracle = self.walker, self.search.oracle
        walker.fixed.clear()
        self.draws.affinity, self.draws.size = 0.6, walker.size
        stop, size = self.search.work + work, walker.size

        def stays_near(prediction: object) -> bool:
            state = getattr(prediction, "state", None)
            return state is None or abs((oracle.size(state) or 0) - size) <= 2 + size // 16

        walker.look()
        for _ in range(calls):
            if self.search.work > stop:
                break
            walker.attempt(self.changes if size < 40 else self.simple, stays_near, 2)
            walker.glance(self.reads, 2)
        walker.look()

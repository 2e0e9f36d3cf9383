"""Churn: an object is held near one size while a few kinds of call work it over.

Most of a class's code runs only in an object that is neither tiny nor fresh. So each walk here
fills one, changes it many times with skewed weights and a few favourite values, and then brings
out what is hidden in it: by taking everything out, or by crowding it out with new values.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

from ..methods import Method
from ..oracles.base import Expected, Prediction
from ..programs import Call
from ..sorts import Elements, Integers, Reals, Sort, Strings
from .insides import insides
from .walker import Walker

_WEIGHTS = (1, 1, 3, 3, 10)
_REPEATS = (3, 8, 8, 17)
_UP, _DOWN, _ASIDE, _OTHER = "up", "down", "aside", "other"  # What a call did to the size.


class Effects:
    """What each method has been seen to do, which says what it is good for."""

    def __init__(self) -> None:
        self.seen: Counter[tuple[Method, str]] = Counter()
        self.tried: Counter[Method] = Counter()
        self.traces: Counter[Method] = Counter()  # How often a read has changed the insides.
        self._watched: Counter[Method] = Counter()

    @contextmanager
    def watching(self, walker: Walker, read: Method) -> Iterator[None]:
        """Round a read. The first few times, see whether it leaves a trace in the object."""
        if self._watched[read] > 5 or walker.size > 10:
            yield
            return
        self._watched[read] += 1
        walker.search.overhead += 30
        real = walker.subject.real
        before = insides(real).fingerprint
        yield
        if insides(real).fingerprint != before:
            self.traces[read] += 1

    def note(self, method: Method, effect: str) -> None:
        self.seen[method, effect] += 1
        self.tried[method] += 1

    def likely(self, methods: Sequence[Method], effect: str) -> list[Method]:
        """Those that have often had the effect, or have hardly been tried."""
        seen, tried = self.seen, self.tried
        return [e for e in methods if tried[e] < 6 or 8 * seen.get((e, effect), 0) > tried[e]]


class Churn:
    def __init__(self, walker: Walker, effects: Effects, size: int) -> None:
        self.walker, self.search, self.effects = walker, walker.search, effects
        self.draws = draws = walker.draws
        self.size = size
        draws.spread = self.size + 1 + draws.below(self.size * draws.pick((1, 1, 2)))
        draws.size = self.size
        draws.affinity = draws.pick((0.1, 0.3, 0.6))
        self.watchfulness = draws.pick((0.1, 0.5, 1))
        self.loyalty = draws.pick((0, 0.3, 0.6))  # How often a value is that of a recent call.
        self.runs = draws.pick((0, 0, 0, 0, 1, 2, 8))  # How often one call is made again and again.
        self.latest: dict[Sort, list[Any]] = {}

    def go(self, sort: Sort) -> None:
        walker, draws = self.walker, self.draws
        if not self._create(sort):
            return
        changes, self.reads = self.search.changes(sort), self.search.reads(sort)
        tracing = [each for each in self.reads if self.effects.traces[each]]
        self.favoured = self._some(tracing if tracing and draws.chance(0.7) else self.reads)
        simple = _simple(changes)
        if not simple:
            return
        menus = {each: self._some(self.effects.likely(simple, each)) for each in (_UP, _DOWN)}
        aside = self._some(self.effects.likely(simple, _ASIDE), draws.below(3))
        mixed = [*menus[_UP], *menus[_DOWN], *aside, *self._some(changes, draws.below(2))]
        weights = {each: draws.pick(_WEIGHTS) for each in mixed}
        mixed = [each for each in mixed for _ in range(weights[each])]
        self._choose_values(mixed)
        for _ in range(self.size + self.size // 2):
            if walker.size >= self.size or not self._change(menus[_UP], _UP):
                break
        slack, idle = 1 + int(self.size * draws.pick((0.12, 0.25, 0.5, 4))), 0
        for _ in range(draws.pick((3, 8, 20, 50)) + self.size):
            gap = walker.size - self.size if walker.size else 0
            effect = _UP if gap < -slack or not walker.size else _DOWN if gap > slack else None
            moved = (effect and self._change(menus[effect], effect)) or self._change(mixed)
            idle = 0 if moved else idle + 1
            if idle > 5 or not self.search.has_left(1.05):
                break
        self.reveal()

    def _create(self, sort: Sort) -> bool:
        """A creator's number may be a capacity, which is then about the size that is wanted."""
        walker = self.walker

        def capacity() -> int:
            return self.size + self.draws.pick((0, 0, 0, 1, 2, -1))

        sorts = [each for method in self.search.creators(sort) for each in method.sorts]
        if self.draws.chance(0.7):
            walker.fixed = {each: capacity for each in sorts if isinstance(each, Integers)}
        is_made = walker.create(sort)
        walker.fixed = {}
        return is_made or walker.create(sort)

    def _some(self, methods: Sequence[Method], most: int = 0) -> list[Method]:
        most = most or self.draws.pick((1, 1, 2))
        return [self.draws.pick(methods) for _ in range(most if methods else 0)]

    def _choose_values(self, methods: Sequence[Method]) -> None:
        """Each sort's values come in one way for the whole walk."""
        draws = self.draws
        for sort in dict.fromkeys(s for each in (*methods, *self.reads) for s in each.sorts):
            if isinstance(sort, Elements):
                self.walker.fixed[sort] = self._loyal(sort, self._elements(sort))
            elif isinstance(sort, Strings) and draws.letters:
                self.walker.fixed[sort] = self._loyal(sort, partial(draws.value, sort))
            elif isinstance(sort, Reals) and draws.chance(0.6):
                self.walker.fixed[sort] = self._loyal(sort, partial(self._real, sort))
            elif isinstance(sort, Integers) and draws.chance(0.6):
                reach = draws.pick((2, self.size, self.size, 4 * self.size)) + 1
                self.walker.fixed[sort] = self._loyal(sort, partial(draws.below, reach))

    def _elements(self, sort: Elements) -> Callable[[], Any]:
        """Neighbours, or as many from all over the sort."""
        draws = self.draws
        if sort.count or draws.chance(0.5):
            return partial(sort.draw, draws)
        pool = {draws.below(8 * draws.spread + 20) for _ in range(draws.spread + 1)}
        return partial(draws.pick, sorted(pool))

    def _real(self, sort: Reals) -> Any:
        """One of about the walk's size, so that no wait undoes all that was built."""
        return abs(Reals.draw(sort, self.draws))

    def _loyal(self, sort: Sort, draw: Callable[[], Any]) -> Callable[[], Any]:
        latest, random = self.latest.setdefault(sort, []), self.draws.random

        def value() -> Any:
            if latest and random() < self.loyalty:
                return latest[-1 - int(random() * min(len(latest), 3))]
            latest.append(draw())
            return latest[-1]

        return value

    def _change(self, methods: Sequence[Method], effect: str | None = None) -> bool:
        walker, oracle = self.walker, self.search.oracle
        state, size = walker.subject.state, oracle.size(walker.subject.state)

        def wanted(prediction: Prediction) -> bool:
            if prediction.expected is Expected.REFUSAL:
                return False
            if effect is None or size is None or prediction.state is None or prediction.is_open:
                if size is None or prediction.state is None:
                    return True
                # A call that changes nothing, or empties the object, seldom leads anywhere.
                is_idle = prediction.state == state and not self.runs
                is_reset = size > 2 and _effect(size, oracle.size(prediction.state)) == _OTHER
                return not (is_idle or is_reset) or self.draws.chance(0.2)
            return _effect(size, oracle.size(prediction.state)) == effect

        if not walker.attempt(methods, wanted, 5):
            for method in methods[:2] if effect else ():
                self.effects.note(method, _OTHER)
            return False
        last: Any = walker.program[-1]
        if size is not None:
            seen = _effect(size, oracle.size(walker.subject.state))
            if size > 2 or seen == _UP:  # In a tiny object, most calls look alike.
                self.effects.note(last.method, seen)
        self._insist()
        if self.draws.chance(self.watchfulness):
            self._read()
        return True

    def _insist(self) -> None:
        """The latest call again, which fills counters and leaves stale entries."""
        walker, last = self.walker, self.walker.program[-1]
        if not self.runs or not isinstance(last, Call) or len(last.method.objects) != 1:
            return
        method, args, size = last.method, list(last.args), walker.size
        if method.result is not method.owner or not self.draws.chance(0.4):
            return
        self.runs -= 1
        for _ in range(self.draws.pick(_REPEATS)):
            args[method.objects[0]] = walker.current
            prediction = walker.run.predict(method, tuple(args))
            if prediction.expected is not Expected.ACCEPTANCE or walker.size != size:
                break
            if prediction.state is not None and self.search.oracle.is_runaway(prediction.state):
                break
            walker.call(method, tuple(args), prediction)

    def _read(self) -> None:
        """A read that leaves a trace, in a cache or a cursor, is a change too, and comes often."""
        walker, draws = self.walker, self.draws
        if not self.reads:
            return
        method = draws.pick(self.favoured if draws.chance(0.75) else self.reads)
        with self.effects.watching(walker, method):
            walker.attempt([method], tries=2)

    def reveal(self) -> None:
        """Bring out what is hidden in the object as it stands."""
        walker, draws, sort = self.walker, self.draws, self.walker.subject.sort
        methods, self.reads = _simple(self.search.changes(sort)), self.search.reads(sort)
        self.watchfulness, self.loyalty, self.runs, self.favoured = 1, 0, 0, self.reads
        if draws.chance(0.3):
            walker.look()
        if draws.chance(0.5) and walker.size < 30:
            draws.pick((walker.compare, walker.compare_at_both_ends))()
        takers = self.effects.likely(methods, _DOWN)
        # One that needs no value takes out what the object itself chooses.
        choosers = [each for each in takers if len(each.sorts) == 1]
        if draws.chance(0.2):  # Time, say, takes out what the size does not show.
            other = self._some(self.effects.likely(methods, _ASIDE), 1)
            walker.fixed, draws.affinity = {}, 0.6
            for _ in range(1 + draws.below(4)):
                self._change(other)
                walker.glance(self.reads, 3)
        elif takers and draws.chance(0.75 if choosers else 0.4):
            taker = [draws.pick(choosers if choosers and draws.chance(0.8) else takers)]
            walker.fixed, draws.affinity = {}, 0.9
            for _ in range(min(walker.size, 3 * self.size)):
                if not self._change(taker, _DOWN):
                    break
        else:
            fresh = count(8 * draws.spread + 50)
            givers = self.effects.likely(methods, _UP)
            for sort in [s for each in givers for s in each.sorts if isinstance(s, Elements)]:
                walker.fixed[sort] = lambda sort=sort: next(fresh) % (sort.count or 10_000)  # type: ignore[misc]
            giver = self._some(givers, 1)
            for _ in range(1 + draws.below(self.size)):
                self._change(giver)
        walker.look()


def _simple(changes: list[Method]) -> list[Method]:
    return [each for each in changes if len(each.objects) == 1] or changes


def _effect(before: int, after: int | None) -> str:
    """A call that takes most of it away at once is no way down."""
    if after is None or after == before:
        return _ASIDE
    if after > before:
        return _UP
    return _DOWN if before - after <= max(1, before // 2) else _OTHER

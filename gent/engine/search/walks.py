"""Many short random walks, each with its own operations, weights and values.

A walk goes through phases: mixed calls, one call again and again, filling, and draining. Some
start where an earlier walk found insides of a new shape, or at a witness of the spec's goals.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from ..methods import Method
from ..oracles.base import Expected, Prediction
from ..programs import Program, Step
from ..sorts import Draws, Integers
from .base import Search
from .insides import constants_of, insides
from .walker import Walker

_SPREADS = (2, 3, 3, 4, 4, 6, 6, 10, 16, 40)
_LONGEST_START = 60
_MOST_STARTS = 200


def walk_at_random(search: Search, is_new: Callable[[], bool] = lambda: False) -> str:
    """`is_new` says whether the latest walk reached something that none had, such as a branch."""
    starts: list[Program] = [each for each in search.starts if len(each) < _LONGEST_START]
    outlines: set[int] = set()
    constants: list[int] = []
    calls = search.session.calls
    for number in count():
        if not search.has_left():
            break
        search.overhead += 20
        draws, program = Draws(f"{search.seed} walk {number}"), list[Step]()
        with search.trial(program) as run:
            walk = _Walk(Walker(search, run, program, draws), number)
            if draws.chance(0.3) and starts:
                walk.walker.start_from(draws.pick(starts))
            else:
                walk.walker.create(draws.pick(search.sorts) if search.sorts else None)
            if walk.walker.current is not None and not constants:
                constants = [0, *constants_of(walk.walker.subject.real)]
            walk.favour(constants)
            for _ in walk.phases():
                if len(program) < _LONGEST_START and walk.is_novel(outlines):
                    starts.append(tuple(program))
            if is_new() and len(program) < 5 * _LONGEST_START:
                starts += [tuple(program)] * 5
            del starts[:-_MOST_STARTS]
    return f"{number:,} walks of {search.session.calls - calls:,} calls in all"


class _Walk:
    def __init__(self, walker: Walker, number: int) -> None:
        self.walker, self.search, draws = walker, walker.search, walker.draws
        self.draws = draws
        draws.spread = draws.pick(_SPREADS)
        draws.offset = draws.pick((0, 0, draws.below(30)))
        draws.affinity = draws.pick((0.2, 0.5, 0.8))
        walker.large_numbers = number % 8 == 7
        self.length = draws.pick((8, 16, 30)) + draws.spread
        self.watchfulness = draws.pick((0, 0.2, 1, 1))  # The chance of reads after a change.
        self.share = draws.pick((0.15, 0.4, 1))  # Of the operations, those that it uses.
        self._menus: dict[Any, tuple[list[Method], list[Method], list[Method]]] = {}

    def favour(self, constants: Sequence[int]) -> None:
        """Now and then, take up a number that the class's code names."""
        integers = [
            s for m in self.search.system.methods[:40] for s in m.sorts if type(s) is Integers
        ]
        number = self.draws.pick(constants or [0])
        if integers and 3 < abs(number) < 200_000 and self.draws.chance(0.3):
            self.walker.related.remember(integers[0], number)

    def menu(self) -> tuple[list[Method], list[Method], list[Method]]:
        """For the current object: this walk's changes by weight, its growers, and all reads."""
        walker, draws = self.walker, self.draws
        sort = None if walker.current is None else walker.subject.sort
        if sort not in self._menus:
            methods = self.search.methods_of(sort)
            if sort is not None:
                methods += [each for each in self.search.methods_of(None) if not each.gives_object]
            changes = [each for each in methods if each.gives_object]
            share = max(self.share, 2.5 / (len(changes) or 1))
            chosen = [each for each in changes if draws.chance(share)] or changes
            weighted = [each for each in chosen for _ in range(draws.pick((1, 1, 2, 5)))]
            growers = [each for each in changes if each.constructor and each.result is sort]
            if growers and draws.chance(0.8):
                weighted += [draws.pick(growers)] * (1 + len(weighted) // 3)
            reads = [each for each in methods if not each.gives_object]
            self._menus[sort] = weighted, growers or changes, reads
        return self._menus[sort]

    def phases(self) -> Iterator[None]:
        """Yields after each phase, when the history so far is one to come back to."""
        walker, draws = self.walker, self.draws
        left = self.length
        while left > 0 and self.search.has_left(1.05):
            steps = 1 + draws.below(left if draws.chance(0.5) else min(left, 6))
            phase = draws.pick((self.mix, self.mix, self.mix, self.repeat, self.fill, self.drain))
            if left == self.length and draws.chance(0.4):
                phase, steps = self.fill, 1 + draws.below(draws.spread + 3)
            phase(steps)
            left -= steps
            yield
        if walker.current is not None:
            self.observe(1)
            walker.look()
            walker.compare()
            self.watchfulness = 1
            self.drain(min(walker.size, 12) if draws.chance(0.5) else 0)

    def mix(self, steps: int) -> None:
        failures = 0
        for _ in range(steps):
            failures = 0 if self.change(self.menu()[0]) else failures + 1
            if failures > 3:  # A dead end.
                return

    def repeat(self, steps: int) -> None:
        """One call, or a cycle of a few, with the same values each time or with new ones."""
        walker, draws = self.walker, self.draws
        if not self.menu()[0]:
            return
        cycle = [draws.pick(self.menu()[0]) for _ in range(draws.pick((1, 1, 2, 3)))]
        if draws.chance(0.5):
            for sort in (sort for each in cycle for sort in each.sorts if not sort.is_object):
                walker.fixed[sort] = _always(draws.value(sort))
        for step in range(steps * len(cycle)):
            method = cycle[step % len(cycle)]
            is_fit = walker.current is None or method.owner in (None, walker.subject.sort)
            if not is_fit or (not self.change([method]) and step > 2 and len(cycle) == 1):
                break
        walker.fixed.clear()

    def fill(self, steps: int) -> None:
        self._resize(steps, 1, self.menu()[1] if self.draws.chance(0.6) else self.menu()[0])

    def drain(self, steps: int) -> None:
        if self.walker.current is not None and steps:
            methods = self.search.methods_of(self.walker.subject.sort)
            changes = [each for each in methods if each.gives_object and len(each.objects) == 1]
            self._resize(steps, -1, [each for each in changes if not each.constructor] or changes)

    def _resize(self, steps: int, direction: int, methods: Sequence[Method]) -> None:
        walker, draws = self.walker, self.draws
        if walker.current is None:
            self.mix(steps)
            return
        affinity, draws.affinity = draws.affinity, 0.1 if direction > 0 else 0.9
        for _ in range(steps):
            if not self.change(methods, resizing(walker, direction), 6):
                break
        draws.affinity = affinity

    def change(self, methods: Sequence[Method], wanted: Any = None, tries: int = 3) -> bool:
        walker, draws = self.walker, self.draws
        origin = walker.current
        accepted = walker.attempt(methods, wanted, tries)
        if walker.current is not None:
            draws.size = min(walker.size, 60) + 1
        if draws.chance(self.watchfulness) or origin is None:
            self.observe(1 + draws.below(3))
        # The object that this one was made from lives on, and is as it was.
        if origin is not None and walker.previous is not None:
            is_stranger = walker.subject.sort is not walker.run.objects[walker.previous].sort
            if draws.chance(0.6 if is_stranger else 0.1):
                walker.current, walker.previous = walker.previous, walker.current
                self.observe(2)
        return accepted

    def observe(self, reads: int) -> None:
        walker = self.walker
        walker.glance(self.menu()[2], reads)
        is_due = walker.current is None or self.draws.chance(0.3)  # Functions have little else.
        for step in self.search.oracle.extra_steps(walker) if is_due else ():
            walker.take(step)

    def is_novel(self, outlines: set[int]) -> bool:
        if self.walker.current is None or self.walker.size > 20:
            return False
        found = insides(self.walker.subject.real)
        self.search.overhead += len(found.fingerprint) // 4
        outline = hash(tuple([e for e in found.outline() if not _is_element(e)]))
        is_new = outline not in outlines
        outlines.add(outline)
        return is_new


def resizing(walker: Walker, direction: int) -> Callable[[Prediction], bool]:
    """Wants a call that makes the object larger, or smaller, where the oracle can tell."""
    size, oracle = walker.oracle.size(walker.subject.state), walker.oracle

    def wanted(prediction: Prediction) -> bool:
        if prediction.expected is Expected.REFUSAL:
            return False
        is_unknown = prediction.is_open and not prediction.is_planned
        if size is None or prediction.state is None or is_unknown:
            return size is None or direction < 0
        change = ((oracle.size(prediction.state) or 0) - size) * direction
        return 0 < change <= 3 + abs(size) // 2 if direction < 0 else change > 0

    return wanted


def _is_element(mark: Any) -> bool:
    return type(mark) is tuple and type(mark[0]) is str and mark[0] != "again"


def _always(value: Any) -> Callable[[], Any]:
    return lambda: value

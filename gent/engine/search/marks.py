"""Marks: the things that a call can be seen to do, and the histories that have done each.

A mark is a branch of the class's code, an outcome in the oracle, a size that one of the object's
attributes has reached, the order of two such sizes, or a change that turned the answer of a read.
Those that have seldom been reached show where a search has most left to find.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from ..methods import Method
from ..oracles.base import Expected, Prediction
from ..programs import Step
from ..running import Run
from ..sorts import NOTHING, Draws
from .base import Search
from .branches import Watcher, branches_in
from .insides import gauges
from .walker import Walker

_BRANCH, _CONTEXT, _CHANGE = "branch", "branch in an operation", "branch in a change"
_OUTCOME = "outcome"
_GAUGE, _MODE, _ORDER, _TURN = "gauge", "outcome in a mode", "order of two gauges", "turn"
_KINDS = (_BRANCH, _BRANCH, _CONTEXT, _OUTCOME, _GAUGE, _MODE, _ORDER, _TURN)
_COMMON = 100  # A mark that was reached so often needs no more histories.
_KEPT = 4  # Histories for each mark.
_LONGEST = 120
_COMPARED = 12  # Gauges.
_FIRST_LINES, _LINES_A_CALL = 1500, 14  # How many may be watched, for each operation.


class History(NamedTuple):
    """The first `length` steps of a program, and how their values were drawn."""

    program: Sequence[Step]
    length: int
    current: int
    previous: int | None
    spread: int
    offset: int
    letters: Sequence[str]
    seam: int


class _Mark:
    __slots__ = ("histories", "times")

    def __init__(self) -> None:
        self.times = 0.0  # How often it was reached, or set out from.
        self.histories: list[History] = []

    def cost(self) -> float:
        """Less for a mark that is rare, and that a short history reaches."""
        return (self.times + 1) * (self.histories[0].length + 15)


class Marks:
    def __init__(self, search: Search) -> None:
        self.search, self.watcher = search, Watcher(search.system)
        self.refusals: Counter[Any] = Counter()  # How often each was drawn.
        self.named: set[int] = set()  # The class's constants, and the numbers on either side.
        self._marks: dict[tuple[str, Hashable], _Mark] = {}
        self._reached: dict[str, list[_Mark]] = {each: [] for each in (*_KINDS, _CHANGE)}
        self._of_calls: dict[Hashable, list[tuple[str, _Mark]]] = {}
        self._of_orders: dict[Hashable, list[tuple[str, _Mark]]] = {}
        self._users: dict[int, dict[Method, None]] = {}  # The methods that run each line.
        self._called: set[Method] = set()
        self._allowance: Counter[str] = Counter()
        self._shares: Counter[Method] | None = None

    @property
    def extent(self) -> int:
        """How many lines have run. Native code has none to see, so outcomes stand in for them."""
        return max(len(self._users), 2 * len(self._reached[_OUTCOME]))

    def can_watch(self, method: Method) -> bool:
        """Watching takes time for each line, so of long calls only a sample is watched."""
        return self._allowance[method.operation] >= -_FIRST_LINES

    def note_call(
        self, walker: Walker, method: Method, outcome: Hashable, has_changed: bool
    ) -> None:
        name, lines = method.operation, tuple(self.watcher.lines)
        self.search.overhead += 1 + len(lines) // 12
        self._allowance[name] += _LINES_A_CALL - len(lines)
        marks = self._of_calls.get((method, outcome, lines))
        if marks is None:
            self._called.add(method)
            keys: list[tuple[str, Hashable]] = [(_OUTCOME, (name, outcome))]
            for branch, times in branches_in(lines):
                keys += [(_BRANCH, branch), (_CONTEXT, (name, branch, times))]
                if has_changed:
                    keys.append((_CHANGE, branch))
                if method not in self._users.setdefault(branch[0], {}):
                    self._users[branch[0]][method] = self._shares = None
            marks = self._of_calls[method, outcome, lines] = [self._mark(*each) for each in keys]
        if marks:
            self._reach(walker, marks)

    def note(self, walker: Walker, kind: str, keys: Iterable[Hashable]) -> None:
        self._reach(walker, [self._mark(kind, each) for each in keys])

    def note_order(self, walker: Walker, gauges: list[int]) -> None:
        """Which of each two is the greater."""
        ranks = tuple(map(sorted(set(gauges)).index, gauges))
        if (marks := self._of_orders.get(ranks)) is None:
            pairs = enumerate(combinations(ranks, 2))
            keys = [(at, (one > other) - (one < other)) for at, (one, other) in pairs]
            marks = self._of_orders[ranks] = [self._mark(_ORDER, each) for each in keys]
            self.search.overhead += len(keys) // 8
        if marks:
            self._reach(walker, marks)

    def pick(self, draws: Draws) -> History | None:
        """A history that ends at a rare mark."""
        marks = self._reached[draws.pick(_KINDS)] or self._reached[_OUTCOME]
        if not marks:
            return None
        mark = min((draws.pick(marks) for _ in range(draws.pick((1, 3, 12, 36)))), key=_Mark.cost)
        history = draws.pick(mark.histories)
        mark.times += 1 + history.length / 20
        return history

    def pick_a_change(self, draws: Draws) -> History | None:
        """A short history whose last call changes the object, by a branch that few such take."""
        marks = self._reached[_CHANGE]
        if not marks:
            return None
        mark = min((draws.pick(marks) for _ in range(draws.pick((2, 6, 12)))), key=_Mark.cost)
        return min(draws.pick(mark.histories), draws.pick(mark.histories), key=lambda e: e.length)

    def roughly(self, number: int) -> int:
        """Numbers that are alike stand for one another, unless the class's code names them."""
        if number < 6 or number in self.named:
            return max(number, -2)
        coarseness = number.bit_length() - (2 if number < 128 else 1)
        return number >> coarseness << coarseness

    def share_of_code(self, method: Method) -> float:
        """How many of the class's lines are its own. Methods divide those that they share."""
        if self._shares is None:
            self._shares = Counter()
            for users in self._users.values():
                self._shares.update(dict.fromkeys(users, 1 / len(users)))
        return self._shares[method] if method in self._called else 10

    def _mark(self, kind: str, key: Hashable) -> tuple[str, _Mark]:
        return kind, self._marks.get((kind, key)) or self._marks.setdefault((kind, key), _Mark())

    def _reach(self, walker: Walker, marks: list[tuple[str, _Mark]]) -> None:
        """Marks that have become common are dropped from the list."""
        length, draws, history = len(walker.program), walker.draws, None
        if length > _LONGEST or walker.current is None:
            return
        marks[:] = [each for each in marks if each[1].times < _COMMON]
        for kind, mark in marks:
            mark.times += 1
            kept, at = mark.histories, int(mark.times) % _KEPT
            if len(kept) == _KEPT and length > kept[at].length * 1.15:
                continue
            history = history or History(
                walker.program,
                length,
                walker.current,
                walker.previous,
                draws.spread,
                draws.offset,
                draws.letters,
                walker.seam,
            )
            if not kept:
                self._reached[kind].append(mark)
            if len(kept) < _KEPT:
                kept.append(history)
            else:
                kept[at] = history


class MarkingWalker(Walker):
    """A walker that notes the marks of each call that it draws."""

    def __init__(self, marks: Marks, run: Run, program: list[Step], draws: Draws) -> None:
        super().__init__(marks.search, run, program, draws)
        self.marks = marks
        self._gauges: list[int] = []
        self._answers: dict[Hashable, Any] = {}
        self._latest_change: tuple[Method, tuple[Any, ...]] | None = None

    def call(self, method: Method, args: tuple[Any, ...], known: Prediction | None = None) -> bool:
        known = known or self.run.predict(method, args)
        objects, watcher = self.run.objects, self.marks.watcher
        before = None if self.current is None else objects[self.current].state
        watcher.lines.clear()
        watcher.is_on = len(self.program) < _LONGEST and self.marks.can_watch(method)
        try:
            accepted = super().call(method, args, known)
        finally:
            watcher.is_on = False
        if known.expected is Expected.FORBIDDEN or self.current is None:
            return accepted
        has_changed = False
        if not method.gives_object:
            self._note_answer(method, args, known.shown)
        elif accepted:
            if has_changed := objects[self.current].state != before:
                self._latest_change = method, args
            self._note_gauges(
                objects[self.current].real, (method.operation, known.case, has_changed)
            )
        is_blank = not known.shown or known.shown is NOTHING
        self.marks.note_call(
            self, method, (accepted, known.case, has_changed, is_blank), has_changed
        )
        return accepted

    def _note_gauges(self, real: Any, outcome: Hashable) -> None:
        """An object's mode is which of its attributes are empty, zero, false or None."""
        before, now = self._gauges, gauges(real)
        self._gauges, marks = now, self.marks
        marks.note(self, _MODE, [(*map(bool, before), outcome, *map(bool, now))])
        if len(before) == len(now) and before != now:
            moved = [
                (at, marks.roughly(now[at])) for at, old in enumerate(before) if now[at] != old
            ]
            marks.note(self, _GAUGE, moved)
            marks.note_order(self, now[:_COMPARED])

    def _note_answer(self, read: Method, args: tuple[Any, ...], answer: Any) -> None:
        """A change that turns an answer without naming its values is the rarer kind."""
        if self._answers.setdefault((read, args), answer) != answer and self._latest_change:
            self._answers[read, args] = answer
            change, given = self._latest_change
            named = [(sort, given[at]) for at, sort in change.values]
            shared = tuple([(sort, args[at]) in named for at, sort in read.values])
            self.marks.note(self, _TURN, [(change.operation, read.operation, shared)])

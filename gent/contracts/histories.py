"""Choosing the states, the calls and the histories that a class is tested with."""

from collections import Counter, deque
from collections.abc import Sequence
from functools import cached_property
from itertools import cycle, islice
from textwrap import indent
from typing import TYPE_CHECKING, Any

from gent.common.names import snake_case
from gent.contracts.inputs import ITSELF, Inputs, Nearby, Tally
from gent.contracts.insides import contents, picture
from gent.contracts.playing import History, Player, Step
from gent.contracts.shapes import INTEGER, Scalar, Shape
from gent.contracts.spelling import Row

if TYPE_CHECKING:
    from gent.contracts.catalogue import ModuleCatalogue

_LENGTHS = (6, 10, 16, 24, 40, 12, 30, 80)
_TRIES = 4
_BOOST = 30
_LEAST_REPEATS, _MOST_REPEATS = 40, 1100
_MOST_FAILURES = 5


class Driver(Player):
    def __init__(
        self, kind: type, constructor: Inputs, methods: list[Inputs], catalogue: "ModuleCatalogue"
    ) -> None:
        super().__init__(kind, constructor, catalogue)
        self.catalogue, self.all_methods = catalogue, methods
        self.methods = [each for each in methods if not each.lacking]
        self._is_steady = False  # Whether the same calls are known to give the same insides.
        self._uses: Counter[Inputs] = Counter()
        self._solved: Counter[Inputs] = Counter()  # How often z3 was asked,
        self._answers: dict[Inputs, list[Row]] = {}  # and what it gave.

    @cached_property
    def constructions(self) -> dict[Row, bool]:
        """The constructor's meaningful inputs, and whether each gives an object."""
        rows = [] if self.constructor.lacking else self.constructor.rows()
        return {row: self._begin(row).failure is None for row in rows}

    @cached_property
    def starts(self) -> list[Row]:
        return [row for row, succeeds in self.constructions.items() if succeeds]

    def samples(self) -> list[str]:
        """Objects to pass as arguments: new ones, and some in later states."""
        new = [self.creation(row) for row in self._spread(self.starts, 8)]
        if self.kind not in self.catalogue.classes:  # Only a class under test has its methods run.
            return new
        self.catalogue.offer(self.kind, new)
        return [*new[:6], *(f"{name}()" for name in list(self.later_states)[::-1][:6])]

    @cached_property
    def later_states(self) -> dict[str, History]:
        """Objects with a past, by the name of the function that builds each."""
        found: dict[str, History] = {}
        seen = []
        if not (self.starts and self.methods):
            return found
        trials = [self._walk(10) for _ in range(3)]
        self._is_steady = all(
            picture(each.subject) == picture(self._replay(each).subject) for each in trials
        )
        favourites = cycle(self._changers or self.methods)
        for length in (1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 12):
            history = self._walk(length, next(favourites))
            state = picture(history.subject)
            if history.steps and not history.is_over and state not in seen:
                seen.append(state)
                last = snake_case(history.steps[-1].method.routine.name)
                count = len(history.steps)
                pasts = [f"{count}_calls", f"{count}_other_calls", f"{count}_calls_to_{last}"]
                pasts = [last, f"another_{last}"] if count == 1 else pasts
                name = self.speller.names.fresh(*(f"{self.variable}_after_{p}" for p in pasts))
                body = "\n".join([*self.statements(history), f"return {self.variable}"])
                self.speller.define(f"def {name}():\n{indent(body, '    ')}")
                found[name] = history
        return found

    def calls(self, method: Inputs) -> tuple[list[tuple[str, Row]], Tally]:
        """The method's meaningful inputs in each state, and what the pools alone would give."""
        effort, alone = self.catalogue.effort, Tally()
        states = {f"lambda: {self.creation(r)}": History(r) for r in self._spread(self.starts, 5)}
        found: list[tuple[str, Row]] = []
        pooled = method.pooled_rows()
        method.tally = Tally()  # The search for histories is not counted.
        for at, (name, history) in enumerate((states | self.later_states).items()):
            history = self._replay(history)
            if history.failure is not None:
                continue
            subject = history.subject
            accepted = [row for row in pooled if method.accepts(row, subject)]
            if name in states:
                alone.meaningful += len(accepted)
                alone.meaningless += len(pooled) - len(accepted)
            method.tally.meaningless += len(pooled) - len(accepted)
            rows = accepted[: effort.draws // 2] if at == 0 else self._spread(accepted, 2)
            if method.parameters and method.is_open(subject):
                rows += method.own_rows(subject) if at < 2 else ()
                solved = list(method.solved(effort.goals // 5, subject))
                rows += solved if at % 4 == 0 else self.random.sample(solved, min(len(solved), 4))
                nearby = self._nearby(history)
                drawn = (self._choose(method, subject, nearby) for _ in range(effort.draws // 20))
                rows += filter(None, drawn)
            found += [(name, row) for row in dict.fromkeys(rows) if method.is_affordable(row)]
        return found, alone

    def walks(self) -> list[History]:
        """The shortest failing histories that a search finds, then a variety of passing ones."""
        effort, spent = self.catalogue.effort, 0
        passing: list[History] = []
        self._hung = False  # An earlier hang was only stepped round. This search reports it.
        failing: dict[tuple[Any, ...], History] = {}
        repeated = list(self._changers) if self.starts else []
        while self.starts and self.methods and not self._hung:
            if is_walk := spent < effort.explored:
                history = self._walk(_LENGTHS[len(passing) % len(_LENGTHS)])
            elif repeated:
                history = self._repeated(repeated.pop())
            else:
                break
            spent += len(history.steps) + 5
            if history.failure is None:
                if is_walk:
                    passing.append(history)
            elif history.may_be_overtaxed:
                spent += effort.explored // 3
            elif history.steps and history.cause not in failing:
                failing[history.cause] = self._shrunk(history)
                if len(failing) == _MOST_FAILURES:
                    break
        distinct = {tuple(self.statements(each)): each for each in passing if len(each.steps) > 1}
        kept = [*failing.values(), *islice(distinct.values(), effort.walks)]
        for history in distinct.values():  # A method may be open only in a state that few reach.
            called = {step.method for each in kept for step in each.steps}
            if any(step.method not in called for step in history.steps):
                kept.append(history)
        return sorted(kept, key=lambda each: len(each.steps))

    @cached_property
    def _changers(self) -> list[Inputs]:
        """The methods that change an object or make a new one. Walks add any others they see."""
        found = []
        for method in self.methods:
            for start in self._spread(self.starts, 4):
                history = self._begin(start)
                row = self._choose(method, history.subject, {})
                if row is not None and not self._hung and self._changes(history, Step(method, row)):
                    found.append(method)
                    break
        return found

    def _changes(self, history: History, step: Step) -> bool:
        before = picture(history.subject)
        self._perform(history, step, may_rebind=True)
        return picture(history.subject) != before

    def _walk(self, length: int, first: Inputs | None = None) -> History:
        """With `first`, the walk favours that method throughout, and keeps only the changes."""
        random, changers = self.random, self._changers
        starts = self.starts[: random.choice([4, 12, len(self.starts)])]
        history = self._begin(random.choice(starts))
        weights: list[float] = []
        for turn in range(3 * length):
            if history.is_over or len(history.steps) == length or self._hung:
                break
            # Favouring one change for a while fills an object up, or drains it.
            if turn % max(length // 2, 3) == 0:
                favourite = first or random.choice(changers or self.methods)
                bias = random.choice([1, 4, 12]) * (len(self.methods) if first else 1)
                weights = [
                    (3 if each in changers else 1) * (bias if each is favourite else 1)
                    for each in self.methods
                ]
            if (method := self._open_method(history.subject, weights)) is None:
                break
            if (row := self._next_row(history, method)) is None:
                continue
            self._uses[method] += 1
            row = method.with_itself(row, history.subject) if random.random() < 0.2 else row
            if method in changers and not first:
                self._perform(history, Step(method, row), may_rebind=True)
            elif self._changes(history, Step(method, row)):
                if method not in changers:
                    changers.append(method)
            elif first and history.failure is None:
                history.steps.pop()
        return self._replay(history) if first else history

    def _open_method(self, subject: Any, weights: list[float]) -> Inputs | None:
        """One that has seldom had its turn is likelier, since few states may allow it."""
        left = {
            method: weight * (1 + _BOOST / (1 + self._uses[method]))
            for method, weight in zip(self.methods, weights, strict=True)
        }
        while left:
            (method,) = self.random.choices(list(left), list(left.values()))
            if method.is_open(subject):
                return method
            del left[method]
        return None

    def _repeated(self, method: Inputs) -> History:
        """One change again and again, past any count that the class's code mentions."""
        counts = [each + 2 for each in method.hints.constants[int] if each <= _MOST_REPEATS]
        history = self._begin(self.random.choice(self.starts))
        others = [each for each in self._changers if each is not method] * _TRIES
        for _ in range(max([_LEAST_REPEATS, *counts])):
            # Where it is turned away, as by a full window, another change may make room for it.
            if not self._call_one(history, [method]):
                if not (self._call_one(history, others) and self._call_one(history, [method])):
                    break
        return history

    def _call_one(self, history: History, methods: list[Inputs]) -> bool:
        for method in methods if not history.is_over else ():
            if (row := self._next_row(history, method)) is not None:
                self._perform(history, Step(method, row), may_rebind=True)
                return True
        return False

    def _next_row(self, history: History, method: Inputs) -> Row | None:
        nearby = self._nearby(history) if method.parameters else {}
        return self._choose(method, history.subject, nearby)

    def _nearby(self, history: History) -> Nearby:
        """Arguments that mean something to this object: its keys, its sizes, its limits."""
        found: dict[Shape, list[str]] = {}
        for step in history.steps[-12:]:
            for shape, text in zip(step.method.fields.values(), step.row, strict=True):
                if text != ITSELF:
                    found.setdefault(shape, []).append(text)
        for value in contents(history.subject):
            if type(value) in (list, tuple, deque, dict, set):
                found.setdefault(INTEGER, []).append(str(len(value)))
            # A float or a long number may be a time or an address, which the next run changes.
            elif self._is_steady and _is_short(value):
                found.setdefault(Scalar(type(value)), []).append(repr(value))
        return found

    def _choose(self, method: Inputs, subject: Any, nearby: Nearby) -> Row | None:
        if not method.is_open(subject):
            return None
        for turn in range(2 * _TRIES if method.parameters else 1):
            row = method.draw(nearby=nearby) if turn < _TRIES else method.draw_inside(subject)
            if row is not None and method.is_affordable(row) and method.counted(row, subject):
                return row
        # What this state alone allows is z3's to find, if anything is.
        if method.parameters and self._solved[method] < self.catalogue.effort.goals // 4:
            self._solved[method] += 1
            solved = list(filter(method.is_affordable, method.solved(4, subject)))
            self._answers.setdefault(method, []).extend(solved)
            return self.random.choice(solved) if solved else None
        earlier = self._answers.get(method, [])
        tried = self.random.sample(earlier, min(len(earlier), 2))
        return next((row for row in tried if method.accepts(row, subject)), None)

    def _spread(self, rows: Sequence[Row], count: int) -> list[Row]:
        """The first few, which are the plainest, and some of the rest."""
        plain, rest = rows[: count // 2], rows[count // 2 :]
        return [*plain, *self.random.sample(rest, min(len(rest), count - len(plain)))]


def _is_short(value: Any) -> bool:
    return (type(value) is int and abs(value) < 10**7) or (type(value) is str and len(value) < 22)

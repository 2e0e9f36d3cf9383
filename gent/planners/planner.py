"""Choosing calls for histories, steered by the evaluator.

A history is a list of attempts. The emitted model judges each as it is made, so a plan that goes
astray (the class chose differently from our guess) is still a sound test.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from random import Random
from typing import Any

from gent.analysis.model.evaluator import Missing, State, Value
from gent.analysis.model.python import sort_name
from gent.analysis.model.samples import pick
from gent.binding.model import Spelling
from gent.language.spec.model import INT, Operation, Sort
from gent.planners.moves import Moves
from gent.planners.steps import BACK, ITSELF, History, Route, Step
from gent.planners.variants import near_misses

_LARGE_NUMBERS = (257, 1001, 10_007, 65_537, 100_003)
_ELEMENTS = 400  # New elements are drawn from this many.


class Walk:
    """One history in the making."""

    def __init__(
        self, moves: Moves, seed: str, elements: int = _ELEMENTS, largest: int = 12
    ) -> None:
        self.moves, self.writer, self.evaluator = moves, moves.writer, moves.evaluator
        self.random, self.elements, self.largest = Random(seed), elements, largest
        self.steps: History = []
        self.state: Any = None
        self.previous: Any = None
        self.observed = True
        self.in_order = 0  # 1 or -1, for new elements that ascend or descend.
        self.element: int | None = None  # If set, the next calls are all on this element.
        self.large_numbers, self.largest_argument = False, 13
        self._drawn: Counter[Sort] = Counter()

    @property
    def size(self) -> int:
        return self.moves.size(self.state)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def create(self, numbers: Sequence[int]) -> bool:
        """Start with a new object, whose integer arguments are the first `numbers` that suit."""
        samples = self.writer.analysis.samples
        for spelling in sorted(self.moves.creators, key=self.moves.used.__getitem__):
            sorts = spelling.operation.arguments
            options = [
                tuple(
                    number + at * self.chance(0.5) if sort == INT else self._value(sort, 0.0)
                    for at, sort in enumerate(sorts)
                )
                for number in numbers
            ]
            for values in (*options, *islice(samples.tuples(sorts), 200)):
                if self.take(spelling, values):
                    return True
        known = (each for each in self.writer.analysis.verdicts.values() if each.witness)
        for value in (value for each in known for value in (each.witness or {}).values()):
            if (
                (
                    isinstance(value, State)
                    and self.evaluator.unpack(value)[0].result == self.moves.sort
                )
                and (route := self.writer.router.route(value))
                and len(route.steps) < 4
            ):
                self.steps, self.state = list(route.steps), value
                return True
        return False

    def attempt(
        self,
        spellings: Sequence[Spelling],
        wanted: Callable[[Value], bool] | None = None,
        held: float = 0.5,
        tries: int = 4,
    ) -> bool:
        """Try for a call whose result is as wanted; by default, for one inside its domain."""
        for _ in range(tries if spellings else 0):
            pair = pick(self.random, spellings), pick(self.random, spellings)
            spelling = min(pair, key=self.moves.used.__getitem__)
            if self.take(spelling, self.arguments(spelling.operation, held), wanted):
                return True
        return False

    def grow(self, spellings: Sequence[Spelling] = ()) -> bool:
        def larger(after: Value) -> bool:
            return isinstance(after, State) and self.moves.size(after) > self.size

        growers = self.moves.growers
        return (
            self.attempt(spellings or growers, larger, 0.1 * (self.size < 8), 3)
            or self.attempt(growers, larger, 0.3, 5)
            or any(self.attempt([each], larger, 0.1, 2) for each in growers[:4])
        )

    def shrink(self, spellings: Sequence[Spelling] = ()) -> bool:
        def smaller(after: Value) -> bool:
            return isinstance(after, State) and self.moves.size(after) < self.size

        shrinkers = spellings or self.moves.shrinkers
        return self.attempt(shrinkers, smaller, 1, 3) or self.attempt(
            self.moves.shrinkers, smaller, 1, 8
        )

    def overflow(self) -> bool:
        """Try for a new element that pushes another one out."""
        growers = self.moves.keyed(self.moves.growers)
        return any(self.attempt([each], self._is_altered, 0, 2) for each in growers)

    def _is_altered(self, after: Value) -> bool:
        is_other = isinstance(after, State) and after is not self.state
        return is_other and self.moves.size(after) == self.size

    def alter(self) -> bool:
        """Try for a call that changes the state but not its size."""
        return self.attempt(self.moves.mutators, self._is_altered, 0.6, 12)

    def trespass(self, spellings: Sequence[Spelling]) -> bool:
        """Try for a call outside its domain."""
        domains = self.writer.spec.domains
        checked = [each for each in spellings if each.operation in domains and not each.unchecked]
        return self.attempt(checked, lambda after: after is Missing.UNDEFINED, 0.3)

    def go_back(self) -> None:
        if self.previous is not None:
            self.steps.append(BACK)
            self.state, self.previous = self.previous, self.state

    def arguments(self, operation: Operation, held: float) -> tuple[Value, ...]:
        at = self.writer.bindings.position(operation)
        values: list[Value] = []
        for index, sort in enumerate(operation.arguments):
            if self.in_order and operation.arguments[index:].count(sort) > 1:
                self._drawn[sort] -= 1  # Each call begins where the last one ended: a chain.
            values.append(self.state if index == at else self._value(sort, held))
            # Only a constructor is sure to keep its number, rather than count up to it.
            keeps = sort == INT and operation.constructor and at is not None
            if keeps and self.large_numbers and self.chance(0.5):
                values[-1] = pick(self.random, _LARGE_NUMBERS)
        return tuple(values)

    def take(
        self,
        spelling: Spelling,
        values: tuple[Value, ...],
        wanted: Callable[[Value], bool] | None = None,
        itself: float = 0.6,
    ) -> bool:
        """`itself` is the chance that an argument in the object's own state is the object."""
        operation, bindings = spelling.operation, self.writer.bindings
        if None in values:
            return False
        after = self.evaluator.apply(operation, *values)
        changes = isinstance(after, State) and operation.result == self.moves.sort
        if not (wanted(after) if wanted else after is not Missing.UNDEFINED):
            return False
        if after is Missing.OPEN and self.evaluator.gave_up_on(operation):
            return False
        if changes and self.state and self.moves.size(after) > max(self.largest, self.size + 5):
            return False
        if changes and self.moves.shrinkers and self.moves.size(after) > self.largest:
            return False
        at = bindings.position(operation)
        arguments = list(values)
        for index, sort in enumerate(operation.arguments):
            if index == at or (values[index] is self.state and self.chance(itself)):
                arguments[index] = ITSELF
            elif sort in bindings.objects:
                is_small = self.moves.size(values[index]) <= self.largest_argument
                arguments[index] = self.writer.router.route(values[index]) if is_small else None
        if None in arguments:
            return False
        self.steps.append(Step(spelling, tuple(arguments), self.observed))
        self.moves.used[spelling] += 1
        if changes:
            others = [
                a.state
                for a, s in zip(arguments, operation.arguments, strict=True)
                if isinstance(a, Route) and s == operation.result
            ]
            if spelling.style == "is":
                self.previous = self.state
            elif others:
                self.previous = others[-1]
            self.state = after
        return True

    def _held(self, sort: Sort) -> list[Value]:
        parts = self.evaluator.model.parts(self.state) if self.state else ()
        # In a large state, a call on an early element makes the model redo all that came after.
        most = None if self.chance(0.15) else 48
        return [part for name, part in islice(parts, most) if name == sort.name]

    def _value(self, sort: Sort, held: float) -> Value:
        if self.evaluator.is_state(sort) or sort in self.writer.bindings.objects:
            return self._other_state(sort)
        if sort == INT:
            return self._integer(held)
        if sort.kind != "parameter":
            return pick(self.random, self.writer.analysis.samples.scalars(sort))
        if self.element is not None and sort == self.moves.key:
            return self.element % self.evaluator.algebra.sizes.get(sort, self.elements)
        if self.chance(held * (held > 0.2 or not self.in_order)) and (inside := self._held(sort)):
            ends = self.in_order or self.chance(0.3)
            return pick(self.random, [inside[0], inside[-1]] if ends else inside)
        count = min(self.elements, self.evaluator.algebra.sizes.get(sort, self.elements))
        if self.in_order:
            self._drawn[sort] += 1
            return self._drawn[sort] * self.in_order % count
        drawn = [pick(self.random, range(count)) for _ in range(4 if held == 0 else 1)]
        lacks = self.evaluator.model.lacks
        new = (
            each for each in drawn[:-1] if self.state and lacks(self.state, sort_name(sort), each)
        )
        return next(new, drawn[-1])

    def _integer(self, held: float) -> int:
        size = self.size if self.state else 3
        share, number = self.random.random(), pick(self.random, (0, 0, 1, -1))
        if share < 0.08 and self.writer.bindings.integers:
            return int(pick(self.random, self.writer.bindings.integers))
        if share < 0.25:
            return int(pick(self.random, self.writer.analysis.samples.integers))
        if size > 40 and share > 0.4:
            return int(size - pick(self.random, range(16)))
        if share < 0.55 and self.state:
            edges = self.writer.analysis.samples.edges(self.state)
            near = [each + number for each in (size, -size, *self._held(INT)[:4])]
            return int(pick(self.random, [*edges, *near]))
        return int(
            pick(self.random, range(-(size // 2) - 1 if held < 0.2 else -size - 1, size + 3))
        )

    def _near_miss(self) -> State | None:
        """This state, built again with one argument of one call changed."""
        route = self.writer.router.route(self.state)
        variants = list(near_misses(self.writer, route)) if route else []
        return pick(self.random, variants).state if variants else None

    def _other_state(self, sort: Sort) -> Value:
        """A second object: this one, a part of it, or one that shares some elements with it."""
        samples = self.writer.analysis.samples
        share = self.random.random()
        # A large tree joined to itself again and again would double each time.
        if sort == self.moves.sort and self.state and share < 0.45 and self.size < 20:
            if 0.15 < share < 0.35 and self.size < 12 and (near := self._near_miss()):
                return near
            inner = [part for part in self._held(sort) if self.moves.size(part) < 8]
            return self.state if share < 0.2 or not inner else inner[0]
        state = pick(self.random, samples.values(sort, 3) or [None])
        growers = [each for each in samples.generators(sort) if each.arguments.count(sort) == 1]
        for _ in range(pick(self.random, range(5)) if growers and state else 0):
            grower = pick(self.random, growers)
            values = [
                state
                if each == sort
                else pick(self.random, samples.values(each, 4))
                if self.evaluator.is_state(each)
                else self._value(each, 0.5)
                for each in grower.arguments
            ]
            grown = self.evaluator.apply(grower, *values)
            state = grown if isinstance(grown, State) else state
        return state

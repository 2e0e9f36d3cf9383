"""Calls on an object, and the routes that they make to a state."""

from itertools import permutations
from typing import Any, NamedTuple

from gent.analysis.model.evaluator import Evaluator, State, Value
from gent.binding.model import Bindings, Spelling
from gent.language.spec.model import Operation

ITSELF, BACK, SWEEP = "ITSELF", "BACK", "SWEEP"  # As in gent.runtime.bindings.
_LARGEST_ARGUMENT = 40  # Its calls are written out inside the step.


class Step(NamedTuple):
    """A call on the current object, which has ITSELF's place. Other objects are Routes."""

    spelling: Spelling
    arguments: tuple[Any, ...]
    observed: bool = True


class Route(NamedTuple):
    steps: tuple[Step, ...]
    state: State


History = list[Step | str]


class Router:
    def __init__(self, evaluator: Evaluator, bindings: Bindings) -> None:
        self.evaluator, self.bindings = evaluator, bindings
        self._routes: dict[State, Route | None] = {}

    def route(self, state: State) -> Route | None:
        """The calls that build the state, or None if they need a hidden operation."""
        if state not in self._routes:
            steps: list[Step] = []
            current: State | None = state
            while current is not None:
                if (last := self._last_step(current)) is None:
                    self._routes[state] = None
                    return None
                step, current = last
                steps.append(step)
            self._routes[state] = Route(tuple(reversed(steps)), state)
        return self._routes[state]

    def step(self, spelling: Spelling, values: tuple[Value, ...]) -> Step | None:
        operation = spelling.operation
        arguments = list(values)
        for at, sort in enumerate(operation.arguments):
            if at == self.bindings.position(operation):
                arguments[at] = ITSELF
            elif sort in self.bindings.objects:
                is_small = self.evaluator.model.size_of(values[at]) <= _LARGEST_ARGUMENT
                arguments[at] = self.route(values[at]) if is_small else None
        return None if None in arguments else Step(spelling, tuple(arguments))

    def _last_step(self, state: State) -> tuple[Step, State | None] | None:
        operation, values = self.evaluator.unpack(state)
        options = [(operation, values)]
        if operation not in self.bindings.spellings:
            options = self._stand_ins(operation, values, state)
        for option, arguments in options:
            at = self.bindings.position(option)
            if step := self.step(self.bindings.spellings[option][0], arguments):
                return step, None if at is None else arguments[at]
        return None

    def _stand_ins(
        self, hidden: Operation, values: tuple[Value, ...], state: State
    ) -> list[tuple[Operation, tuple[Value, ...]]]:
        """Bound calls that do, on these arguments, what a hidden constructor does."""
        pairs = list(zip(hidden.arguments, values, strict=True))
        return [
            (operation, arguments)
            for operation in self.bindings.spellings
            if operation.result == hidden.result
            for chosen in permutations(pairs, len(operation.arguments))
            if tuple(sort for sort, _ in chosen) == operation.arguments
            and self.evaluator.apply(operation, *(arguments := tuple(v for _, v in chosen)))
            is state
        ]

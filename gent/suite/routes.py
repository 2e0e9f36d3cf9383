"""Routes: programs of bound calls that build a state of the model. Each ends on object 0."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice, permutations, product

from gent.analysis.model.evaluator import State, Value
from gent.engine.programs import Call
from gent.language.spec.model import Operation
from gent.suite.context import Context
from gent.suite.entries import raising

Route = tuple[Call, ...]
_Arrival = tuple[Operation, tuple[Value, ...]]
_LARGEST_OPERAND = 40
_STATES_SEARCHED = 400


class Router:
    def __init__(self, context: Context) -> None:
        self.context, self.evaluator, self.bindings = context, context.evaluator, context.bindings
        self._routes: dict[tuple[State, int], Route | None] = {}

    def route(self, state: State, number: int = 0) -> Route | None:
        """None if no bound calls were found that build the state."""
        if (state, number) not in self._routes:
            self._routes[state, number] = None
            self._routes[state, number] = self._find(state, number)
        return self._routes[state, number]

    def calls_for(
        self, operation: Operation, values: tuple[Value, ...], number: int = 0
    ) -> Route | None:
        """The call on object `number`, after those that build its other objects."""
        method, args = self.context.first(operation), list(values)
        if not all(sort.allows(each) for sort, each in zip(method.sorts, values, strict=True)):
            return None
        before: Route = ()
        for place, at in enumerate(method.objects, start=1):
            if at == method.receiver:
                args[at] = number
                continue
            is_small = self.evaluator.model.size_of(values[at]) <= _LARGEST_OPERAND
            operand = self.route(values[at], number + place) if is_small else None
            if operand is None:
                return None
            before, args[at] = before + operand, number + place
        target = number if method.gives_object else None
        return (
            *before,
            Call(method, tuple(args), target, raising(self.context, operation, values)),
        )

    def _find(self, state: State, number: int) -> Route | None:
        parts: list[Route] = []
        current: State | None = state
        while current is not None:
            for operation, values in self._arrivals(current):
                if (calls := self.calls_for(operation, values, number)) is not None:
                    at = self.bindings.position(operation)
                    current = None if at is None else values[at]
                    parts.append(calls)
                    break
            else:
                return None
        return tuple(call for part in reversed(parts) for call in part)

    def _arrivals(self, state: State) -> Iterator[_Arrival]:
        """Bound calls that give the state."""
        operation, values = self.evaluator.unpack(state)
        if operation in self.bindings.spellings:
            yield operation, values
            return
        if operation in self.context.spec.entries:
            return
        pairs = list(zip(operation.arguments, values, strict=True))
        for other in (each for each in self.bindings.spellings if each.result == operation.result):
            for chosen in permutations(pairs, len(other.arguments)):
                arguments = tuple(value for _, value in chosen)
                fits = tuple(sort for sort, _ in chosen) == other.arguments
                if fits and self.evaluator.apply(other, *arguments) is state:
                    yield other, arguments
        if state in self._searched:
            yield self._searched[state]

    @cached_property
    def _searched(self) -> dict[State, _Arrival]:
        """For a sort whose constructors are hidden: the states that a few bound calls reach."""
        samples, found = self.context.analysis.samples, dict[State, _Arrival]()
        makers = [each for each in self.bindings.spellings if each.result in self.bindings.objects]
        pending: list[State | None] = [None]
        for state in islice(pending, _STATES_SEARCHED):
            sort = None if state is None else self.evaluator.unpack(state)[0].result
            for operation in makers:
                objects = [each for each in operation.arguments if each in self.bindings.objects]
                if objects != ([] if sort is None else [sort]):
                    continue
                pools = [
                    [state] if s == sort else samples.values(s, 3) for s in operation.arguments
                ]
                for values in islice(product(*pools), 9):
                    after = self.evaluator.apply(operation, *values)
                    is_new = isinstance(after, State) and after not in found
                    if is_new and self.evaluator.model.is_closed(after):
                        found[after] = operation, values
                        pending.append(after)
        return found

"""What can be done to the objects of one sort."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from gent.analysis.model.evaluator import State, Value
from gent.binding.model import Spelling
from gent.language.spec.model import Operation, Sort
from gent.planners.writer import Writer


class Moves:
    """What can be done to the objects of one sort, and what has been tried so far."""

    def __init__(self, writer: Writer, sort: Sort) -> None:
        self.writer, self.sort, self.evaluator = writer, sort, writer.evaluator
        bindings = writer.bindings
        self.creators: list[Spelling] = []
        self.mutators: list[Spelling] = []
        self.readers: list[Spelling] = []
        for spelling in writer.spellings:
            operation, at = spelling.operation, bindings.position(spelling.operation)
            if operation.result == sort and (at is None or operation.changed is not None):
                (self.creators if at is None else self.mutators).append(spelling)
            elif at is not None and operation.arguments[at] == sort:
                self.readers.append(spelling)
        # After each step the readers are called anyway, but with no second object.
        self.binary = [
            each
            for each in self.readers
            if sum(s in bindings.objects for s in each.operation.arguments) > 1
        ]
        self.used: Counter[Any] = Counter()
        effects = {
            each: self._effects(each) for each in dict.fromkeys(m.operation for m in self.mutators)
        }
        self.growers = [each for each in self.mutators if 1 in effects[each.operation]]
        self.growers = [e for e in self.growers if max(effects[e.operation]) == 1] or self.growers
        gentle = [each for each in self.mutators if _takes_one_out(effects[each.operation])]
        simple = [each for each in gentle if each.operation.arguments.count(sort) == 1]
        self.shrinkers = simple or gentle
        sorts = (sort for each in self.growers for sort in each.operation.arguments)
        self.key = next((each for each in sorts if each.kind == "parameter"), None)
        self.drains = [each for each in self.shrinkers if len(each.parameters) == 1]

    def firsts(self, spellings: list[Spelling]) -> list[Spelling]:
        return [each for each in spellings if each is self.writer.bindings.first(each.operation)]

    def keyed(self, spellings: list[Spelling]) -> list[Spelling]:
        """Those that take an element."""
        return [each for each in spellings if self.key in each.operation.arguments]

    def size(self, state: State) -> int:
        return self.evaluator.model.size_of(state)

    @contextmanager
    def guessing(self) -> Iterator[None]:
        """Guess that an open choice is an element that the state holds."""
        model = self.evaluator.model

        def guess(name: str, values: tuple[Value, ...]) -> Value:
            result = self.evaluator.operations[name].result
            held = model.parts(*(each for each in values if isinstance(each, State)))
            found = (part for sort, part in held if sort == result.name)
            return next(found, None) if result.kind == "parameter" else None

        model.believe({}, guess)
        try:
            yield
        finally:
            model.believe({})

    def _effects(self, operation: Operation) -> list[int]:
        """By how much a call has been seen to change the size."""
        effects, samples = [], self.writer.analysis.samples
        with self.guessing():
            for arguments in islice(samples.scattered(operation.arguments, "effects"), 24):
                after = self.evaluator.apply(operation, *arguments)
                if isinstance(after, State):
                    effects.append(self.size(after) - self.size(arguments[operation.changed or 0]))
        return effects


def _takes_one_out(effects: list[int]) -> bool:
    """As a rule, that is: a key that was put twice takes two constructors with it."""
    drops = [each for each in effects if each < 0]
    return (
        bool(drops) and max(effects) <= 0 and 2 * drops.count(-1) >= len(drops) and min(drops) > -5
    )

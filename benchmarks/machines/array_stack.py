"""ArrayStack against a list."""

from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from benchmarks.machines.common import agree, values
from benchmarks.subjects.array_stack import ArrayStack


class Machine(RuleBasedStateMachine):
    def __init__(self) -> None:
        super().__init__()
        self.real, self.model = ArrayStack(), []

    @rule(item=values)
    def push(self, item: int | None) -> None:
        self.real.push(item)
        self.model.append(item)

    @rule()
    def pop(self) -> None:
        agree(self.real.pop, self.model.pop)

    @rule(item=values)
    def equality(self, item: int | None) -> None:
        other = ArrayStack()
        for held in self.model:
            other.push(held)
        assert self.real == other
        other.push(item)
        assert self.real != other
        assert self.real != object()

    @invariant()
    def observers(self) -> None:
        assert len(self.real) == len(self.model)
        assert self.real.is_empty() == (not self.model)
        agree(self.real.peek, lambda: self.model[-1])

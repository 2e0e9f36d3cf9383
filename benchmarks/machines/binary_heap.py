"""BinaryHeap against a sorted list."""

from bisect import insort

from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from benchmarks.machines.common import agree, keys
from benchmarks.subjects.binary_heap import BinaryHeap


class Machine(RuleBasedStateMachine):
    def __init__(self) -> None:
        super().__init__()
        self.real, self.model = BinaryHeap(), []

    @rule(item=keys)
    def push(self, item: int) -> None:
        self.real.push(item)
        insort(self.model, item)

    @rule()
    def pop(self) -> None:
        agree(self.real.pop, lambda: self.model.pop(0))

    @invariant()
    def observers(self) -> None:
        assert len(self.real) == len(self.model)
        assert self.real.is_empty() == (not self.model)
        agree(self.real.peek, lambda: self.model[0])

    def teardown(self) -> None:
        assert [self.real.pop() for _ in self.model] == self.model

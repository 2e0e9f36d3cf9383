"""PersistentQueue against a tuple."""

from functools import reduce

import pytest
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from benchmarks.machines.common import agree, values
from benchmarks.subjects.persistent_queue import PersistentQueue


class Machine(RuleBasedStateMachine):
    def __init__(self) -> None:
        super().__init__()
        self.real, self.model = PersistentQueue(), ()
        self.before = self.real, self.model

    @rule(item=values)
    def enqueue(self, item: int | None) -> None:
        self.before = self.real, self.model
        self.real, self.model = self.real.enqueue(item), (*self.model, item)

    @rule()
    def dequeue(self) -> None:
        self.before = self.real, self.model
        if self.model:
            self.real, self.model = self.real.dequeue(), self.model[1:]
        else:
            with pytest.raises(IndexError):
                self.real.dequeue()

    @rule(item=values)
    def equality(self, item: int | None) -> None:
        other = reduce(PersistentQueue.enqueue, self.model, PersistentQueue())
        assert self.real == other
        assert hash(self.real) == hash(other)
        assert self.real != other.enqueue(item)
        assert self.real != object()

    @invariant()
    def observers(self) -> None:
        for real, model in (self.before, (self.real, self.model)):
            assert len(real) == len(model)
            assert real.is_empty() == (not model)
            agree(real.front, lambda model=model: model[0])

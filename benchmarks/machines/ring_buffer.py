"""RingBuffer against a deque."""

from collections import deque

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from benchmarks.machines.common import agree, values
from benchmarks.subjects.ring_buffer import RingBuffer


class Machine(RuleBasedStateMachine):
    @initialize(capacity=st.integers(1, 10), invalid=st.integers(max_value=0))
    def create(self, capacity: int, invalid: int) -> None:
        self.real, self.model = RingBuffer(capacity), deque(maxlen=capacity)
        with pytest.raises(ValueError):
            RingBuffer(invalid)

    @rule(item=values)
    def enqueue(self, item: int | None) -> None:
        if len(self.model) == self.model.maxlen:
            with pytest.raises(OverflowError):
                self.real.enqueue(item)
        else:
            self.real.enqueue(item)
            self.model.append(item)

    @rule()
    def dequeue(self) -> None:
        agree(self.real.dequeue, self.model.popleft)

    @rule(spare=st.integers(0, 1), items=st.none() | st.lists(values))
    def equality(self, spare: int, items: list | None) -> None:
        items = list(self.model) if items is None else items[: self.model.maxlen]
        other = RingBuffer(self.model.maxlen + spare)
        for item in items:
            other.enqueue(item)
        assert (self.real == other) == (not spare and items == list(self.model))
        assert self.real != object()

    @invariant()
    def observers(self) -> None:
        assert len(self.real) == len(self.model)
        assert self.real.capacity == self.model.maxlen
        assert self.real.is_empty() == (not self.model)
        assert self.real.is_full() == (len(self.model) == self.model.maxlen)
        agree(self.real.front, lambda: self.model[0])

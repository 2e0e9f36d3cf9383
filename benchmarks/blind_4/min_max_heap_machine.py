"""A Hypothesis state machine for MinMaxHeap."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from min_max_heap import MinMaxHeap

items = st.integers()


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model = MinMaxHeap(), []

    @rule(x=items)
    def push(self, x):
        self.real.push(x)
        self.model = sorted([*self.model, x])

    @rule(xs=st.lists(items))
    def extend(self, xs):
        self.real.extend(iter(xs))
        self.model = sorted(self.model + xs)

    @precondition(lambda self: self.model)
    @rule()
    def pop_min(self):
        assert self.real.pop_min() == self.model.pop(0)

    @precondition(lambda self: self.model)
    @rule()
    def pop_max(self):
        assert self.real.pop_max() == self.model.pop()

    @precondition(lambda self: self.model)
    @rule(x=items)
    def replace_max(self, x):
        assert self.real.replace_max(x) == self.model.pop()
        self.model = sorted([*self.model, x])

    @rule(data=st.data())
    def remove(self, data):
        x = data.draw(st.sampled_from(self.model) | items if self.model else items)
        if x in self.model:
            self.real.remove(x)
            self.model.remove(x)
        else:
            with pytest.raises(ValueError):
                self.real.remove(x)

    @precondition(lambda self: not self.model)
    @rule(x=items)
    def refuses_when_empty(self, x):
        for call in self.real.peek_min, self.real.peek_max, self.real.pop_min, self.real.pop_max:
            with pytest.raises(IndexError):
                call()
        with pytest.raises(IndexError):
            self.real.replace_max(x)

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.model)
        if self.model:
            assert self.real.peek_min() == self.model[0]
            assert self.real.peek_max() == self.model[-1]

"""IndexedHeap against a dict in the order of setting."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from indexed_heap import IndexedHeap

keys = st.integers(0, 11)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model = IndexedHeap(), {}

    @rule(k=keys, p=st.integers(-5, 10))
    def put(self, k, p):
        self.real.put(k, p)
        self.model.pop(k, None)
        self.model[k] = p

    @rule(k=keys)
    def remove(self, k):
        if k in self.model:
            self.real.remove(k)
            del self.model[k]
        else:
            assert k not in self.real
            for call in (self.real.remove, self.real.priority):
                with pytest.raises(KeyError):
                    call(k)

    @rule(d=st.integers(-3, 3))
    def shift(self, d):
        self.real.shift(d)
        self.model = {k: p + d for k, p in self.model.items()}

    @rule()
    def pop(self):
        if self.model:
            k = min(self.model, key=self.model.get)
            assert self.real.pop() == k
            del self.model[k]
        else:
            for call in (self.real.pop, self.real.peek):
                with pytest.raises(IndexError):
                    call()

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.model)
        for k, p in self.model.items():
            assert k in self.real
            assert self.real.priority(k) == p
        if self.model:
            assert self.real.peek() == min(self.model, key=self.model.get)

"""LFUCache against a dict in the order of use."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from lfu_cache import LFUCache

keys = st.integers(0, 5)
capacities = st.integers(1, 4)


class Machine(RuleBasedStateMachine):
    @initialize(n=capacities)
    def make(self, n):
        self.real, self.capacity, self.model = LFUCache(n), n, {}

    @rule(k=keys, v=st.none() | st.integers(0, 5))
    def put(self, k, v):
        self.real.put(k, v)
        if k not in self.model and len(self.model) == self.capacity:
            del self.model[min(self.model, key=lambda x: self.model[x][1])]
        _, uses = self.model.pop(k, (None, 0))
        self.model[k] = (v, min(uses + 1, 8))

    @rule(k=keys)
    def get(self, k):
        if k in self.model:
            v, uses = self.model.pop(k)
            self.model[k] = (v, min(uses + 1, 8))
            assert self.real.get(k) == v
        else:
            with pytest.raises(KeyError):
                self.real.get(k)

    @rule(k=keys)
    def delete(self, k):
        if k in self.model:
            self.real.delete(k)
            del self.model[k]
        else:
            with pytest.raises(KeyError):
                self.real.delete(k)

    @rule(n=capacities)
    def resize(self, n):
        if n >= len(self.model):
            self.real.resize(n)
            self.capacity = n
        else:
            with pytest.raises(ValueError):
                self.real.resize(n)

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.model)
        assert self.real.keys() == set(self.model)

"""A Hypothesis state machine for MultiDict."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from multi_dict import MultiDict

KEYS = "abcde"
keys = st.sampled_from(KEYS)
values = st.none() | st.integers()


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model = MultiDict(), {}
        self.other, self.other_model = MultiDict(), {}

    @rule(key=keys, value=values)
    def add(self, key, value):
        self.real.add(key, value)
        self.model.setdefault(key, []).append(value)

    @rule(key=keys, value=values)
    def put(self, key, value):
        self.real[key] = value
        self.model[key] = [value]

    @rule(key=keys)
    def remove(self, key):
        if key in self.model:
            del self.real[key]
            del self.model[key]
        else:
            with pytest.raises(KeyError):
                del self.real[key]

    @rule(key=keys)
    def popall(self, key):
        assert self.real.popall(key, None) == self.model.pop(key, None)

    @rule()
    def clear(self):
        self.real.clear()
        self.model.clear()

    @rule()
    def copy(self):
        self.other = self.real.copy()
        self.other_model = {key: list(found) for key, found in self.model.items()}

    @rule()
    def switch(self):
        self.real, self.other = self.other, self.real
        self.model, self.other_model = self.other_model, self.model

    @invariant()
    def agrees(self):
        for real, model in (self.real, self.model), (self.other, self.other_model):
            assert bool(real) == bool(model)
            assert set(real) == set(model)
            for key in KEYS:
                assert (key in real) == (key in model)
                assert real.getall(key, []) == model.get(key, [])

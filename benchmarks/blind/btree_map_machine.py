"""BTreeMap against a dict."""

import copy

import pytest
from btree_map import BTreeMap
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

keys = st.integers(0, 40)
values = st.none() | st.integers(0, 5)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model, self.old = BTreeMap(), {}, []

    @rule(k=keys, v=values)
    def put(self, k, v):
        self.real[k] = self.model[k] = v

    @rule(k=keys)
    def get(self, k):
        assert (k in self.real) == (k in self.model)
        assert self.real.get(k, "none") == self.model.get(k, "none")

    @rule(k=keys)
    def delete(self, k):
        if k in self.model:
            del self.real[k], self.model[k]
        else:
            with pytest.raises(KeyError):
                del self.real[k]

    @precondition(lambda self: self.model)
    @rule(data=st.data())
    def pop(self, data):
        k = data.draw(st.sampled_from(sorted(self.model)))
        assert self.real.pop(k) == self.model.pop(k)

    @precondition(lambda self: self.model)
    @rule()
    def popitem(self):
        k, v = self.real.popitem()
        assert self.model.pop(k) == v

    @rule(k=keys, v=values)
    def setdefault(self, k, v):
        assert self.real.setdefault(k, v) == self.model.setdefault(k, v)

    @rule(items=st.dictionaries(keys, values))
    def update(self, items):
        self.real.update(items)
        self.model.update(items)

    @rule()
    def clear(self):
        self.real.clear()
        self.model.clear()

    @rule(k=keys)
    def bisect_left(self, k):
        assert self.real.bisect_left(k) == sum(x < k for x in self.model)

    @rule(how=st.sampled_from([BTreeMap.copy, copy.copy, BTreeMap]))
    def duplicate(self, how):
        self.old = [(self.real, dict(self.model))]
        self.real = how(self.real)

    @invariant()
    def agrees(self):
        for real, model in [(self.real, self.model), *self.old]:
            assert len(real) == len(model)
            assert list(real.items()) == sorted(model.items())

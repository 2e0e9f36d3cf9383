"""RadixTree against a dict."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule
from radix_tree import RadixTree

texts = st.text("abc", max_size=5)
values = st.none() | st.integers(0, 9)


class Machine(RuleBasedStateMachine):
    keys = Bundle("keys")

    def __init__(self):
        super().__init__()
        self.real = RadixTree()
        self.model = {}
        self.originals = []

    @rule(target=keys, key=keys | texts, value=values)
    def put(self, key, value):
        self.real[key] = value
        self.model[key] = value
        return key

    @rule(pairs=st.lists(st.tuples(texts, values), max_size=5))
    def update(self, pairs):
        self.real.update(iter(pairs))
        self.model.update(pairs)

    @rule(key=keys | texts, value=values)
    def setdefault(self, key, value):
        assert self.real.setdefault(key, value) == self.model.setdefault(key, value)

    @rule(key=keys | texts)
    def delete(self, key):
        if key in self.model:
            del self.real[key]
            del self.model[key]
        else:
            with pytest.raises(KeyError):
                del self.real[key]

    @rule(key=keys | texts)
    def pop(self, key):
        assert self.real.pop(key, -1) == self.model.pop(key, -1)

    @rule()
    def popitem(self):
        if self.model:
            key, value = self.real.popitem()
            assert self.model.pop(key) == value
        else:
            with pytest.raises(KeyError):
                self.real.popitem()

    @rule()
    def clear(self):
        self.real.clear()
        self.model.clear()

    @rule()
    def copy(self):
        self.originals.append((self.real, dict(self.model)))
        self.real = self.real.copy()

    @rule(key=keys | texts)
    def get(self, key):
        assert (key in self.real) == (key in self.model)
        assert self.real.get(key, -1) == self.model.get(key, -1)

    @rule(prefix=texts)
    def search(self, prefix):
        expected = sorted(key for key in self.model if key.startswith(prefix))
        assert sorted(self.real.keys_with_prefix(prefix)) == expected
        assert self.real.has_prefix(prefix) == bool(expected)

    @invariant()
    def agrees(self):
        for real, model in [(self.real, self.model), *self.originals]:
            assert len(real) == len(model)
            assert dict(real.items()) == model

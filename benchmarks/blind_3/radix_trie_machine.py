import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from radix_trie import RadixTrie

keys = st.text("abc", max_size=4)
values = st.none() | st.integers(0, 9)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model = RadixTrie(), {}
        self.originals = []

    @rule(key=keys, value=values)
    def put(self, key, value):
        self.real[key] = self.model[key] = value

    @rule(pairs=st.lists(st.tuples(keys, values), max_size=6))
    def update(self, pairs):
        self.real.update(pairs)
        self.model.update(pairs)

    @rule(key=keys, value=values)
    def setdefault(self, key, value):
        assert self.real.setdefault(key, value) == self.model.setdefault(key, value)

    @precondition(lambda self: self.model)
    @rule(data=st.data())
    def delete_present(self, data):
        self.delete(data.draw(st.sampled_from(sorted(self.model))))

    @rule(key=keys)
    def delete(self, key):
        if key in self.model:
            del self.real[key], self.model[key]
        else:
            with pytest.raises(KeyError):
                del self.real[key]

    @rule(key=keys)
    def pop(self, key):
        assert self.real.pop(key, -1) == self.model.pop(key, -1)

    @precondition(lambda self: self.model)
    @rule()
    def popitem(self):
        key, value = self.real.popitem()
        assert self.model.pop(key) == value

    @rule(key=keys)
    def look_up(self, key):
        assert (key in self.real) == (key in self.model)
        assert self.real.get(key, -1) == self.model.get(key, -1)
        above = [k for k in self.model if key.startswith(k)]
        if above:
            assert self.real.longest_match(key) == (max(above), self.model[max(above)])

    @rule(prefix=st.text("abc", max_size=3))
    def search(self, prefix):
        under = sorted(k for k in self.model if k.startswith(prefix))
        assert self.real.keys_with_prefix(prefix) == under
        assert self.real.has_prefix(prefix) == bool(under)

    @rule()
    def clear(self):
        self.real.clear()
        self.model.clear()

    @rule()
    def copy(self):
        self.originals.append((self.real, dict(self.model)))
        self.real = self.real.copy()

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.model)
        assert dict(self.real.items()) == self.model
        for original, items in self.originals:
            assert dict(original.items()) == items

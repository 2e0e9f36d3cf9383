"""SortedChunks against a plain sorted list."""

import bisect

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from sorted_chunks import SortedChunks

values = st.integers(-20, 20)
batches = st.lists(values, max_size=40)
indexes = st.integers(-60, 60)


class Machine(RuleBasedStateMachine):
    @initialize(batch=batches)
    def make(self, batch):
        self.real = SortedChunks(batch)
        self.model = sorted(batch)
        self.originals = []

    def has_place(self, index):
        return -len(self.model) <= index < len(self.model)

    @rule(value=values)
    def add(self, value):
        self.real.add(value)
        bisect.insort(self.model, value)

    @rule(batch=batches, lazy=st.booleans())
    def update(self, batch, lazy):
        self.real.update(iter(batch) if lazy else batch)
        self.model = sorted(self.model + batch)

    @rule(value=values)
    def discard(self, value):
        self.real.discard(value)
        if value in self.model:
            self.model.remove(value)

    @rule(value=values)
    def remove(self, value):
        if value in self.model:
            self.real.remove(value)
            self.model.remove(value)
        else:
            with pytest.raises(ValueError):
                self.real.remove(value)

    @rule(index=st.none() | indexes)
    def pop(self, index):
        args = () if index is None else (index,)
        if self.has_place(-1 if index is None else index):
            assert self.real.pop(*args) == self.model.pop(*args)
        else:
            with pytest.raises(IndexError):
                self.real.pop(*args)

    @rule(index=indexes)
    def delete(self, index):
        if self.has_place(index):
            del self.real[index]
            del self.model[index]
        else:
            with pytest.raises(IndexError):
                del self.real[index]

    @rule(start=indexes, stop=indexes)
    def delete_slice(self, start, stop):
        del self.real[start:stop]
        del self.model[start:stop]

    @rule()
    def clear(self):
        self.real.clear()
        self.model.clear()

    @rule()
    def copy(self):
        self.originals.append((self.real, list(self.model)))
        self.real = self.real.copy()

    @rule(index=indexes, stop=indexes)
    def get(self, index, stop):
        assert self.real[index:stop] == self.model[index:stop]
        if self.has_place(index):
            assert self.real[index] == self.model[index]
        else:
            with pytest.raises(IndexError):
                self.real[index]

    @rule(value=values)
    def search(self, value):
        assert (value in self.real) == (value in self.model)
        assert self.real.count(value) == self.model.count(value)
        assert self.real.bisect_left(value) == bisect.bisect_left(self.model, value)
        assert self.real.bisect_right(value) == bisect.bisect_right(self.model, value)
        if value in self.model:
            assert self.real.index(value) == self.model.index(value)
        else:
            with pytest.raises(ValueError):
                self.real.index(value)

    @rule(batch=batches)
    def compare(self, batch):
        assert self.real == SortedChunks(self.model)
        assert (self.real == SortedChunks(batch)) == (self.model == sorted(batch))

    @invariant()
    def agrees(self):
        for real, model in [(self.real, self.model), *self.originals]:
            assert len(real) == len(model)
            assert list(real) == model
            assert list(reversed(real)) == model[::-1]

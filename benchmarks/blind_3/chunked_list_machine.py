import pytest
from chunked_list import ChunkedList
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

values = st.integers(0, 20) | st.none()
batches = st.lists(values, max_size=40)
indexes = st.integers(-50, 50)
bounds = st.none() | indexes
slices = st.builds(slice, bounds, bounds, st.sampled_from([None, 1, 2, 3, -1, -2]))


class Machine(RuleBasedStateMachine):
    @initialize(items=batches)
    def make(self, items):
        self.real, self.model = ChunkedList(items), list(items)
        self.originals = []

    def both(self, call):
        try:
            expected = call(self.model)
        except (IndexError, ValueError) as error:
            with pytest.raises(type(error)):
                call(self.real)
        else:
            assert call(self.real) == expected

    @rule(value=values)
    def append(self, value):
        self.both(lambda s: s.append(value))

    @rule(items=batches, lazy=st.booleans())
    def extend(self, items, lazy):
        self.both(lambda s: s.extend(iter(items) if lazy else items))

    @rule()
    def extend_with_itself(self):
        if len(self.model) < 100:
            self.both(lambda s: s.extend(s))

    @rule(index=indexes, value=values)
    def insert(self, index, value):
        self.both(lambda s: s.insert(index, value))

    @rule(index=indexes, value=values)
    def set(self, index, value):
        self.both(lambda s: s.__setitem__(index, value))

    @rule(index=indexes | slices)
    def delete(self, index):
        self.both(lambda s: s.__delitem__(index))

    @rule(args=st.tuples() | st.tuples(indexes))
    def pop(self, args):
        self.both(lambda s: s.pop(*args))

    @rule(value=values)
    def remove(self, value):
        self.both(lambda s: s.remove(value))

    @rule(part=slices, items=batches)
    def set_slice(self, part, items):
        self.both(lambda s: s.__setitem__(part, items))

    @rule(index=indexes, part=slices, value=values, bounds=st.lists(indexes, max_size=2))
    def read(self, index, part, value, bounds):
        self.both(lambda s: s[index])
        self.both(lambda s: list(s[part]))
        self.both(lambda s: (s.count(value), value in s))
        self.both(lambda s: s.index(value, *bounds))

    @rule()
    def reverse(self):
        self.both(lambda s: s.reverse())

    @rule()
    def clear(self):
        self.both(lambda s: s.clear())

    @rule()
    def copy(self):
        self.originals.append((self.real, list(self.model)))
        self.real = self.real.copy()

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.model)
        assert list(self.real) == self.model
        assert [self.real[i] for i in range(len(self.model))] == self.model
        assert self.real == ChunkedList(self.model)
        for original, items in self.originals:
            assert list(original) == items

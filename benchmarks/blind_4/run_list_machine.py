"""A Hypothesis state machine for RunList."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from run_list import RunList

items = st.sampled_from([None, 0, 1, 2])
indexes = st.integers(-12, 12)
slices = st.builds(
    slice, st.none() | indexes, st.none() | indexes, st.sampled_from([1, 1, 2, -1, -2, 3])
)


def failing(values):
    yield from values
    raise RuntimeError


def outcome(call, target):
    try:
        return call(target)
    except (IndexError, ValueError) as error:
        return type(error)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model = RunList(), []
        self.other, self.other_model = RunList(), []

    def both(self, call):
        assert outcome(call, self.real) == outcome(call, self.model)

    @rule(x=items)
    def append(self, x):
        self.both(lambda s: s.append(x))

    @rule(xs=st.lists(items))
    def extend(self, xs):
        self.both(lambda s: s.extend(iter(xs)))

    @precondition(lambda self: len(self.model) < 100)
    @rule()
    def extend_with_itself(self):
        self.both(lambda s: s.extend(s))

    @rule(xs=st.lists(items))
    def extend_fails(self, xs):
        with pytest.raises(RuntimeError):
            self.real.extend(failing(xs))
        added = len(self.real) - len(self.model)
        assert 0 <= added <= len(xs)
        self.model += xs[:added]

    @rule(i=indexes, x=items)
    def insert(self, i, x):
        self.both(lambda s: s.insert(i, x))

    @rule(i=indexes)
    def get(self, i):
        self.both(lambda s: s[i])

    @rule(i=slices)
    def get_slice(self, i):
        self.both(lambda s: list(s[i]))

    @rule(i=indexes, x=items)
    def put(self, i, x):
        self.both(lambda s: s.__setitem__(i, x))

    @rule(i=slices, xs=st.lists(items))
    def put_slice(self, i, xs):
        self.both(lambda s: s.__setitem__(i, xs))

    @rule(i=indexes | slices)
    def delete(self, i):
        self.both(lambda s: s.__delitem__(i))

    @rule(args=st.lists(indexes, max_size=1))
    def pop(self, args):
        self.both(lambda s: s.pop(*args))

    @rule(x=items)
    def remove(self, x):
        self.both(lambda s: s.remove(x))

    @rule(x=items, bounds=st.lists(indexes, max_size=2))
    def search(self, x, bounds):
        self.both(lambda s: (s.count(x), x in s))
        self.both(lambda s: s.index(x, *bounds))

    @rule()
    def reverse(self):
        self.both(lambda s: s.reverse())

    @rule()
    def clear(self):
        self.both(lambda s: s.clear())

    @rule()
    def copy(self):
        self.other, self.other_model = self.real.copy(), self.model.copy()

    @rule()
    def switch(self):
        self.real, self.other = self.other, self.real
        self.model, self.other_model = self.other_model, self.model

    @invariant()
    def agrees(self):
        for real, model in (self.real, self.model), (self.other, self.other_model):
            assert len(real) == len(model)
            assert list(real) == model
            assert list(reversed(real)) == model[::-1]
            assert real == RunList(model)

"""A Hypothesis machine that holds BlockDeque to collections.deque."""

from collections import deque

from block_deque import BlockDeque
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

items = st.none() | st.integers(0, 20)
batches = st.lists(items, max_size=40)
indexes = st.integers(-50, 50)


def outcome(call, target):
    try:
        return "gave", call(target)
    except (IndexError, ValueError) as error:
        return "raised", type(error)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model = BlockDeque(), deque()
        self.left_behind = []

    def both(self, call):
        assert outcome(call, self.real) == outcome(call, self.model)

    @rule(name=st.sampled_from(["append", "appendleft"]), item=items)
    def push(self, name, item):
        self.both(lambda d: getattr(d, name)(item))

    @rule(name=st.sampled_from(["pop", "popleft"]))
    def pop(self, name):
        self.both(lambda d: getattr(d, name)())

    @rule(name=st.sampled_from(["extend", "extendleft"]), batch=batches)
    def extend(self, name, batch):
        self.both(lambda d: getattr(d, name)(iter(batch)))

    @rule(name=st.sampled_from(["extend", "extendleft"]))
    def extend_with_itself(self, name):
        if len(self.model) < 100:
            self.both(lambda d: getattr(d, name)(d))

    @rule(steps=indexes)
    def rotate(self, steps):
        self.both(lambda d: d.rotate(steps))

    @rule(index=indexes, item=items)
    def insert(self, index, item):
        self.both(lambda d: d.insert(index, item))

    @rule(index=indexes, item=items)
    def assign(self, index, item):
        self.both(lambda d: d.__setitem__(index, item))

    @rule(index=indexes)
    def delete(self, index):
        self.both(lambda d: d.__delitem__(index))

    @rule(item=items)
    def remove(self, item):
        self.both(lambda d: d.remove(item))

    @rule(name=st.sampled_from(["clear", "reverse"]))
    def whole(self, name):
        self.both(lambda d: getattr(d, name)())

    @rule(swap=st.booleans())
    def copy(self, swap):
        other = self.real.copy()
        if swap:
            self.real, other = other, self.real
        self.left_behind = self.left_behind[-2:] + [(other, list(self.model))]

    @rule(index=indexes, item=items)
    def query(self, index, item):
        self.both(lambda d: d[index])
        self.both(lambda d: item in d)
        self.both(lambda d: d.count(item))
        self.both(lambda d: d.index(item))

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.model)
        assert list(self.real) == list(self.model)
        for other, contents in self.left_behind:
            assert list(other) == contents
            assert (other == self.real) == (contents == list(self.model))

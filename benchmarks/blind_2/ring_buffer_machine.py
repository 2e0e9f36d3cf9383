"""RingBuffer against collections.deque."""

from collections import deque

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from ring_buffer import RingBuffer

items = st.none() | st.integers(0, 9)
batches = st.lists(items, max_size=20)
indexes = st.integers(-20, 20)


def outcome(call, target):
    try:
        return "returned", call(target)
    except (IndexError, ValueError) as error:
        return "raised", type(error)


class Machine(RuleBasedStateMachine):
    @initialize(maxlen=st.integers(0, 40))
    def make(self, maxlen):
        self.real = RingBuffer(maxlen)
        self.model = deque(maxlen=maxlen)

    def both(self, call):
        assert outcome(call, self.real) == outcome(call, self.model)

    @rule(item=items)
    def append(self, item):
        self.both(lambda d: d.append(item))

    @rule(item=items)
    def appendleft(self, item):
        self.both(lambda d: d.appendleft(item))

    @rule(batch=batches)
    def extend(self, batch):
        self.both(lambda d: d.extend(iter(batch)))

    @rule(batch=batches)
    def extendleft(self, batch):
        self.both(lambda d: d.extendleft(iter(batch)))

    @rule(left=st.booleans())
    def extend_with_itself(self, left):
        self.both(lambda d: d.extendleft(d) if left else d.extend(d))

    @rule(index=indexes, item=items)
    def insert(self, index, item):
        self.both(lambda d: d.insert(index, item))

    @rule(index=indexes, item=items)
    def set(self, index, item):
        self.both(lambda d: d.__setitem__(index, item))

    @rule(index=indexes)
    def delete(self, index):
        self.both(lambda d: d.__delitem__(index))

    @rule()
    def pop(self):
        self.both(lambda d: d.pop())

    @rule()
    def popleft(self):
        self.both(lambda d: d.popleft())

    @rule(item=items)
    def remove(self, item):
        self.both(lambda d: d.remove(item))

    @rule(steps=indexes)
    def rotate(self, steps):
        self.both(lambda d: d.rotate(steps))

    @rule()
    def clear(self):
        self.both(lambda d: d.clear())

    @rule(index=indexes)
    def get(self, index):
        self.both(lambda d: d[index])

    @rule(item=items)
    def search(self, item):
        self.both(lambda d: (item in d, d.count(item)))
        self.both(lambda d: d.index(item))

    @invariant()
    def agrees(self):
        self.both(lambda d: (list(d), len(d), d.maxlen))

"""RangeSet against a set of integers."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule
from range_set import RangeSet

points = st.integers(-5, 20)
widths = st.integers(1, 8)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model = RangeSet(), set()

    @rule(a=points, n=widths)
    def add(self, a, n):
        self.real.add(a, a + n)
        self.model |= set(range(a, a + n))

    @rule(a=points, n=widths)
    def remove(self, a, n):
        self.real.remove(a, a + n)
        self.model -= set(range(a, a + n))

    @rule(a=points, n=st.integers(0, 2))
    def empty_range(self, a, n):
        for call in (self.real.add, self.real.remove):
            with pytest.raises(ValueError):
                call(a, a - n)

    @rule()
    def members(self):
        assert {x for x in range(-6, 30) if x in self.real} == self.model

    @rule(x=points)
    def next_free(self, x):
        assert self.real.next_free(x) == min(set(range(x, 30)) - self.model)

    @rule(a=points, b=points)
    def count(self, a, b):
        assert self.real.count(a, b) == sum(a <= x < b for x in self.model)

"""Limiter against a log of the times at which units were spent."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from limiter import FakeClock, Limiter

costs = st.integers(0, 6)


class Machine(RuleBasedStateMachine):
    @initialize(limit=st.integers(1, 8), window=st.integers(1, 6))
    def make(self, limit, window):
        self.clock, self.limit, self.window, self.log = FakeClock(), limit, window, []
        self.real = Limiter(limit, window, self.clock)

    def room(self, later=0):
        now = self.clock() + later
        return self.limit - sum(now - t < self.window for t in self.log)

    @rule(t=st.integers(1, 8))
    def wait(self, t):
        self.clock.advance(t)

    @rule(c=costs)
    def acquire(self, c):
        allowed = 0 < c <= self.room()
        assert self.real.acquire(c) == allowed
        if allowed:
            self.log += [self.clock()] * c

    @rule()
    def refund(self):
        self.real.refund()
        if self.room() < self.limit:
            self.log.pop()

    @rule(c=costs)
    def retry_after(self, c):
        if c > self.limit:
            with pytest.raises(ValueError):
                self.real.retry_after(c)
        else:
            waits = [t for t in range(self.window + 1) if c <= self.room(t)]
            assert self.real.retry_after(c) == waits[0]

    @invariant()
    def agrees(self):
        assert self.real.remaining() == self.room()

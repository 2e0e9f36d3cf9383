"""LeaseManager against a dict of deadlines."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from leases import LeaseError, LeaseManager

names = st.sampled_from("abc")
owners = st.sampled_from("xy")
ttls = st.integers(1, 10)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.now, self.token, self.model = 0, 0, {}
        self.real = LeaseManager(lambda: self.now)

    def holder(self, n):
        owner, end = self.model.get(n, (None, 0))
        return owner if self.now < end else None

    @rule(t=st.sampled_from([0.5, 1, 2, 3, 5, 10]))
    def wait(self, t):
        self.now += t

    @rule(n=names, o=owners, t=ttls)
    def acquire(self, n, o, t):
        if self.holder(n):
            with pytest.raises(LeaseError):
                self.real.acquire(n, o, t)
        else:
            self.token += 1
            assert self.real.acquire(n, o, t) == self.token
            self.model[n] = (o, self.now + t)

    @rule(n=names, o=owners, t=ttls)
    def renew(self, n, o, t):
        if self.holder(n) == o:
            self.real.renew(n, o, t)
            self.model[n] = (o, max(self.model[n][1], self.now + t))
        else:
            with pytest.raises(LeaseError):
                self.real.renew(n, o, t)

    @rule(n=names, o=owners)
    def release(self, n, o):
        if self.holder(n) == o:
            self.real.release(n, o)
            del self.model[n]
        else:
            with pytest.raises(LeaseError):
                self.real.release(n, o)

    @invariant()
    def agrees(self):
        holders = [self.holder(n) for n in "abc"]
        assert [self.real.holder(n) for n in "abc"] == holders
        for o in "xy":
            assert self.real.held_by(o) == holders.count(o)

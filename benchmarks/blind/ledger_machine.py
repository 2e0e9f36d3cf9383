"""Ledger against plain dicts."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from ledger import InsufficientFunds, Ledger

accounts = st.sampled_from("abc")
refs = st.integers(0, 3)
amounts = st.integers(1, 10)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.funds, self.holds = Ledger(), dict.fromkeys("abc", 0), {}

    def free(self, a):
        return self.funds[a] - sum(n for b, n in self.holds.values() if a == b)

    @rule(a=accounts, n=amounts)
    def deposit(self, a, n):
        self.real.deposit(a, n)
        self.funds[a] += n

    @rule(a=accounts, b=accounts, n=amounts)
    def transfer(self, a, b, n):
        if n > self.free(a):
            with pytest.raises(InsufficientFunds):
                self.real.transfer(a, b, n)
        else:
            self.real.transfer(a, b, n)
            self.funds[a] -= n
            self.funds[b] += n

    @rule(r=refs, a=accounts, n=amounts)
    def hold(self, r, a, n):
        if r in self.holds or n > self.free(a):
            with pytest.raises(ValueError if r in self.holds else InsufficientFunds):
                self.real.hold(r, a, n)
        else:
            self.real.hold(r, a, n)
            self.holds[r] = (a, n)

    @rule(r=refs, n=amounts)
    def capture(self, r, n):
        if r not in self.holds or n > self.holds[r][1]:
            with pytest.raises(ValueError if r in self.holds else KeyError):
                self.real.capture(r, n)
        else:
            self.real.capture(r, n)
            a, left = self.holds.pop(r)
            self.funds[a] -= n
            if left > n:
                self.holds[r] = (a, left - n)

    @rule(r=refs)
    def release(self, r):
        if r in self.holds:
            assert self.real.release(r) == self.holds.pop(r)[1]
        else:
            with pytest.raises(KeyError):
                self.real.release(r)

    @invariant()
    def agrees(self):
        for a, n in self.funds.items():
            assert self.real.balance(a) == n
            assert self.real.available(a) == self.free(a)

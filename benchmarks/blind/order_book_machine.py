"""OrderBook against a dict in the order of arrival."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from order_book import OrderBook

refs = st.integers(0, 5)
prices = st.integers(1, 5)
quantities = st.integers(1, 5)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model = OrderBook(), {}

    @rule(r=refs, p=prices, q=quantities)
    def sell(self, r, p, q):
        if r in self.model:
            with pytest.raises(ValueError):
                self.real.sell(r, p, q)
        else:
            self.real.sell(r, p, q)
            self.model[r] = (p, q)

    @rule(r=refs)
    def cancel(self, r):
        if r in self.model:
            self.real.cancel(r)
            del self.model[r]
        else:
            with pytest.raises(KeyError):
                self.real.cancel(r)

    @rule(r=refs, q=quantities)
    def amend(self, r, q):
        if r in self.model:
            self.real.amend(r, q)
            p, left = self.model[r]
            if q > left:
                del self.model[r]
            self.model[r] = (p, q)
        else:
            with pytest.raises(KeyError):
                self.real.amend(r, q)

    @rule(limit=prices, q=quantities)
    def buy(self, limit, q):
        got = self.real.buy(limit, q)
        fits = [r for r, (p, _) in self.model.items() if p <= limit]
        if not fits:
            assert got is None
            return
        r = min(fits, key=lambda x: self.model[x][0])
        p, left = self.model[r]
        assert got == (r, p, min(q, left))
        self.model[r] = (p, left - q)
        if q >= left:
            del self.model[r]

    @invariant()
    def agrees(self):
        orders = self.model.values()
        assert self.real.best() == min((p for p, _ in orders), default=None)
        for price in range(1, 6):
            assert self.real.volume(price) == sum(q for p, q in orders if p == price)

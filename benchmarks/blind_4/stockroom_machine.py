"""A Hypothesis state machine for Stockroom."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from stockroom import Stockroom

orders = st.sampled_from("abc")
units = st.integers(-1, 8)
costs = st.integers(-1, 10)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.shelf, self.held, self.sent = Stockroom(), [], {}, {}

    def available(self):
        return len(self.shelf) - sum(self.held.values())

    @rule(count=units, cost=costs)
    def receive(self, count, cost):
        if count > 0 and cost >= 0:
            self.real.receive(count, cost)
            self.shelf += [cost] * count
        else:
            with pytest.raises(ValueError):
                self.real.receive(count, cost)

    @rule(order=orders, count=units)
    def reserve(self, order, count):
        if 0 < count <= self.available() + self.held.get(order, 0):
            self.real.reserve(order, count)
            self.held[order] = count
        else:
            with pytest.raises(ValueError):
                self.real.reserve(order, count)

    @rule(order=orders)
    def cancel(self, order):
        if order in self.held:
            self.real.cancel(order)
            del self.held[order]
        else:
            with pytest.raises(KeyError):
                self.real.cancel(order)

    @rule(order=orders)
    def ship(self, order):
        if order in self.held:
            count = self.held.pop(order)
            picked, self.shelf = self.shelf[:count], self.shelf[count:]
            assert self.real.ship(order) == sum(picked)
            self.sent.setdefault(order, []).extend(picked)
        else:
            with pytest.raises(KeyError):
                self.real.ship(order)

    @rule(order=orders, count=units)
    def take_back(self, order, count):
        if 0 < count <= len(self.sent.get(order, [])):
            back = [self.sent[order].pop() for _ in range(count)]
            assert self.real.take_back(order, count) == sum(back)
            self.shelf += back
        else:
            with pytest.raises(ValueError):
                self.real.take_back(order, count)

    @rule(price=costs)
    def write_down(self, price):
        if price >= 0:
            lowered = [min(cost, price) for cost in self.shelf]
            assert self.real.write_down(price) == sum(self.shelf) - sum(lowered)
            self.shelf = lowered
        else:
            with pytest.raises(ValueError):
                self.real.write_down(price)

    @invariant()
    def agrees(self):
        assert self.real.on_hand() == len(self.shelf)
        assert self.real.available() == self.available()
        assert self.real.value() == sum(self.shelf)

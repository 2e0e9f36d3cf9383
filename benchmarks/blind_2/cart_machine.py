"""Cart against a dict of lines that is priced afresh."""

import pytest
from cart import Cart
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

SKUS = ["tea", "jam", "oil", "rye"]
skus = st.sampled_from(SKUS)
prices = st.integers(0, 3000)
quantities = st.integers(-1, 15) | st.integers(0, 100)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real = Cart()
        self.lines = {}
        self.percent = self.minimum = 0

    def quantity(self, sku):
        return self.lines.get(sku, (0, 0))[1]

    def bill(self):
        subtotal = sum(price * (count - count // 12) for price, count in self.lines.values())
        discount = subtotal * self.percent // 100 if subtotal >= self.minimum else 0
        shipping = 499 if self.lines and subtotal - discount < 5000 else 0
        return subtotal, discount, shipping, subtotal - discount + shipping

    @rule(sku=skus, price=prices | st.just(-1), count=st.none() | quantities)
    def add(self, sku, price, count):
        args = (sku, price) if count is None else (sku, price, count)
        count = 1 if count is None else count
        if price >= 0 and count >= 1 and self.quantity(sku) + count <= 99:
            self.real.add(*args)
            self.lines[sku] = price, self.quantity(sku) + count
        else:
            pytest.raises(ValueError, self.real.add, *args)

    @rule(sku=skus, count=quantities)
    def set_quantity(self, sku, count):
        if sku not in self.lines:
            pytest.raises(KeyError, self.real.set_quantity, sku, count)
        elif not 0 <= count <= 99:
            pytest.raises(ValueError, self.real.set_quantity, sku, count)
        else:
            self.real.set_quantity(sku, count)
            price, _ = self.lines.pop(sku)
            if count:
                self.lines[sku] = price, count

    @rule(percent=st.integers(0, 101), minimum=st.integers(-1, 10000))
    def apply_coupon(self, percent, minimum):
        if 1 <= percent <= 100 and minimum >= 0:
            self.real.apply_coupon(percent, minimum)
            self.percent, self.minimum = percent, minimum
        else:
            pytest.raises(ValueError, self.real.apply_coupon, percent, minimum)

    @rule()
    def remove_coupon(self):
        self.real.remove_coupon()
        self.percent = self.minimum = 0

    @rule(lines=st.dictionaries(skus, st.tuples(prices, st.integers(1, 99))))
    def merge(self, lines):
        other = Cart()
        for sku, (price, count) in lines.items():
            other.add(sku, price, count)
        merged = {sku: (price, count + self.quantity(sku)) for sku, (price, count) in lines.items()}
        if all(count <= 99 for _, count in merged.values()):
            self.real.merge(other)
            self.lines.update(merged)
        else:
            pytest.raises(ValueError, self.real.merge, other)
        assert all(other.quantity(sku) == count for sku, (_, count) in lines.items())

    @rule()
    def checkout(self):
        if self.lines:
            assert self.real.checkout() == self.bill()[-1]
            self.lines, self.percent, self.minimum = {}, 0, 0
        else:
            pytest.raises(RuntimeError, self.real.checkout)

    @invariant()
    def agrees(self):
        real = self.real
        assert (real.subtotal(), real.discount(), real.shipping(), real.total()) == self.bill()
        for sku in SKUS:
            assert real.quantity(sku) == self.quantity(sku)

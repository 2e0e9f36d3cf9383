"""A shopping cart that prices its lines, in cents."""

from __future__ import annotations

from dataclasses import dataclass, replace

MAX_QUANTITY = 99
BULK_FROM = 12
SHIPPING = 499
FREE_SHIPPING_FROM = 5000


@dataclass
class _Line:
    price: int
    quantity: int

    def cost(self) -> int:
        """One unit of each full dozen is free."""
        return self.price * (self.quantity - self.quantity // BULK_FROM)


class Cart:
    """The subtotal is kept up to date line by line, and the total is cached.

    A coupon takes a percentage off, rounded down, while the subtotal is at least its minimum.
    Shipping is free if the cart is empty, or if enough is left to pay after the coupon.
    """

    def __init__(self) -> None:
        self._lines: dict[str, _Line] = {}
        self._subtotal = 0
        self._percent = 0
        self._minimum = 0
        self._total: int | None = None

    def quantity(self, sku: str) -> int:
        return self._lines[sku].quantity if sku in self._lines else 0

    def subtotal(self) -> int:
        return self._subtotal

    def discount(self) -> int:
        if self._subtotal < self._minimum:
            return 0
        return self._subtotal * self._percent // 100

    def shipping(self) -> int:
        if not self._lines or self._subtotal - self.discount() >= FREE_SHIPPING_FROM:
            return 0
        return SHIPPING

    def total(self) -> int:
        if self._total is None:
            self._total = self._subtotal - self.discount() + self.shipping()
        return self._total

    def add(self, sku: str, price: int, quantity: int = 1) -> None:
        """Add units. The latest price holds for the whole line."""
        wanted = self.quantity(sku) + quantity
        if price < 0 or quantity < 1 or wanted > MAX_QUANTITY:
            raise ValueError("the price or the quantity is out of range")
        self._put(sku, _Line(price, wanted))

    def set_quantity(self, sku: str, quantity: int) -> None:
        """Change a line. A quantity of 0 removes it."""
        line = self._lines[sku]
        if not 0 <= quantity <= MAX_QUANTITY:
            raise ValueError("the quantity is out of range")
        self._put(sku, replace(line, quantity=quantity))

    def apply_coupon(self, percent: int, minimum: int = 0) -> None:
        """Use this coupon in place of any other."""
        if not 1 <= percent <= 100 or minimum < 0:
            raise ValueError("the coupon is not valid")
        self._percent, self._minimum, self._total = percent, minimum, None

    def remove_coupon(self) -> None:
        self._percent, self._minimum, self._total = 0, 0, None

    def merge(self, other: Cart) -> None:
        """Add all of another cart's lines, at its prices, or none if one would be too large."""
        lines = {
            sku: _Line(line.price, line.quantity + self.quantity(sku))
            for sku, line in other._lines.items()
        }
        if any(line.quantity > MAX_QUANTITY for line in lines.values()):
            raise ValueError("a line would be too large")
        for sku, line in lines.items():
            self._put(sku, line)

    def checkout(self) -> int:
        """Give the total, empty the cart, and spend the coupon."""
        if not self._lines:
            raise RuntimeError("the cart is empty")
        total = self.total()
        self._lines.clear()
        self._subtotal = 0
        self.remove_coupon()
        return total

    def _put(self, sku: str, line: _Line) -> None:
        old = self._lines.pop(sku, None)
        change = line.cost() - (old.cost() if old else 0)
        if line.quantity:
            self._lines[sku] = line
        self._subtotal += change
        self._total = None

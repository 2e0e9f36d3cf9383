from collections.abc import Hashable


class Cart:
    """What a customer means to buy. Once it is paid for, it cannot change."""

    def __init__(self) -> None:
        self._quantities: dict[Hashable, int] = {}
        self.is_paid = False

    def add(self, product: Hashable, count: int) -> None:
        self._require_open()
        if count < 1:
            raise ValueError("the count must be positive")
        self._quantities[product] = self.quantity(product) + count

    def remove(self, product: Hashable) -> None:
        self._require_open()
        del self._quantities[product]

    def pay(self) -> None:
        self._require_open()
        if not self._quantities:
            raise ValueError("the cart is empty")
        self.is_paid = True

    def quantity(self, product: Hashable) -> int:
        return self._quantities.get(product, 0)

    def __len__(self) -> int:
        return sum(self._quantities.values())

    def _require_open(self) -> None:
        if self.is_paid:
            raise RuntimeError("the cart is paid for")

"""A module with icontract's decorators, for `gent contracts shop`."""

from icontract import DBC, ensure, invariant, require, snapshot


@require(lambda cents: 5000 <= cents <= 5099)
@ensure(lambda cents, result: result == (cents - 500 if cents >= 5050 else cents))
def discounted(cents: int) -> int:
    return cents - 500 if cents >= 5050 else cents


@require(lambda prices: len(prices) > 0)
@require(lambda prices: prices == sorted(prices))
@ensure(lambda prices, result: sum(p <= result for p in prices) * 2 >= len(prices))
@ensure(lambda prices, result: sum(p >= result for p in prices) * 2 >= len(prices))
def median(prices: list[int]) -> int:
    return prices[len(prices) // 2]


@ensure(lambda result: result >= 0)
def quantity(text: str) -> int:
    """Read a quantity.

    :raises ValueError: if the text is not a whole number.
    """
    return abs(int(text))


@invariant(lambda self: 0 <= self.stock <= self.room)
class Shelf(DBC):
    @require(lambda room: room > 0)
    def __init__(self, room: int) -> None:
        self.room, self.stock = room, 0

    @require(lambda self, count: 0 < count <= self.room - self.stock)
    @snapshot(lambda self: self.stock, name="stock")
    @ensure(lambda self, count, OLD: self.stock == OLD.stock + count)
    def fill(self, count: int) -> None:
        self.stock += count

    @require(lambda self: self.stock > 0)
    def take(self) -> None:
        self.stock -= 1

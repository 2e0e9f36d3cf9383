"""The stock of one product, costed first in, first out, with reservations and returns."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass


@dataclass
class _Lot:
    units: int
    cost: int  # Cents for each unit.


class Stockroom:
    """An order is reserved, then shipped from the oldest lots, and may then be returned."""

    def __init__(self) -> None:
        self._lots: deque[_Lot] = deque()
        self._reserved: dict[Hashable, int] = {}
        self._shipped: dict[Hashable, list[_Lot]] = {}
        self._on_hand = 0
        self._held = 0
        self._value = 0

    def _shelve(self, units: int, cost: int) -> None:
        if self._lots and self._lots[-1].cost == cost:
            self._lots[-1].units += units
        else:
            self._lots.append(_Lot(units, cost))
        self._on_hand += units
        self._value += units * cost

    def _pick(self, units: int) -> list[_Lot]:
        picked = []
        while units:
            lot = self._lots[0]
            taken = min(units, lot.units)
            picked.append(_Lot(taken, lot.cost))
            lot.units -= taken
            if not lot.units:
                self._lots.popleft()
            units -= taken
            self._on_hand -= taken
            self._value -= taken * lot.cost
        return picked

    def on_hand(self) -> int:
        return self._on_hand

    def available(self) -> int:
        return self._on_hand - self._held

    def value(self) -> int:
        return self._value

    def receive(self, units: int, cost: int) -> None:
        if units < 1 or cost < 0:
            raise ValueError("a delivery needs units, and a cost of zero or more")
        self._shelve(units, cost)

    def reserve(self, order: Hashable, units: int) -> None:
        """Hold units for an order, in place of any that it holds already."""
        before = self._reserved.get(order, 0)
        if not 0 < units <= self.available() + before:
            raise ValueError("that many units cannot be reserved")
        self._reserved[order] = units
        self._held += units - before

    def cancel(self, order: Hashable) -> None:
        self._held -= self._reserved.pop(order)

    def ship(self, order: Hashable) -> int:
        """Send what an order holds, and give the cost of those units."""
        units = self._reserved.pop(order)
        self._held -= units
        picked = self._pick(units)
        self._shipped.setdefault(order, []).extend(picked)
        return sum(lot.units * lot.cost for lot in picked)

    def take_back(self, order: Hashable, units: int) -> int:
        """Shelve an order's latest units again, the last first, and give their cost."""
        lots = self._shipped.get(order, [])
        if not 0 < units <= sum(lot.units for lot in lots):
            raise ValueError("that many units were not shipped")
        credit = 0
        while units:
            last = lots[-1]
            back = min(units, last.units)
            self._shelve(back, last.cost)
            credit += back * last.cost
            units -= back
            last.units -= back
            if not last.units:
                lots.pop()
        return credit

    def write_down(self, price: int) -> int:
        """Lower the cost of the stock on hand to a market price, and give the loss."""
        if price < 0:
            raise ValueError("a price cannot be negative")
        before = self._value
        lots, self._lots = self._lots, deque()
        self._on_hand = self._value = 0
        for lot in lots:
            self._shelve(lot.units, min(lot.cost, price))
        return before - self._value

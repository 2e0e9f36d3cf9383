"""The selling side of an order book, in price-time priority."""

import heapq
from collections import deque
from dataclasses import dataclass


@dataclass(eq=False)
class _Order:
    ref: object
    price: int
    left: int


class OrderBook:
    """Cancelled orders stay in their queue, empty, until they reach its front."""

    def __init__(self):
        self._orders, self._queues, self._volume = {}, {}, {}
        self._prices = []

    def _front(self):
        while self._prices:
            queue = self._queues[self._prices[0]]
            while queue and not queue[0].left:
                queue.popleft()
            if queue:
                return queue[0]
            del self._queues[heapq.heappop(self._prices)]
        return None

    def _reduce(self, order, quantity):
        order.left -= quantity
        self._volume[order.price] -= quantity
        if not order.left:
            del self._orders[order.ref]

    def sell(self, ref, price, quantity):
        if ref in self._orders:
            raise ValueError("reference in use")
        if price not in self._queues:
            self._queues[price], self._volume[price] = deque(), 0
            heapq.heappush(self._prices, price)
        self._orders[ref] = order = _Order(ref, price, quantity)
        self._queues[price].append(order)
        self._volume[price] += quantity

    def cancel(self, ref):
        order = self._orders[ref]
        self._reduce(order, order.left)

    def amend(self, ref, quantity):
        """Set what is left of an order. Only an increase loses its place."""
        order = self._orders[ref]
        if quantity <= order.left:
            self._reduce(order, order.left - quantity)
        else:
            self.cancel(ref)
            self.sell(ref, order.price, quantity)

    def buy(self, limit, quantity):
        """Trade with the best order within the limit: (ref, price, quantity)."""
        order = self._front()
        if order is None or order.price > limit:
            return None
        traded = min(quantity, order.left)
        self._reduce(order, traded)
        return order.ref, order.price, traded

    def best(self):
        order = self._front()
        return None if order is None else order.price

    def volume(self, price):
        return self._volume.get(price, 0)

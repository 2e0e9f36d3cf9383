from typing import Generic, TypeVar

Order = TypeVar("Order")


class OrderQueue(Generic[Order]):
    """Orders that wait to be packed, the oldest first."""

    def __init__(self) -> None:
        self._arrived: list[Order] = []
        self._next: list[Order] = []  # The oldest is last.

    def enqueue(self, order: Order) -> None:
        self._arrived.append(order)

    def front(self) -> Order:
        if not self._next:
            self._next, self._arrived = self._arrived[::-1], []
        return self._next[-1]

    def dequeue(self) -> Order:
        self.front()
        return self._next.pop()

    def __len__(self) -> int:
        return len(self._arrived) + len(self._next)

"""A queue in a ring of slots."""

from icontract import DBC, ensure, invariant, require, snapshot


@invariant(lambda self: 0 <= self.count <= len(self.slots))
@invariant(lambda self: 0 <= self.head < len(self.slots))
class Ring(DBC):
    @require(lambda capacity: 0 < capacity <= 16)
    def __init__(self, capacity: int) -> None:
        self.slots = [0] * capacity
        self.head = self.count = 0

    def items(self) -> list[int]:
        return [self.slots[(self.head + at) % len(self.slots)] for at in range(self.count)]

    @require(lambda self: self.count < len(self.slots))
    @snapshot(lambda self: self.items(), name="items")
    @ensure(lambda self, item, OLD: self.items() == [*OLD.items, item])
    def put(self, item: int) -> None:
        self.slots[(self.head + self.count) % len(self.slots)] = item
        self.count += 1

    @require(lambda self: self.count > 0)
    @snapshot(lambda self: self.items(), name="items")
    @ensure(lambda self, result, OLD: [result, *self.items()] == OLD.items)
    def take(self) -> int:
        item = self.slots[self.head]
        self.head = (self.head + 1) % len(self.slots)
        self.count -= 1
        return item

"""A binary heap."""

from icontract import DBC, ensure, invariant, require, snapshot


@invariant(
    lambda self: all(self.keys[(i - 1) // 2] <= self.keys[i] for i in range(1, len(self.keys)))
)
class Heap(DBC):
    def __init__(self) -> None:
        self.keys: list[int] = []

    @ensure(lambda self, key: key in self.keys)
    def push(self, key: int) -> None:
        keys, at = self.keys, len(self.keys)
        keys.append(key)
        while at and keys[(at - 1) // 2] > key:
            keys[at], keys[(at - 1) // 2] = keys[(at - 1) // 2], key
            at = (at - 1) // 2

    @require(lambda self: len(self.keys) > 0)
    @snapshot(lambda self: sorted(self.keys), name="keys")
    @ensure(lambda self, result, OLD: [result, *sorted(self.keys)] == OLD.keys)
    def pop(self) -> int:
        keys, at = self.keys, 0
        keys[0], keys[-1] = keys[-1], keys[0]
        least = keys.pop()
        while (child := 2 * at + 1) < len(keys):
            if child + 1 < len(keys) and keys[child + 1] < keys[child]:
                child += 1
            if keys[at] <= keys[child]:
                break
            keys[at], keys[child] = keys[child], keys[at]
            at = child
        return least

"""Hit counts in a hash table with striped locks."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


class Tally:
    """Counts hits by id. The table doubles as it fills, and a key keeps its stripe for good."""

    def __init__(self, stripes: int = 16) -> None:
        self._locks = [threading.RLock() for _ in range(stripes)]
        self._sizes = [0] * stripes
        self._table: list[dict[int, int]] = [{} for _ in range(stripes)]

    def _stripe(self, key: int) -> int:
        return key % len(self._locks)

    def _bucket(self, key: int) -> dict[int, int]:
        table = self._table
        return table[key % len(table)]

    def _crowded(self, stripe: int) -> bool:
        return self._sizes[stripe] * len(self._locks) > len(self._table)

    @contextmanager
    def _all_stripes(self) -> Iterator[None]:
        with ExitStack() as held:
            for lock in self._locks:
                held.enter_context(lock)
            yield

    def _grow(self, stripe: int) -> None:
        with self._all_stripes():
            if not self._crowded(stripe):
                return
            old = self._table
            self._table = [{} for _ in range(2 * len(old))]
            for bucket in old:
                for key, count in bucket.items():
                    self._bucket(key)[key] = count

    def hit(self, key: int) -> int:
        """Count one hit, and give the key's new count."""
        stripe = self._stripe(key)
        with self._locks[stripe]:
            bucket = self._bucket(key)
            if key not in bucket:
                self._sizes[stripe] += 1
            count = bucket[key] = bucket.get(key, 0) + 1
            crowded = self._crowded(stripe)
        if crowded:
            self._grow(stripe)
        return count

    def hits(self, key: int) -> int:
        with self._locks[self._stripe(key)]:
            return self._bucket(key).get(key, 0)

    def reset(self, key: int) -> int:
        """Forget a key, and give the count that it had."""
        stripe = self._stripe(key)
        with self._locks[stripe]:
            count = self._bucket(key).pop(key, 0)
            if count:
                self._sizes[stripe] -= 1
            return count

    def __len__(self) -> int:
        with self._all_stripes():
            return sum(self._sizes)

"""A least-frequently-used cache with constant-time buckets."""

MAX_USES = 8


class LFUCache:
    """Evicts the least used key, and of those the least recent. Counts saturate."""

    def __init__(self, capacity):
        self._capacity = capacity
        self._values, self._uses, self._buckets = {}, {}, {}
        self._least = None

    def _link(self, key, uses):
        self._uses[key] = uses
        self._buckets.setdefault(uses, {})[key] = None
        if self._least is not None and uses < self._least:
            self._least = uses

    def _unlink(self, key):
        uses = self._uses.pop(key)
        del self._buckets[uses][key]
        if not self._buckets[uses]:
            del self._buckets[uses]
            if self._least == uses:
                self._least = None
        return uses

    def _touch(self, key):
        self._link(key, min(self._unlink(key) + 1, MAX_USES))

    def _evict(self):
        if self._least is None:
            self._least = min(self._buckets)
        self.delete(next(iter(self._buckets[self._least])))

    def get(self, key):
        value = self._values[key]
        self._touch(key)
        return value

    def put(self, key, value):
        if key in self._values:
            self._touch(key)
        else:
            if len(self._values) >= self._capacity:
                self._evict()
            self._link(key, 1)
        self._values[key] = value

    def delete(self, key):
        del self._values[key]
        self._unlink(key)

    def resize(self, capacity):
        """Change the capacity. It cannot go below the present size."""
        if capacity < len(self._values):
            raise ValueError("too many entries")
        self._capacity = capacity

    def keys(self):
        return set(self._values)

    def __len__(self):
        return len(self._values)

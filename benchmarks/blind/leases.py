"""Timed exclusive leases with fencing tokens."""

import heapq
from collections import Counter
from itertools import count


class LeaseError(Exception):
    """The lease is someone else's, or nobody's."""


class LeaseManager:
    """Expires leases lazily, from a heap that may hold stale deadlines."""

    def __init__(self, clock):
        self._clock = clock
        self._leases, self._heap = {}, []
        self._owned = Counter()
        self._serial, self._token = count(), 0

    def _sweep(self):
        now = self._clock()
        while self._heap and self._heap[0][0] <= now:
            _, serial, name = heapq.heappop(self._heap)
            if name in self._leases and self._leases[name][2] == serial:
                self._drop(name)
        return now

    def _drop(self, name):
        self._owned[self._leases.pop(name)[0]] -= 1

    def _schedule(self, name, owner, deadline):
        serial = next(self._serial)
        self._leases[name] = (owner, deadline, serial)
        heapq.heappush(self._heap, (deadline, serial, name))
        if len(self._heap) > 2 * len(self._leases) + 4:
            self._heap = [(d, s, n) for n, (_, d, s) in self._leases.items()]
            heapq.heapify(self._heap)

    def _check(self, name, owner):
        if name not in self._leases or self._leases[name][0] != owner:
            raise LeaseError(name)

    def acquire(self, name, owner, ttl):
        """Take a free lease, and give a token above all earlier ones."""
        now = self._sweep()
        if name in self._leases:
            raise LeaseError(name)
        self._schedule(name, owner, now + ttl)
        self._owned[owner] += 1
        self._token += 1
        return self._token

    def renew(self, name, owner, ttl):
        """Make the lease last at least ttl from now."""
        now = self._sweep()
        self._check(name, owner)
        self._schedule(name, owner, max(self._leases[name][1], now + ttl))

    def release(self, name, owner):
        self._sweep()
        self._check(name, owner)
        self._drop(name)

    def holder(self, name):
        self._sweep()
        return self._leases[name][0] if name in self._leases else None

    def held_by(self, owner):
        self._sweep()
        return self._owned[owner]

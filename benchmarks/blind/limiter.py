"""A sliding-window rate limiter on a clock of whole seconds."""


class Limiter:
    """Keeps one counter for each second of the window, in a ring."""

    def __init__(self, limit, window, clock):
        if limit <= 0 or window <= 0:
            raise ValueError("limit and window must be positive")
        self._limit, self._clock = limit, clock
        self._ring, self._total = [0] * window, 0
        self._seen = clock()

    def _roll(self):
        now, size = self._clock(), len(self._ring)
        if now - self._seen >= size:
            self._ring, self._total = [0] * size, 0
        else:
            for second in range(self._seen + 1, now + 1):
                self._total -= self._ring[second % size]
                self._ring[second % size] = 0
        self._seen = now
        return now

    def remaining(self):
        self._roll()
        return self._limit - self._total

    def acquire(self, cost):
        """Spend cost if the window has room for it, and say whether it had."""
        if not 0 < cost <= self.remaining():
            return False
        self._ring[self._seen % len(self._ring)] += cost
        self._total += cost
        return True

    def refund(self):
        """Give back the newest unit that still counts, if there is one."""
        now, size = self._roll(), len(self._ring)
        for age in range(size):
            if self._ring[(now - age) % size]:
                self._ring[(now - age) % size] -= 1
                self._total -= 1
                return

    def retry_after(self, cost):
        """The seconds until acquire(cost) would succeed."""
        if cost > self._limit:
            raise ValueError("more than the limit")
        missing, wait = cost - self.remaining(), 0
        while missing > 0:
            wait += 1
            missing -= self._ring[(self._seen + wait) % len(self._ring)]
        return wait


class FakeClock:
    """A clock that moves only when told to."""

    def __init__(self):
        self.now = 0

    def __call__(self):
        return self.now

    def advance(self, seconds):
        self.now += seconds

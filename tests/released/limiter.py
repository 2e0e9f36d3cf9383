"""A rate limiter that allows so many calls in each window of ten seconds."""

WINDOW = 10


class FakeClock:
    def __init__(self):
        self.now = 1000

    def __call__(self):
        return self.now

    def advance(self, seconds):
        self.now += seconds


class RateLimiter:
    def __init__(self, limit, clock):
        if limit < 1:
            raise ValueError("the limit must be positive")
        self._limit, self._clock = limit, clock
        self._started, self._used = clock(), 0

    def acquire(self):
        if not self.remaining():
            return False
        self._used += 1
        return True

    def remaining(self):
        windows = (self._clock() - self._started) // WINDOW
        if windows:
            self._started += windows * WINDOW
            self._used = 0
        return self._limit - self._used

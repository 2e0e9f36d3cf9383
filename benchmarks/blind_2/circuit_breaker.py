"""A circuit breaker with a sliding window of failures and a growing pause."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable

MAX_DOUBLINGS = 3


class CircuitBreaker:
    """Opens when `threshold` failures fall within `window` seconds.

    After a pause it is half-open, and admits `probes` calls. If they all succeed it closes. If
    one fails it opens again for twice as long, up to eight times `cooldown`. A result that comes
    while it is open, or with no probe outstanding, is from an earlier call and is ignored.
    """

    def __init__(
        self,
        threshold: int,
        window: float,
        cooldown: float,
        probes: int = 1,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        if min(threshold, window, cooldown, probes) <= 0:
            raise ValueError("every setting must be positive")
        self._threshold = threshold
        self._window = window
        self._cooldown = cooldown
        self._probes = probes
        self._clock = clock
        self._failures: deque[float] = deque()
        self._open_until: float | None = None
        self._doublings = 0
        self._admitted = 0
        self._passed = 0
        self.trips = 0
        self.rejected = 0

    def status(self) -> str:
        if self._open_until is None:
            return "closed"
        return "open" if self._clock() < self._open_until else "half-open"

    def recent_failures(self) -> int:
        """How many failures count towards opening."""
        self._forget()
        return len(self._failures)

    def retry_after(self) -> float:
        """Seconds until the pause ends."""
        if self._open_until is None:
            return 0.0
        return max(0.0, self._open_until - self._clock())

    def allow(self) -> bool:
        """Ask to make a call."""
        status = self.status()
        if status == "closed":
            return True
        if status == "half-open" and self._admitted < self._probes:
            self._admitted += 1
            return True
        self.rejected += 1
        return False

    def record_success(self) -> None:
        if self._is_probing():
            self._passed += 1
            if self._passed == self._probes:
                self.reset()

    def record_failure(self) -> None:
        if self._open_until is None:
            self._forget()
            self._failures.append(self._clock())
            if len(self._failures) >= self._threshold:
                self._trip()
        elif self._is_probing():
            self._doublings = min(self._doublings + 1, MAX_DOUBLINGS)
            self._trip()

    def reset(self) -> None:
        """Close, and forget the failures. The two counters stay."""
        self._open_until = None
        self._doublings = self._admitted = self._passed = 0
        self._failures.clear()

    def _is_probing(self) -> bool:
        return self._admitted > self._passed

    def _forget(self) -> None:
        horizon = self._clock() - self._window
        while self._failures and self._failures[0] <= horizon:
            self._failures.popleft()

    def _trip(self) -> None:
        self._open_until = self._clock() + self._cooldown * 2**self._doublings
        self._admitted, self._passed = 0, 0
        self._failures.clear()
        self.trips += 1

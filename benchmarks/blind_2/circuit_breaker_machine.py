"""CircuitBreaker against a plain model with a fake clock."""

from circuit_breaker import CircuitBreaker
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
)

seconds = st.integers(1, 20).map(lambda halves: halves / 2)


class Machine(RuleBasedStateMachine):
    @initialize(
        threshold=st.integers(1, 4), window=seconds, cooldown=seconds, probes=st.integers(1, 3)
    )
    def make(self, threshold, window, cooldown, probes):
        self.now = 0.0
        self.real = CircuitBreaker(threshold, window, cooldown, probes, clock=lambda: self.now)
        self.threshold, self.window = threshold, window
        self.cooldown, self.probes = cooldown, probes
        self.trips = self.rejected = 0
        self.close()

    def close(self):
        self.failed, self.until, self.factor = [], None, 1
        self.admitted = self.passed = 0

    def open(self):
        self.failed, self.until = [], self.now + self.cooldown * self.factor
        self.admitted = self.passed = 0
        self.trips += 1

    def status(self):
        if self.until is None:
            return "closed"
        return "open" if self.now < self.until else "half-open"

    def recent(self):
        return sum(self.now < at + self.window for at in self.failed)

    @rule(delay=seconds)
    def wait(self, delay):
        self.now += delay

    @precondition(lambda self: self.status() == "open")
    @rule()
    def wait_out_the_pause(self):
        self.now = self.until

    @rule()
    def allow(self):
        probe = self.status() == "half-open" and self.admitted < self.probes
        allowed = probe or self.status() == "closed"
        assert self.real.allow() == allowed
        self.admitted += probe
        self.rejected += not allowed

    @rule()
    def success(self):
        self.real.record_success()
        if self.admitted > self.passed:
            self.passed += 1
            if self.passed == self.probes:
                self.close()

    @rule()
    def failure(self):
        self.real.record_failure()
        if self.status() == "closed":
            self.failed.append(self.now)
            if self.recent() >= self.threshold:
                self.open()
        elif self.admitted > self.passed:
            self.factor = min(2 * self.factor, 8)
            self.open()

    @rule()
    def reset(self):
        self.real.reset()
        self.close()

    # This read drops old failures, so it is a rule and not an invariant.
    @rule()
    def recent_failures(self):
        assert self.real.recent_failures() == self.recent()

    @invariant()
    def agrees(self):
        assert self.real.status() == self.status()
        assert self.real.retry_after() == (self.until - self.now if self.status() == "open" else 0)
        assert (self.real.trips, self.real.rejected) == (self.trips, self.rejected)

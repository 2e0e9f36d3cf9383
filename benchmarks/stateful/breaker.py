"""pybreaker's CircuitBreaker against its three modes."""

import pytest
import time_machine
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from pybreaker import CircuitBreaker, CircuitBreakerError

seconds = st.integers(1, 20).map(lambda quarters: quarters / 4)


class Machine(RuleBasedStateMachine):
    @initialize(limit=st.integers(1, 4), timeout=seconds)
    def create(self, limit: int, timeout: float) -> None:
        self.travel = time_machine.travel(0, tick=False)
        self.time, self.real = self.travel.start(), CircuitBreaker(limit, timeout)
        self.limit, self.timeout, self.now, self.opened = limit, timeout, 0.0, 0.0
        self.mode, self.failures = "closed", 0

    def teardown(self) -> None:
        self.travel.stop()

    @rule(wait=seconds)
    def wait(self, wait: float) -> None:
        self.time.shift(wait)
        self.now += wait

    @rule(fails=st.booleans())
    def call(self, fails: bool) -> None:
        error: type[Exception] = CircuitBreakerError
        if self.mode != "open" or self.now >= self.opened + self.timeout:
            if not fails:
                assert self.real.call(lambda: 1) == 1
                self.mode, self.failures = "closed", 0
                return
            self.failures += 1
            if self.mode == "closed" and self.failures < self.limit:
                error = ZeroDivisionError
            else:
                self.mode, self.opened = "open", self.now
        with pytest.raises(error):
            self.real.call(lambda: 1 // (not fails))

    @rule(name=st.sampled_from(["close", "open", "half_open"]))
    def force(self, name: str) -> None:
        getattr(self.real, name)()
        self.mode = {"close": "closed", "open": "open", "half_open": "half-open"}[name]
        self.opened, self.failures = self.now, 0 if name == "close" else self.failures

    @invariant()
    def agrees(self) -> None:
        assert (self.real.current_state, self.real.fail_counter) == (self.mode, self.failures)

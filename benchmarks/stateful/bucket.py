"""token-bucket's Limiter against a level for each key, computed with the same floats."""

from unittest.mock import patch

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from token_bucket import Limiter, MemoryStorage

quarters = st.integers(1, 20).map(lambda count: count / 4)


class Machine(RuleBasedStateMachine):
    @initialize(rate=quarters | st.sampled_from([0.1, 0.7]), capacity=st.integers(1, 5))
    def create(self, rate: float, capacity: int) -> None:
        self.rate, self.capacity, self.now = rate, capacity, 0.0
        self.model: dict[str, tuple[float, float]] = {}
        self.real = Limiter(rate, capacity, MemoryStorage())
        for invalid in ((0, capacity), (-rate, capacity), (rate, 0)):
            with pytest.raises(ValueError):
                Limiter(*invalid, MemoryStorage())

    @rule(wait=quarters)
    def wait(self, wait: float) -> None:
        self.now += wait

    @rule(key=st.sampled_from(["", "a", "b"]), given=st.lists(st.integers(0, 6), max_size=1))
    def consume(self, key: str, given: list[int]) -> None:
        count = given[0] if given else 1
        if not key or count < 1:
            with pytest.raises(ValueError):
                self.real.consume(key, *given)
            return
        tokens, counted = self.model.get(key, (self.capacity, self.now))
        level = min(self.capacity, tokens + self.rate * (self.now - counted))
        with patch("time.monotonic", lambda: self.now):
            assert self.real.consume(key, *given) == (count <= level)
        self.model[key] = level - count if count <= level else level, self.now

"""cachetools' TTLCache against a dict in order of use."""

import pytest
from cachetools import TTLCache
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

keys = st.integers(0, 5)
seconds = st.integers(1, 20).map(lambda quarters: quarters / 4)


class Machine(RuleBasedStateMachine):
    @initialize(maxsize=st.integers(1, 4), ttl=seconds)
    def create(self, maxsize: int, ttl: float) -> None:
        self.maxsize, self.ttl, self.now = maxsize, ttl, 0.0
        self.model: dict[int, tuple[int, float]] = {}
        self.real = TTLCache(maxsize, ttl, timer=lambda: self.now)

    @rule(wait=seconds)
    def wait(self, wait: float) -> None:
        self.now += wait
        self.model = {key: entry for key, entry in self.model.items() if self.now < entry[1]}

    @rule(key=keys, value=st.integers())
    def set(self, key: int, value: int) -> None:
        self.real[key] = value
        self.model.pop(key, None)
        self.model[key] = value, self.now + self.ttl
        self.model = dict(list(self.model.items())[-self.maxsize :])

    @rule(key=keys, name=st.sampled_from(["__getitem__", "__delitem__"]))
    def with_key(self, key: int, name: str) -> None:
        if key not in self.model:
            with pytest.raises(KeyError):
                getattr(self.real, name)(key)
        elif name == "__getitem__":
            self.model[key] = self.model.pop(key)
            assert self.real[key] == self.model[key][0]
        else:
            del self.real[key], self.model[key]

    @rule()
    def size(self) -> None:
        assert len(self.real) == len(self.model)

    @invariant()
    def agrees(self) -> None:
        assert sorted(self.real) == sorted(self.model) == [k for k in range(6) if k in self.real]

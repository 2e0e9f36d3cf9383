"""TTLCache against a dict of values and deadlines. A full cache may evict any live key."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from ttl_cache import TTLCache

keys = st.sampled_from("abcdef")
values = st.integers(0, 9)
seconds = st.integers(1, 20).map(lambda halves: halves / 2)


class Machine(RuleBasedStateMachine):
    @initialize(maxsize=st.integers(1, 5), ttl=seconds)
    def make(self, maxsize, ttl):
        self.now = 0.0
        self.maxsize, self.ttl = maxsize, ttl
        self.real = TTLCache(maxsize, ttl, timer=lambda: self.now)
        self.model = {}

    def stored(self, key, value, ttl):
        if key not in self.model and len(self.model) == self.maxsize:
            (evicted,) = [other for other in self.model if other not in self.real]
            del self.model[evicted]
        self.model[key] = value, self.now + ttl

    @rule(delay=seconds)
    def wait(self, delay):
        self.now += delay
        self.model = {key: entry for key, entry in self.model.items() if self.now < entry[1]}

    @rule(key=keys, value=values)
    def put(self, key, value):
        self.real[key] = value
        self.stored(key, value, self.ttl)

    @rule(key=keys, value=values, ttl=seconds)
    def put_for(self, key, value, ttl):
        self.real.set(key, value, ttl=ttl)
        self.stored(key, value, ttl)

    @rule(key=keys, ttl=seconds)
    def touch(self, key, ttl):
        assert self.real.touch(key, ttl=ttl) == (key in self.model)
        if key in self.model:
            self.stored(key, self.model[key][0], ttl)

    @rule(key=keys, value=values)
    def setdefault(self, key, value):
        result = self.real.setdefault(key, value)
        if key not in self.model:
            self.stored(key, value, self.ttl)
        assert result == self.model[key][0]

    @rule(key=keys)
    def delete(self, key):
        if key in self.model:
            del self.real[key]
            del self.model[key]
        else:
            with pytest.raises(KeyError):
                del self.real[key]

    @rule(key=keys)
    def pop(self, key):
        assert self.real.pop(key, -1) == self.model.pop(key, (-1,))[0]

    @rule()
    def popitem(self):
        if self.model:
            key, value = self.real.popitem()
            assert self.model.pop(key)[0] == value
        else:
            with pytest.raises(KeyError):
                self.real.popitem()

    @rule()
    def expire(self):
        self.real.expire()

    @rule()
    def clear(self):
        self.real.clear()
        self.model.clear()

    # These reads drop expired entries, so they are a rule and not an invariant.
    @rule()
    def contents(self):
        assert len(self.real) == self.real.currsize == len(self.model)
        assert dict(self.real.items()) == {key: entry[0] for key, entry in self.model.items()}

    @invariant()
    def lookups_agree(self):
        for key in "abcdef":
            assert (key in self.real) == (key in self.model)
            assert self.real.get(key) == self.model.get(key, (None,))[0]

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from lsm_store import LsmStore

KEYS = ["a", "ab", "b", "c", "d", "e"]
keys = st.sampled_from([*KEYS, ""])
values = st.integers(-2, 9)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.data, self.views, self.last = LsmStore(), {}, {}, 0

    def change(self, changes, method, *args):
        if any(key == "" for key, _ in changes):
            with pytest.raises(ValueError):
                method(*args)
        else:
            method(*args)
            self.data = {k: v for k, v in (self.data | dict(changes)).items() if v is not None}

    @rule(key=keys, value=values)
    def put(self, key, value):
        self.change([(key, value)], self.real.put, key, value)

    @rule(key=keys)
    def delete(self, key):
        self.change([(key, None)], self.real.delete, key)

    @rule(changes=st.lists(st.tuples(keys, st.none() | values), max_size=6))
    def write(self, changes):
        self.change(changes, self.real.write, changes)

    @rule()
    def snapshot(self):
        self.last += 1
        assert self.real.snapshot() == self.last
        self.views[self.last] = dict(self.data)

    @rule(snapshot=st.integers(0, 5))
    def release(self, snapshot):
        if self.views.pop(snapshot, None) is not None:
            self.real.release(snapshot)
        with pytest.raises(KeyError):
            self.real.release(snapshot)
        with pytest.raises(KeyError):
            self.real.get_at(snapshot, "a")

    @rule()
    def flush(self):
        self.real.flush()

    @rule()
    def compact(self):
        self.real.compact()

    @rule()
    def reopen(self):
        self.real, self.views, self.last = LsmStore(self.real.disk), {}, 0

    @rule(low=keys, high=keys)
    def scan(self, low, high):
        assert self.real.scan(low, high) == sorted(
            e for e in self.data.items() if low <= e[0] <= high
        )

    @invariant()
    def agrees(self):
        for key in KEYS:
            assert self.real.get(key) == self.data.get(key)
            for snapshot, view in self.views.items():
                assert self.real.get_at(snapshot, key) == view.get(key)

"""ProbingMap against a dict."""

from copy import copy

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from benchmarks.machines.common import agree, keys, values
from benchmarks.subjects.probing_map import ProbingMap

WITH_KEY = ["__getitem__", "__delitem__", "__contains__", "get", "pop"]
WITH_VALUE = ["__setitem__", "setdefault", "get", "pop"]


class Machine(RuleBasedStateMachine):
    @initialize(items=st.none() | st.dictionaries(keys, values))
    def create(self, items: dict | None) -> None:
        self.real = ProbingMap() if items is None else ProbingMap(items)
        self.model = dict(items or {})

    @rule(name=st.sampled_from(WITH_KEY), key=keys)
    def with_key(self, name: str, key: int) -> None:
        agree(getattr(self.real, name), getattr(self.model, name), key)

    @rule(name=st.sampled_from(WITH_VALUE), key=keys, value=values)
    def with_value(self, name: str, key: int, value: int | None) -> None:
        agree(getattr(self.real, name), getattr(self.model, name), key, value)

    @rule(items=st.dictionaries(keys, values))
    def update(self, items: dict) -> None:
        assert (self.real == ProbingMap(items)) == (self.model == items)
        agree(self.real.update, self.model.update, items)

    @rule()
    def popitem(self) -> None:
        if self.model:
            key, value = self.real.popitem()
            assert self.model.pop(key) == value
        else:
            with pytest.raises(KeyError):
                self.real.popitem()

    @rule()
    def copy_and_clear(self) -> None:
        original, self.real = self.real, copy(self.real)
        original.clear()
        assert list(original) == []

    @invariant()
    def observers(self) -> None:
        assert len(self.real) == len(self.model)
        assert sorted(self.real.keys()) == sorted(self.model)
        assert dict(self.real.items()) == self.model
        assert list(self.real.values()) == [self.model[key] for key in self.real]

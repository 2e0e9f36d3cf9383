"""LruCache against an OrderedDict."""

from collections import OrderedDict
from copy import copy

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from benchmarks.machines.common import agree, keys, values
from benchmarks.subjects.lru_cache import LruCache


class Machine(RuleBasedStateMachine):
    @initialize(maxsize=st.integers(0, 8), invalid=st.integers(max_value=-1))
    def create(self, maxsize: int, invalid: int) -> None:
        self.real, self.model, self.maxsize = LruCache(maxsize), OrderedDict(), maxsize
        with pytest.raises(ValueError):
            LruCache(invalid)

    @rule(name=st.sampled_from(["__getitem__", "get", "__delitem__", "pop"]), key=keys)
    def with_key(self, name: str, key: int) -> None:
        assert (key in self.real) == (key in self.model)
        agree(getattr(self.real, name), getattr(self.model, name), key)
        if key in self.model:
            self.model.move_to_end(key)

    @rule(name=st.sampled_from(["__setitem__", "setdefault", "update"]), key=keys, value=values)
    def write(self, name: str, key: int, value: int | None) -> None:
        arguments = [{key: value}] if name == "update" else [key, value]
        if self.maxsize == 0:
            with pytest.raises(ValueError):
                getattr(self.real, name)(*arguments)
            return
        agree(getattr(self.real, name), getattr(self.model, name), *arguments)
        self.model.move_to_end(key)
        if len(self.model) > self.maxsize:
            self.model.popitem(last=False)

    @rule()
    def popitem(self) -> None:
        agree(self.real.popitem, lambda: self.model.popitem(last=False))

    @rule()
    def copy_and_clear(self) -> None:
        original, self.real = self.real, copy(self.real)
        original.clear()
        assert list(original) == []

    @invariant()
    def observers(self) -> None:
        assert (len(self.real), self.real.maxsize) == (len(self.model), self.maxsize)
        assert self.real == dict(self.real.items()) == self.model
        assert list(self.real.values()) == [self.model[key] for key in self.real]

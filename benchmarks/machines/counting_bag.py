"""CountingBag against a list."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from benchmarks.machines.common import keys
from benchmarks.subjects.counting_bag import CountingBag


class Machine(RuleBasedStateMachine):
    def __init__(self) -> None:
        super().__init__()
        self.real, self.model = CountingBag(), []

    @rule(item=keys)
    def add(self, item: int) -> None:
        self.real.add(item)
        self.model.append(item)

    @rule(name=st.sampled_from(["remove", "discard"]), item=keys)
    def take(self, name: str, item: int) -> None:
        if item in self.model:
            getattr(self.real, name)(item)
            self.model.remove(item)
        elif name == "remove":
            with pytest.raises(KeyError):
                self.real.remove(item)
        else:
            self.real.discard(item)
        assert self.real.count(item) == self.model.count(item)
        assert (item in self.real) == (item in self.model)

    @rule()
    def clear(self) -> None:
        self.real.clear()
        self.model.clear()

    @rule(item=keys)
    def equality(self, item: int) -> None:
        other = CountingBag()
        for held in sorted(self.model):
            other.add(held)
        assert self.real == other
        other.add(item)
        assert self.real != other
        assert self.real != object()

    @invariant()
    def observers(self) -> None:
        assert len(self.real) == len(self.model)
        assert sorted(self.real) == sorted(self.model)

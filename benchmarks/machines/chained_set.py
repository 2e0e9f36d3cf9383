"""ChainedSet against a set."""

import operator
from collections.abc import Callable
from copy import copy

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from benchmarks.machines.common import agree, keys
from benchmarks.subjects.chained_set import ChainedSet

UPDATES = [operator.ior, operator.iand, operator.isub, operator.ixor]


class Machine(RuleBasedStateMachine):
    @initialize(items=st.none() | st.lists(keys))
    def create(self, items: list[int] | None) -> None:
        self.real = ChainedSet() if items is None else ChainedSet(items)
        self.model = set(items or ())

    @rule(name=st.sampled_from(["add", "discard", "remove", "__contains__"]), item=keys)
    def with_item(self, name: str, item: int) -> None:
        agree(getattr(self.real, name), getattr(self.model, name), item)

    @rule()
    def pop(self) -> None:
        if self.model:
            self.model.remove(self.real.pop())
        else:
            with pytest.raises(KeyError):
                self.real.pop()

    @rule(update=st.sampled_from(UPDATES), items=st.sets(keys))
    def update(self, update: Callable, items: set[int]) -> None:
        self.real, self.model = update(self.real, ChainedSet(items)), update(self.model, items)

    @rule(items=st.sets(keys))
    def with_set(self, items: set[int]) -> None:
        other = ChainedSet(items)
        for name in ("or_", "and_", "sub", "xor", "eq", "le", "lt", "ge", "gt"):
            operation = getattr(operator, name)
            assert operation(self.real, other) == operation(self.model, items)
        assert self.real.isdisjoint(other) == self.model.isdisjoint(items)

    @rule()
    def copy_and_clear(self) -> None:
        original, self.real = self.real, copy(self.real)
        original.clear()
        assert list(original) == []

    @invariant()
    def observers(self) -> None:
        assert len(self.real) == len(self.model)
        assert sorted(self.real) == sorted(self.model)
        assert all(item in self.real for item in self.model)

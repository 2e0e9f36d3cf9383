"""GrowingDeque against a deque."""

from collections import deque
from copy import copy

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from benchmarks.machines.common import agree, indexes, values
from benchmarks.subjects.growing_deque import GrowingDeque

calls = st.one_of(
    st.tuples(st.sampled_from(["pop", "popleft", "reverse", "rotate"])),
    st.tuples(st.sampled_from(["append", "appendleft", "remove", "count", "__contains__"]), values),
    st.tuples(st.sampled_from(["extend", "extendleft"]), st.lists(values)),
    st.tuples(st.sampled_from(["__getitem__", "rotate"]), indexes),
    st.tuples(st.just("__setitem__"), indexes, values),
)


class Machine(RuleBasedStateMachine):
    @initialize(items=st.none() | st.lists(values))
    def create(self, items: list | None) -> None:
        self.real = GrowingDeque() if items is None else GrowingDeque(items)
        self.model = deque(items or ())

    @rule(call=calls)
    def method(self, call: tuple) -> None:
        name, *arguments = call
        agree(getattr(self.real, name), getattr(self.model, name), *arguments)

    @rule(items=st.lists(values))
    def equality(self, items: list) -> None:
        assert self.real == GrowingDeque(self.model)
        assert (self.real == GrowingDeque(items)) == (self.model == deque(items))
        assert self.real != object()

    @rule()
    def copy_and_clear(self) -> None:
        original, self.real = self.real, copy(self.real)
        original.clear()
        assert list(original) == []

    @invariant()
    def observers(self) -> None:
        assert len(self.real) == len(self.model)
        assert list(self.real) == list(self.model)
        assert list(reversed(self.real)) == list(reversed(self.model))

"""LinkedList against a list."""

from copy import copy

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from benchmarks.machines.common import agree, indexes, values
from benchmarks.subjects.linked_list import LinkedList

bounds = st.none() | indexes
slices = st.builds(slice, bounds, bounds, st.none() | st.integers(-3, 3))
calls = st.one_of(
    st.tuples(st.sampled_from(["pop", "reverse"])),
    st.tuples(st.sampled_from(["append", "remove", "index", "count", "__contains__"]), values),
    st.tuples(st.sampled_from(["__getitem__", "__delitem__", "pop"]), indexes),
    st.tuples(st.sampled_from(["__setitem__", "insert"]), indexes, values),
    st.tuples(st.just("extend"), st.lists(values)),
    st.tuples(st.just("__delitem__"), slices),
    st.tuples(st.just("__setitem__"), slices, st.lists(values)),
)


class Machine(RuleBasedStateMachine):
    @initialize(items=st.none() | st.lists(values))
    def create(self, items: list | None) -> None:
        self.real = LinkedList() if items is None else LinkedList(items)
        self.model = list(items or ())

    @rule(call=calls)
    def method(self, call: tuple) -> None:
        name, *arguments = call
        agree(getattr(self.real, name), getattr(self.model, name), *arguments)

    @rule(span=slices)
    def get_slice(self, span: slice) -> None:
        agree(lambda: list(self.real[span]), lambda: self.model[span])

    @rule(items=st.lists(values))
    def compare_and_add(self, items: list) -> None:
        assert self.real == LinkedList(self.model)
        assert (self.real == LinkedList(items)) == (self.model == items)
        assert self.real != object()
        self.real += items
        self.model += items

    @rule()
    def copy_and_clear(self) -> None:
        original, self.real = self.real, copy(self.real)
        original.clear()
        assert list(original) == []

    @invariant()
    def observers(self) -> None:
        assert len(self.real) == len(self.model)
        assert list(self.real) == self.model
        assert list(reversed(self.real)) == self.model[::-1]

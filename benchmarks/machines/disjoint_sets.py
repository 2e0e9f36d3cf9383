"""DisjointSets against a dict from each item to its set."""

from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule

from benchmarks.machines.common import agree, keys
from benchmarks.subjects.disjoint_sets import DisjointSets


class Machine(RuleBasedStateMachine):
    added = Bundle("added")
    items = st.one_of(added, keys)

    def __init__(self) -> None:
        super().__init__()
        self.real, self.model = DisjointSets(), {}

    @rule(target=added, item=keys)
    def add(self, item: int) -> int:
        self.real.add(item)
        self.model.setdefault(item, frozenset([item]))
        return item

    @rule(first=items, second=items)
    def union(self, first: int, second: int) -> None:
        def merge(a: int, b: int) -> None:
            merged = self.model[a] | self.model[b]
            self.model.update(dict.fromkeys(merged, merged))

        agree(self.real.union, merge, first, second)

    @rule(first=items, second=items)
    def query(self, first: int, second: int) -> None:
        real, model = self.real, self.model
        assert (first in real) == (first in model)
        agree(real.connected, lambda a, b: model[a] == model[b], first, second)
        agree(lambda a: model[real.find(a)], lambda a: model[a], first)
        if second in model.get(first, ()):
            assert real.find(first) == real.find(second)

    @invariant()
    def observers(self) -> None:
        assert len(self.real) == len(self.model)
        assert self.real.set_count() == len(set(self.model.values()))

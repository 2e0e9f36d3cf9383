"""A Hypothesis machine that holds Clusters to a dict of labels and a stack of copies."""

import pytest
from clusters import Clusters
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

items = st.integers(0, 9)
weights = st.integers(-5, 20)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real = Clusters()
        self.label, self.weight, self.saved = {}, {}, []

    def member(self, data):
        return data.draw(st.sampled_from(sorted(self.label)))

    def mates(self, item):
        return [x for x in self.label if self.label[x] == self.label[item]]

    @rule(item=items, weight=weights)
    def add(self, item, weight):
        if item in self.label:
            with pytest.raises(ValueError):
                self.real.add(item, weight)
        else:
            self.real.add(item, weight)
            self.label[item], self.weight[item] = item, weight

    @precondition(lambda self: self.label)
    @rule(data=st.data(), weight=weights)
    def reweigh(self, data, weight):
        item = self.member(data)
        self.real.reweigh(item, weight)
        self.weight[item] = weight

    @precondition(lambda self: self.label)
    @rule(data=st.data())
    def union(self, data):
        a, b = self.member(data), self.member(data)
        assert self.real.union(a, b) == (self.label[a] != self.label[b])
        self.label.update(dict.fromkeys(self.mates(b), self.label[a]))

    @rule()
    def savepoint(self):
        self.real.savepoint()
        self.saved.append((dict(self.label), dict(self.weight)))

    @rule(keep=st.booleans())
    def end_savepoint(self, keep):
        call = self.real.release if keep else self.real.rollback
        if not self.saved:
            with pytest.raises(IndexError):
                call()
            return
        call()
        before = self.saved.pop()
        if not keep:
            self.label, self.weight = before

    @rule(a=items, b=items)
    def query(self, a, b):
        assert self.real.largest() == max((len(self.mates(x)) for x in self.label), default=0)
        if a in self.label and b in self.label:
            assert self.real.connected(a, b) == (self.label[a] == self.label[b])
            return
        absent = b if a in self.label else a
        calls = [("connected", a, b), ("union", a, b), ("reweigh", absent, 1)]
        for name, *args in [*calls, ("cluster_size", absent), ("cluster_weight", absent)]:
            with pytest.raises(KeyError):
                getattr(self.real, name)(*args)

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.label)
        assert self.real.cluster_count() == len(set(self.label.values()))
        for item in self.label:
            assert self.real.cluster_size(item) == len(self.mates(item))
            assert self.real.cluster_weight(item) == sum(self.weight[x] for x in self.mates(item))

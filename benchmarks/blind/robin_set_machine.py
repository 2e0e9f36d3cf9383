"""RobinSet against a set."""

import copy
import operator as op

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from robin_set import RobinSet

items = st.integers(-20, 40)
groups = st.sets(items)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model, self.old = RobinSet(), set(), []

    @rule(x=items)
    def add(self, x):
        self.real.add(x)
        self.model.add(x)

    @rule(x=items)
    def discard(self, x):
        self.real.discard(x)
        self.model.discard(x)

    @rule(x=items)
    def remove(self, x):
        assert (x in self.real) == (x in self.model)
        if x in self.model:
            self.real.remove(x)
            self.model.remove(x)
        else:
            with pytest.raises(KeyError):
                self.real.remove(x)

    @rule()
    def pop(self):
        if self.model:
            self.model.remove(self.real.pop())
        else:
            with pytest.raises(KeyError):
                self.real.pop()

    @rule()
    def clear(self):
        self.real.clear()
        self.model.clear()

    @rule(f=st.sampled_from([op.ior, op.iand, op.isub, op.ixor]), xs=groups)
    def in_place(self, f, xs):
        self.real, self.model = f(self.real, RobinSet(xs)), f(self.model, xs)

    @rule(xs=groups)
    def combine(self, xs):
        for f in (op.or_, op.and_, op.sub, op.xor):
            assert sorted(f(self.real, RobinSet(xs))) == sorted(f(self.model, xs))
        for f in (op.le, op.lt, op.ge, op.gt, op.eq):
            assert f(self.real, RobinSet(xs)) == f(self.model, xs)
        assert self.real.isdisjoint(xs) == self.model.isdisjoint(xs)

    @rule(how=st.sampled_from([RobinSet.copy, copy.copy, RobinSet]))
    def duplicate(self, how):
        self.old = [(self.real, set(self.model))]
        self.real = how(self.real)

    @invariant()
    def agrees(self):
        for real, model in [(self.real, self.model), *self.old]:
            assert len(real) == len(model)
            assert sorted(real) == sorted(model)
            assert all(x in real for x in model)

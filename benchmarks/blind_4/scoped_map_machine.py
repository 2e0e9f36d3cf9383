"""A Hypothesis state machine for ScopedMap."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from scoped_map import ScopedMap

NAMES = "abcd"
names = st.sampled_from(NAMES)
values = st.integers()


def nearest(scopes, name):
    return max((i for i, scope in enumerate(scopes) if name in scope), default=None)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.scopes = ScopedMap(), [{}]
        self.other, self.other_scopes = ScopedMap(), [{}]

    @rule()
    def enter(self):
        self.real.enter()
        self.scopes.append({})

    @rule(merge=st.booleans())
    def close(self, merge):
        call = self.real.merge if merge else self.real.leave
        if len(self.scopes) == 1:
            with pytest.raises(IndexError):
                call()
            return
        call()
        inner = self.scopes.pop()
        if merge:
            self.scopes[-1].update(inner)

    @rule(name=names, value=values)
    def define(self, name, value):
        self.real.define(name, value)
        self.scopes[-1][name] = value

    @rule(name=names, value=values)
    def define_global(self, name, value):
        self.real.define_global(name, value)
        self.scopes[0][name] = value

    @rule(name=names, value=values)
    def assign(self, name, value):
        depth = nearest(self.scopes, name)
        if depth is None:
            with pytest.raises(KeyError):
                self.real.assign(name, value)
        else:
            self.real.assign(name, value)
            self.scopes[depth][name] = value

    @rule(name=names)
    def undefine(self, name):
        if name in self.scopes[-1]:
            self.real.undefine(name)
            del self.scopes[-1][name]
        else:
            with pytest.raises(KeyError):
                self.real.undefine(name)

    @rule()
    def copy(self):
        self.other, self.other_scopes = self.real.copy(), [dict(s) for s in self.scopes]

    @rule()
    def switch(self):
        self.real, self.other = self.other, self.real
        self.scopes, self.other_scopes = self.other_scopes, self.scopes

    @invariant()
    def agrees(self):
        for real, scopes in (self.real, self.scopes), (self.other, self.other_scopes):
            flat = {name: value for scope in scopes for name, value in scope.items()}
            assert real.depth == len(scopes) - 1
            assert real.flatten() == flat
            for name in NAMES:
                assert (name in real) == (name in flat)
                if name in flat:
                    assert real.lookup(name) == flat[name]
                    assert real.depth_of(name) == nearest(scopes, name)
                else:
                    for call in real.lookup, real.depth_of:
                        with pytest.raises(KeyError):
                            call(name)

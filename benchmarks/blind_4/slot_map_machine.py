"""A Hypothesis state machine for SlotMap."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule
from slot_map import SlotMap

values = st.integers(0, 4)


class Machine(RuleBasedStateMachine):
    handles = Bundle("handles")

    def __init__(self):
        super().__init__()
        self.real, self.model, self.issued = SlotMap(), {}, set()

    @rule(target=handles, value=values)
    def insert(self, value):
        handle = self.real.insert(value)
        assert handle not in self.issued
        self.issued.add(handle)
        self.model[handle] = value
        return handle

    @rule(handle=handles, value=values)
    def replace(self, handle, value):
        if handle in self.model:
            assert self.real.replace(handle, value) == self.model[handle]
            self.model[handle] = value
        else:
            with pytest.raises(KeyError):
                self.real.replace(handle, value)

    @rule(handle=handles)
    def remove(self, handle):
        if handle in self.model:
            assert self.real.remove(handle) == self.model.pop(handle)
        else:
            with pytest.raises(KeyError):
                self.real.remove(handle)

    @rule(value=values)
    def purge(self, value):
        kept = {h: v for h, v in self.model.items() if v != value}
        assert self.real.purge(value) == len(self.model) - len(kept)
        self.model = kept

    @rule()
    def clear(self):
        self.real.clear()
        self.model.clear()

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.model)
        assert self.real.handles() == set(self.model)
        for handle in self.issued:
            assert (handle in self.real) == (handle in self.model)
            if handle in self.model:
                assert self.real.get(handle) == self.model[handle]
            else:
                with pytest.raises(KeyError):
                    self.real.get(handle)

"""pygtrie's CharTrie against a dict."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from pygtrie import CharTrie

keys = st.text("abé", max_size=4)


class Machine(RuleBasedStateMachine):
    def __init__(self) -> None:
        super().__init__()
        self.real, self.model = CharTrie(), dict[str, int | None]()

    @rule(key=keys, value=st.none() | st.integers())
    def set(self, key: str, value: int | None) -> None:
        self.real[key] = self.model[key] = value

    @rule(key=keys, name=st.sampled_from(["__getitem__", "__delitem__"]))
    def with_key(self, key: str, name: str) -> None:
        if key in self.model:
            assert getattr(self.real, name)(key) == getattr(self.model, name)(key)
        else:
            with pytest.raises(KeyError):
                getattr(self.real, name)(key)

    @rule(key=keys)
    def around(self, key: str) -> None:
        under = sorted(each for each in self.model if each.startswith(key))
        if under or not key:
            assert sorted(self.real.keys(key)) == under
        else:
            with pytest.raises(KeyError):
                self.real.keys(key)
        assert self.real.has_subtrie(key) == any(each != key for each in under)
        above = sorted(each for each in self.model if key.startswith(each))
        assert [step.key for step in self.real.prefixes(key)] == above

    @invariant()
    def agrees(self) -> None:
        assert (len(self.real), sorted(self.real.keys())) == (len(self.model), sorted(self.model))

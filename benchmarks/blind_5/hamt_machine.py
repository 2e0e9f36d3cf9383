"""A Hypothesis machine that holds every version of a Hamt to a dict."""

from dataclasses import dataclass

import pytest
from hamt import Hamt
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, rule


@dataclass(frozen=True)
class Colliding:
    number: int

    def __hash__(self):
        return self.number % 3


keys = st.integers(-5, 100) | st.integers() | st.builds(Colliding, st.integers(0, 8))
values = st.none() | st.integers(0, 5)


def checked(real, model):
    assert len(real) == len(model)
    assert len(list(real)) == len(model)
    assert dict(real.items()) == model
    return real, model


def some_key(data, model):
    return data.draw(st.sampled_from(list(model)) | keys if model else keys)


class Machine(RuleBasedStateMachine):
    maps = Bundle("maps")

    @initialize(target=maps)
    def empty(self):
        return checked(Hamt(), {})

    @rule(target=maps, pair=maps, value=values, data=st.data())
    def set(self, pair, value, data):
        real, model = pair
        key = some_key(data, model)
        return checked(real.set(key, value), {**model, key: value})

    @rule(target=maps, pair=maps, strict=st.booleans(), data=st.data())
    def remove(self, pair, strict, data):
        real, model = pair
        key = some_key(data, model)
        if strict and key not in model:
            with pytest.raises(KeyError):
                real.remove(key)
            return pair
        result = real.remove(key) if strict else real.discard(key)
        return checked(result, {k: v for k, v in model.items() if k != key})

    @rule(target=maps, pair=maps, other=maps)
    def update(self, pair, other):
        return checked(pair[0].update(other[0]), pair[1] | other[1])

    @rule(target=maps, pair=maps, other=st.dictionaries(keys, values, max_size=20))
    def update_from_dict(self, pair, other):
        return checked(pair[0].update(other), pair[1] | other)

    @rule(pair=maps, key=keys)
    def look_up(self, pair, key):
        real, model = checked(*pair)
        assert (key in real) == (key in model)
        assert real.get(key, "absent") == model.get(key, "absent")

    @rule(pair=maps, other=maps)
    def compare(self, pair, other):
        assert (pair[0] == other[0]) == (pair[1] == other[1])
        if pair[1] == other[1]:
            assert hash(pair[0]) == hash(other[0])

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from quadtree import Quadtree

keys = st.integers(0, 15)
coordinates = st.integers(-2, 9) | st.integers(-40, 40)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model = Quadtree(), {}

    @rule(key=keys, x=coordinates, y=coordinates)
    def place(self, key, x, y):
        self.real.place(key, x, y)
        self.model[key] = (x, y)

    @rule(key=keys)
    def remove(self, key):
        if key in self.model:
            self.real.remove(key)
            del self.model[key]
        else:
            with pytest.raises(KeyError):
                self.real.remove(key)
            with pytest.raises(KeyError):
                self.real.position(key)

    def check_box(self, x0, y0, x1, y1):
        inside = [k for k, (x, y) in self.model.items() if x0 <= x <= x1 and y0 <= y <= y1]
        assert sorted(self.real.within(x0, y0, x1, y1)) == sorted(inside)
        assert self.real.count_within(x0, y0, x1, y1) == len(inside)

    @rule(x=coordinates, y=coordinates, width=st.integers(-1, 40), height=st.integers(-1, 40))
    def box(self, x, y, width, height):
        self.check_box(x, y, x + width, y + height)

    @rule(x=coordinates, y=coordinates)
    def nearest(self, x, y):
        distances = {k: (px - x) ** 2 + (py - y) ** 2 for k, (px, py) in self.model.items()}
        least = min(distances.values(), default=None)
        assert self.real.nearest(x, y) == {k for k, d in distances.items() if d == least}

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.model)
        assert {key: self.real.position(key) for key in self.model} == self.model
        self.check_box(-40, -40, 40, 40)

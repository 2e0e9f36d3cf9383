"""A Hypothesis machine that holds SparseMatrix to a dense list of lists."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from sparse_matrix import SparseMatrix

extents = st.integers(1, 6)
numbers = st.integers(-3, 3)


class Machine(RuleBasedStateMachine):
    @initialize(rows=extents, columns=extents)
    def make(self, rows, columns):
        self.real = SparseMatrix(rows, columns)
        self.grid = [[0] * columns for _ in range(rows)]

    def row(self, data):
        return data.draw(st.integers(0, len(self.grid) - 1))

    @rule(data=st.data(), value=numbers)
    def put(self, data, value):
        row, column = self.row(data), data.draw(st.integers(0, len(self.grid[0]) - 1))
        self.real.put(row, column, value)
        self.grid[row][column] = value

    @rule(data=st.data(), factor=numbers)
    def scale_row(self, data, factor):
        row = self.row(data)
        self.real.scale_row(row, factor)
        self.grid[row] = [value * factor for value in self.grid[row]]

    @rule(data=st.data())
    def add_row(self, data):
        target, source = self.row(data), self.row(data)
        self.real.add_row(target, source)
        self.grid[target] = [
            a + b for a, b in zip(self.grid[target], self.grid[source], strict=False)
        ]

    @rule()
    def transpose(self):
        self.real.transpose()
        self.grid = [list(column) for column in zip(*self.grid, strict=False)]

    @rule(rows=extents, columns=extents)
    def resize(self, rows, columns):
        self.real.resize(rows, columns)
        self.grid = [(row + [0] * columns)[:columns] for row in (self.grid + [[]] * rows)[:rows]]

    @rule(data=st.data())
    def row_sum(self, data):
        row = self.row(data)
        assert self.real.row_sum(row) == sum(self.grid[row])

    @rule(row=st.integers(-2, 8), column=st.integers(-2, 8))
    def out_of_range(self, row, column):
        calls = []
        if row not in range(len(self.grid)):
            calls += [("row_sum", row), ("scale_row", row, 2)]
            calls += [("add_row", row, 0), ("add_row", 0, row)]
        if calls or column not in range(len(self.grid[0])):
            calls += [("get", row, column), ("put", row, column, 1)]
        for name, *args in calls:
            with pytest.raises(IndexError):
                getattr(self.real, name)(*args)

    @invariant()
    def agrees(self):
        cells = {(r, c): v for r, row in enumerate(self.grid) for c, v in enumerate(row)}
        assert self.real.shape() == (len(self.grid), len(self.grid[0]))
        assert {place: self.real.get(*place) for place in cells} == cells
        assert self.real.to_dict() == {place: v for place, v in cells.items() if v}
        assert self.real.nonzeros() == sum(map(bool, cells.values()))

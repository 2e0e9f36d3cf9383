"""A Hypothesis state machine for ListSelection."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from list_selection import ListSelection

rows = st.integers(-1, 10)
counts = st.integers(-1, 4)


class Row:
    selected = False


class Machine(RuleBasedStateMachine):
    @initialize(count=st.integers(0, 10))
    def make(self, count):
        self.real = ListSelection(count)
        self.rows = [Row() for _ in range(count)]
        self.anchor = None

    def accepts(self, valid, call, *args):
        if valid:
            call(*args)
        else:
            with pytest.raises(IndexError):
                call(*args)
        return valid

    def has(self, row):
        return 0 <= row < len(self.rows)

    @rule(row=rows)
    def click(self, row):
        if self.accepts(self.has(row), self.real.click, row):
            self.anchor = self.rows[row]
            for each in self.rows:
                each.selected = each is self.anchor

    @rule(row=rows)
    def toggle(self, row):
        if self.accepts(self.has(row), self.real.toggle, row):
            self.anchor = self.rows[row]
            self.anchor.selected = not self.anchor.selected

    @rule(row=rows, keep=st.booleans())
    def extend_to(self, row, keep):
        if self.accepts(self.has(row), self.real.extend_to, row, keep):
            self.anchor = self.anchor or self.rows[row]
            low, high = sorted([row, self.rows.index(self.anchor)])
            for i, each in enumerate(self.rows):
                each.selected = low <= i <= high or (keep and each.selected)

    @rule()
    def select_all(self):
        self.real.select_all()
        for each in self.rows:
            each.selected = True

    @rule()
    def invert(self):
        self.real.invert()
        for each in self.rows:
            each.selected = not each.selected

    @rule(at=rows, count=counts)
    def insert_rows(self, at, count):
        if self.accepts(0 <= at <= len(self.rows) and count >= 0, self.real.insert_rows, at, count):
            self.rows[at:at] = [Row() for _ in range(count)]

    @rule(at=rows, count=counts)
    def remove_rows(self, at, count):
        if self.accepts(0 <= at <= at + count <= len(self.rows), self.real.remove_rows, at, count):
            del self.rows[at : at + count]
            if self.anchor not in self.rows:
                self.anchor = None

    @rule(source=rows, to=rows)
    def move_row(self, source, to):
        if self.accepts(self.has(source) and self.has(to), self.real.move_row, source, to):
            self.rows.insert(to, self.rows.pop(source))

    @invariant()
    def agrees(self):
        selected = [i for i, each in enumerate(self.rows) if each.selected]
        assert self.real.row_count() == len(self.rows)
        assert self.real.selected() == selected
        assert self.real.selected_count() == len(selected)
        assert self.real.anchor() == (self.rows.index(self.anchor) if self.anchor else None)

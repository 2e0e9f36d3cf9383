"""A Hypothesis machine that holds Terminal to a list of strings."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from terminal import Terminal

extents = st.integers(1, 5)
places = st.integers(-1, 6)


class Machine(RuleBasedStateMachine):
    @initialize(width=extents, height=extents)
    def make(self, width, height):
        self.real = Terminal(width, height)
        self.width, self.blank = width, " " * width
        self.rows, self.past = [self.blank] * height, []
        self.x, self.y, self.wrap = self.saved = (0, 0, False)
        self.top, self.bottom = 0, height - 1

    def feed(self):
        self.x, self.wrap = 0, False
        if self.y != self.bottom:
            self.y = min(self.y + 1, len(self.rows) - 1)
            return
        gone = self.rows.pop(self.top)
        self.rows.insert(self.bottom, self.blank)
        if self.top == 0:
            self.past.append(gone)

    @rule(text=st.text("abc ", min_size=1, max_size=8))
    def put(self, text):
        for char in text:
            self.real.put(char)
            if self.wrap:
                self.feed()
            row = self.rows[self.y]
            self.rows[self.y] = row[: self.x] + char + row[self.x + 1 :]
            self.wrap = self.x == self.width - 1
            self.x = min(self.x + 1, self.width - 1)

    @rule()
    def newline(self):
        self.real.newline()
        self.feed()

    @rule()
    def reverse_index(self):
        self.real.reverse_index()
        self.wrap = False
        if self.y == self.top:
            del self.rows[self.bottom]
            self.rows.insert(self.top, self.blank)
        else:
            self.y = max(self.y - 1, 0)

    @rule(x=places, y=places)
    def move(self, x, y):
        self.real.move(x, y)
        self.x, self.y = min(max(x, 0), self.width - 1), min(max(y, 0), len(self.rows) - 1)
        self.wrap = False

    @rule(top=st.integers(-1, 3), bottom=st.integers(0, 5))
    def set_region(self, top, bottom):
        if 0 <= top < bottom < len(self.rows):
            self.real.set_region(top, bottom)
            self.top, self.bottom = top, bottom
            self.x, self.y, self.wrap = 0, 0, False
        else:
            with pytest.raises(ValueError):
                self.real.set_region(top, bottom)

    @rule(count=st.integers(1, 6))
    def delete_chars(self, count):
        self.real.delete_chars(count)
        row = self.rows[self.y]
        self.rows[self.y] = (row[: self.x] + row[self.x + count :]).ljust(self.width)
        self.wrap = False

    @rule()
    def save_cursor(self):
        self.real.save_cursor()
        self.saved = (self.x, self.y, self.wrap)

    @rule()
    def restore_cursor(self):
        self.real.restore_cursor()
        self.x, self.y, self.wrap = self.saved

    @rule(height=extents)
    def set_height(self, height):
        self.real.set_height(height)
        self.rows = (self.rows + [self.blank] * height)[:height]
        self.top, self.bottom, self.y = 0, height - 1, min(self.y, height - 1)
        self.saved = (self.saved[0], min(self.saved[1], height - 1), self.saved[2])

    @invariant()
    def agrees(self):
        assert [self.real.line(y) for y in range(len(self.rows))] == self.rows
        assert self.real.cursor() == (self.x, self.y)
        assert self.real.scrollback() == self.past[-10:]
        for y in (-1, len(self.rows)):
            with pytest.raises(IndexError):
                self.real.line(y)

"""A Hypothesis state machine for ConnectGame."""

import pytest
from connect_game import ConnectGame
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
)


class Machine(RuleBasedStateMachine):
    @initialize(columns=st.integers(1, 7), rows=st.integers(1, 6), need=st.integers(2, 4))
    def make(self, columns, rows, need):
        self.real = ConnectGame(columns, rows, need)
        self.columns, self.rows, self.need = columns, rows, need
        self.moves, self.undone = [], []

    def discs(self):
        return {(c, self.moves[:i].count(c)): i % 2 + 1 for i, c in enumerate(self.moves)}

    def winner(self):
        discs = self.discs()
        for (c, r), player in discs.items():
            for dc, dr in (0, 1), (1, 0), (1, 1), (1, -1):
                if all(discs.get((c + k * dc, r + k * dr)) == player for k in range(self.need)):
                    return player
        return 0

    def legal(self):
        if self.winner():
            return []
        return [c for c in range(self.columns) if self.moves.count(c) < self.rows]

    def play(self, column):
        assert self.real.drop(column) == self.moves.count(column)
        self.moves.append(column)
        self.undone = []

    @precondition(lambda self: self.legal())
    @rule(data=st.data())
    def drop_legal(self, data):
        self.play(data.draw(st.sampled_from(self.legal())))

    @rule(column=st.integers(-1, 7))
    def drop(self, column):
        if column in self.legal():
            self.play(column)
        else:
            with pytest.raises(ValueError):
                self.real.drop(column)

    @rule()
    def undo(self):
        if self.moves:
            assert self.real.undo() == self.moves[-1]
            self.undone.append(self.moves.pop())
        else:
            with pytest.raises(IndexError):
                self.real.undo()

    @rule()
    def redo(self):
        if self.undone:
            assert self.real.redo() == self.undone[-1]
            self.moves.append(self.undone.pop())
        else:
            with pytest.raises(IndexError):
                self.real.redo()

    @rule()
    def restart(self):
        self.real.restart()
        self.moves, self.undone = [], []

    @rule(column=st.integers(-1, 7), row=st.integers(-1, 6))
    def cell(self, column, row):
        if 0 <= column < self.columns and 0 <= row < self.rows:
            assert self.real.cell(column, row) == self.discs().get((column, row), 0)
        else:
            with pytest.raises(IndexError):
                self.real.cell(column, row)

    @invariant()
    def agrees(self):
        full = len(self.moves) == self.columns * self.rows
        assert self.real.turn() == len(self.moves) % 2 + 1
        assert self.real.winner() == self.winner()
        assert self.real.is_draw() == (full and not self.winner())
        assert self.real.legal_moves() == self.legal()
        for place, player in self.discs().items():
            assert self.real.cell(*place) == player

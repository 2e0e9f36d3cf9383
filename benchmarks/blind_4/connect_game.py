"""Connect Four on a board of any size, with undo and redo."""

from __future__ import annotations


class ConnectGame:
    """Players 1 and 2 drop discs in turn. Each player's discs are the bits of one integer."""

    def __init__(self, columns: int, rows: int, need: int) -> None:
        if columns < 1 or rows < 1 or need < 2:
            raise ValueError("the board is too small")
        self._columns, self._rows, self._need = columns, rows, need
        self._stride = rows + 1  # A spare bit keeps lines from wrapping between columns.
        self.restart()

    def restart(self) -> None:
        self._boards = [0, 0]
        self._heights = [0] * self._columns
        self._moves: list[int] = []
        self._undone: list[int] = []
        self._winner = 0

    def _bit(self, column: int, row: int) -> int:
        return 1 << (column * self._stride + row)

    def _has_line(self, board: int) -> bool:
        for step in (1, self._stride - 1, self._stride, self._stride + 1):
            line = board
            for _ in range(self._need - 1):
                line &= line >> step
            if line:
                return True
        return False

    def _play(self, column: int) -> int:
        if column not in self.legal_moves():
            raise ValueError(f"column {column} cannot be played")
        side, row = len(self._moves) % 2, self._heights[column]
        self._boards[side] |= self._bit(column, row)
        self._heights[column] += 1
        self._moves.append(column)
        if self._has_line(self._boards[side]):
            self._winner = side + 1
        return row

    def drop(self, column: int) -> int:
        """Play a disc, and give the row in which it lands."""
        row = self._play(column)
        self._undone.clear()
        return row

    def undo(self) -> int:
        column = self._moves.pop()
        self._heights[column] -= 1
        self._boards[len(self._moves) % 2] &= ~self._bit(column, self._heights[column])
        self._undone.append(column)
        self._winner = 0
        return column

    def redo(self) -> int:
        column = self._undone.pop()
        self._play(column)
        return column

    def turn(self) -> int:
        return len(self._moves) % 2 + 1

    def winner(self) -> int:
        """Give the player who has a line, or 0."""
        return self._winner

    def is_draw(self) -> bool:
        return not self._winner and len(self._moves) == self._columns * self._rows

    def legal_moves(self) -> list[int]:
        if self._winner:
            return []
        return [column for column, height in enumerate(self._heights) if height < self._rows]

    def cell(self, column: int, row: int) -> int:
        """Give the player whose disc is in a cell, or 0."""
        if not (0 <= column < self._columns and 0 <= row < self._rows):
            raise IndexError((column, row))
        bit = self._bit(column, row)
        return 1 if self._boards[0] & bit else 2 if self._boards[1] & bit else 0

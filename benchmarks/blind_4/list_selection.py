"""The selection of a list widget, with click, control-click and shift-click."""

from __future__ import annotations


class ListSelection:
    """Keeps a default and the rows that differ from it, so selecting all is cheap."""

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._default = False
        self._odd: set[int] = set()
        self._anchor: int | None = None
        self._sorted: list[int] | None = None

    def _check(self, row: int) -> None:
        if not 0 <= row < self._rows:
            raise IndexError(row)

    def _store(self, default: bool, odd: set[int]) -> None:
        self._default, self._odd, self._sorted = default, odd, None

    def row_count(self) -> int:
        return self._rows

    def anchor(self) -> int | None:
        return self._anchor

    def selected_count(self) -> int:
        return self._rows - len(self._odd) if self._default else len(self._odd)

    def selected(self) -> list[int]:
        if self._sorted is None:
            if self._default:
                self._sorted = [row for row in range(self._rows) if row not in self._odd]
            else:
                self._sorted = sorted(self._odd)
        return list(self._sorted)

    def click(self, row: int) -> None:
        self._check(row)
        self._store(False, {row})
        self._anchor = row

    def toggle(self, row: int) -> None:
        self._check(row)
        self._store(self._default, self._odd ^ {row})
        self._anchor = row

    def extend_to(self, row: int, keep: bool = False) -> None:
        """Select from the anchor to a row. With `keep`, add to what is selected."""
        self._check(row)
        if self._anchor is None:
            self._anchor = row
        span = set(range(min(self._anchor, row), max(self._anchor, row) + 1))
        if not keep:
            self._store(False, span)
        elif self._default:
            self._store(True, self._odd - span)
        else:
            self._store(False, self._odd | span)

    def select_all(self) -> None:
        self._store(True, set())

    def invert(self) -> None:
        self._store(not self._default, self._odd)

    def insert_rows(self, at: int, count: int) -> None:
        """Make room for new rows, which are not selected."""
        if not 0 <= at <= self._rows or count < 0:
            raise IndexError((at, count))
        odd = {row + count if row >= at else row for row in self._odd}
        if self._default:
            odd.update(range(at, at + count))
        self._rows += count
        self._store(self._default, odd)
        if self._anchor is not None and self._anchor >= at:
            self._anchor += count

    def remove_rows(self, at: int, count: int) -> None:
        end = at + count
        if not 0 <= at <= end <= self._rows:
            raise IndexError((at, count))
        kept = {row if row < at else row - count for row in self._odd if not at <= row < end}
        self._rows -= count
        self._store(self._default, kept)
        if self._anchor is not None and self._anchor >= at:
            self._anchor = self._anchor - count if self._anchor >= end else None

    def move_row(self, source: int, target: int) -> None:
        """Follow a row that was dragged, so that it now has the index `target`."""
        self._check(source)
        self._check(target)

        def moved(row: int) -> int:
            if row == source:
                return target
            row -= row > source
            return row + (row >= target)

        self._store(self._default, {moved(row) for row in self._odd})
        if self._anchor is not None:
            self._anchor = moved(self._anchor)

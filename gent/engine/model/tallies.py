"""What is known of a whole column of cells: its values in order, and whether any repeats.

To work that out takes a pass over the column. But the next state that is asked about is mostly
a few cells away from a recent one, so a tally is carried over, with those cells put right.
"""

from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING, Any

from .cells import VISITED_IN_A_STEP, Cells

if TYPE_CHECKING:
    from .spines import Spine

MOST_TALLIES, MOST_EDITS = 4, 8
QUICKER_AFRESH = 64  # Cells.


class Tally:
    __slots__ = ("column", "distinct", "ordered", "spine", "text")

    def __init__(self, spine: "Spine", column: int, text: str) -> None:
        self.spine, self.column, self.text = spine, column, text
        self.ordered: str | None = None
        self.distinct = False  # Or not yet known.

    def codes(self) -> str:
        return self.text[self.column :: self.spine.width]

    def ascending(self) -> str:
        """The column's codes, in the order of their values."""
        if self.ordered is None:
            self.ordered = "".join(sorted(self.codes(), key=self.spine.values.__getitem__))
            self.spine.model.steps += len(self.ordered) // VISITED_IN_A_STEP
        return self.ordered

    def is_ascending(self) -> bool:
        return self.codes() == self.ascending()

    def is_descending(self) -> bool:
        return self.codes() == self.ascending()[::-1]

    def is_distinct(self) -> bool:
        if not self.distinct:
            codes = self.codes()
            self.distinct = len(set(codes)) == len(codes)
            self.spine.model.steps += len(codes) // (2 * VISITED_IN_A_STEP)
        return self.distinct

    def span(self, symbol: str, value: Any) -> tuple[int, int]:
        """Which part of `ascending()` is `<`, `<=`, `>` or `>=` the value."""
        ordered, bisect = self.ascending(), bisect_left if symbol in ("<", ">=") else bisect_right
        middle = bisect(ordered, value, key=self.spine.values.__getitem__)
        return (0, middle) if "<" in symbol else (middle, len(ordered))

    def move_to(self, text: str) -> bool:
        """Become the tally of other cells, if few differ."""
        spine = self.spine
        if (edits := few_edits(self.text, text, spine.width)) is None:
            return False
        removed, added = edits
        spine.model.steps += 3 * (len(removed) + len(added))
        ordered, distinct = self.ordered, self.distinct
        for code in removed[self.column :: spine.width]:
            ordered = ordered and ordered.replace(code, "", 1)
        for code in added[self.column :: spine.width]:
            distinct = distinct and text.find(code) == text.rfind(code)
            if ordered is not None:
                at = bisect_left(ordered, spine.values[code], key=spine.values.__getitem__)
                ordered = ordered[:at] + code + ordered[at:]
        self.text, self.ordered, self.distinct = text, ordered, distinct
        return True


class Tallies:
    """The recent tallies of one column, the latest first."""

    def __init__(self, spine: "Spine", column: int) -> None:
        self.spine, self.column = spine, column
        self.recent: list[Tally] = []

    def of(self, cells: Cells) -> Tally:
        text = cells.text()
        if cells.length <= QUICKER_AFRESH:
            return Tally(self.spine, self.column, text)
        for tally in self.recent:
            if tally.text == text or tally.move_to(text):
                self.recent.remove(tally)
                break
        else:
            tally = Tally(self.spine, self.column, text)
        self.recent = [tally, *self.recent[: MOST_TALLIES - 1]]
        return tally


def few_edits(old: str, new: str, width: int) -> tuple[str, str] | None:
    """Cells to take from the old text, and cells to add, to get the new one's in some order."""
    most, ahead = MOST_EDITS * width, 4 * width
    removed = added = ""
    while abs(len(old) - len(new)) + len(removed) + len(added) <= most:
        same = common_start(old, new) // width * width
        old, new = old[same:], new[same:]
        if len(old) + len(new) <= most or not old or not new:
            return removed + old, added + new
        # Any guess at what happened here gives a right answer, and a good one a short answer.
        was_removed = old.startswith(new[:ahead], width)
        was_added = new.startswith(old[:ahead], width)
        if was_removed and was_added:
            was_removed, was_added = len(old) >= len(new), len(old) < len(new)
        if not was_added:
            removed, old = removed + old[:width], old[width:]
        if not was_removed:
            added, new = added + new[:width], new[width:]
    return None


def common_start(one: str, other: str) -> int:
    """How many characters the texts have in common at their start."""
    low, high = 0, min(len(one), len(other))
    if one.startswith(other[:high]):
        return high
    while high - low > 1:  # They agree up to `low`, and not up to `high`.
        middle = (low + high) // 2
        if one.startswith(other[low:middle], low):
            low = middle
        else:
            high = middle
    return low

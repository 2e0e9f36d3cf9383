"""The cells of a long state, and what the shortcuts of its operations ask of them.

Cells are numbered from 0 at the bottom, so a cell's index is also the height of the state below
it. A column is one field of every cell. Each `last` method gives the highest index from `low` to
`high` at which something holds, or -1.
"""

from collections.abc import Callable
from sys import maxsize
from typing import TYPE_CHECKING, Any

from .terms import Open, Term

if TYPE_CHECKING:
    from .spines import Spine

BLOCK = 512
# How much of each kind of work takes about as long as applying a rule, or as much memory.
SEARCHED_IN_A_STEP, COPIED_IN_A_STEP, VISITED_IN_A_STEP, KEPT_FOR_A_RESULT = 4096, 1024, 8, 64


class Cells:
    __slots__ = ("base", "blocks", "length", "spine", "top")

    def __init__(self, spine: "Spine", base: Term, blocks: tuple[str, ...], length: int) -> None:
        self.spine, self.base, self.length, self.top = spine, base, length, length - 1
        self.blocks = blocks  # All are full but the last, which is not empty.

    def text(self) -> str:
        text = "".join(self.blocks)
        self.spine.model.steps += 1 + len(text) // SEARCHED_IN_A_STEP
        return text

    def fields(self, index: int) -> list[Any]:
        spine, blocks = self.spine, self.blocks
        found = []
        for place in range(index * spine.width, (index + 1) * spine.width):
            found.append(spine.values[blocks[place // BLOCK][place % BLOCK]])
        return found

    def holds(self, sort: str, value: Any) -> bool:
        for column, name in enumerate(self.spine.sorts):
            if name == sort and self.last_equal(column, value) >= 0:
                return True
        return False

    def last(self, low: int = 0, high: int = maxsize) -> int:
        high = min(high, self.top)
        return high if low <= high and high >= 0 else -1

    def last_equal(self, column: int, value: Any, low: int = 0, high: int = maxsize) -> int:
        text, code, width = self.text(), self.spine.codes[column].get(value), self.spine.width
        if code is None or high < 0:
            return -1
        return text.rfind(code, low * width if low > 0 else 0, (high + 1) * width) // width

    def last_where(self, test: Callable[..., bool], low: int = 0, high: int = maxsize) -> int:
        for index in range(self.last(low, high), max(low, 0) - 1, -1):
            self.spine.model.steps += index % 2
            if test(*self.fields(index)):
                return index
        return -1

    def last_compared(
        self, column: int, symbol: str, value: Any, low: int = 0, high: int = maxsize
    ) -> int:
        """Where the field is `<`, `<=`, `>` or `>=` the value."""
        tally = self.spine.tallies[column].of(self)
        start, end = tally.span(symbol, value)
        if tally.is_ascending():
            return self.last(max(low, start), min(high, end - 1))
        if tally.is_descending():
            return self.last(max(low, self.length - end), min(high, self.top - start))
        fitting, codes = set(tally.ascending()[start:end]), tally.codes()
        self.spine.model.steps += self.length // VISITED_IN_A_STEP
        indexes = range(self.last(low, high), max(low, 0) - 1, -1)
        return next((index for index in indexes if codes[index] in fitting), -1)

    def last_record(self, column: int, symbol: str, low: int) -> int:
        """Where the field is `<`, `<=`, `>` or `>=` all those below it."""
        tally = self.spine.tallies[column].of(self)
        best = tally.ascending()[0 if "<" in symbol else -1]
        place = tally.text.rfind(best) if "=" in symbol else tally.text.find(best)
        return self.last(low, place // self.spine.width)

    def height_with(self, column: int, value: Any, count: int) -> int:
        """The least height with so many cells that have the value, or one that is too high."""
        text, code, place = self.text(), self.spine.codes[column].get(value), -1
        for number in range(count):
            self.spine.model.steps += number % VISITED_IN_A_STEP == 1
            if code is None or (place := text.find(code, place + 1)) < 0:
                return self.length + 1
        return place // self.spine.width + 1

    def count_equal(self, column: int, value: Any, stop: int) -> int:
        """How many cells above `stop` have the value."""
        text, code = self.text(), self.spine.codes[column].get(value)
        if code is None:
            return 0
        # Counting is much slower than searching, so count only between the first and the last.
        first = text.find(code, (stop + 1) * self.spine.width)
        return text.count(code, first, text.rfind(code) + 1) if first >= 0 else 0

    def count_compared(self, column: int, symbol: str, value: Any) -> int:
        start, end = self.spine.tallies[column].of(self).span(symbol, value)
        return end - start

    def total(self, amount: Callable[..., int], stop: int) -> int:
        """The sum over the cells above `stop`."""
        spine, text = self.spine, self.text()
        spine.model.steps += (self.top - stop) // VISITED_IN_A_STEP
        start, value_of = (stop + 1) * spine.width, spine.values.__getitem__
        columns = [map(value_of, text[start + at :: spine.width]) for at in range(spine.width)]
        return sum(map(amount, *columns))

    def is_distinct(self, column: int) -> bool:
        return self.spine.tallies[column].of(self).is_distinct()

    def is_sorted(self, column: int, symbol: str) -> bool:
        """Whether each field is `<`, `<=`, `>` or `>=` the one below it."""
        tally = self.spine.tallies[column].of(self)
        in_order = tally.is_ascending() if ">" in symbol else tally.is_descending()
        return in_order and ("=" in symbol or tally.is_distinct())

    def below(self, index: int) -> Term:
        """The state that the cell wraps."""
        whole, rest = divmod(index * self.spine.width, BLOCK)
        blocks = self.blocks[:whole]
        if rest:
            blocks += (self.blocks[whole][:rest],)
        return self.spine.state(Cells(self.spine, self.base, blocks, index))

    def extended(self, text: str) -> "Cells":
        length, blocks = self.length + len(text) // self.spine.width, self.blocks
        if blocks:
            blocks, text = blocks[:-1], blocks[-1] + text
        if len(text) > BLOCK:
            blocks += tuple([text[at : at + BLOCK] for at in range(0, len(text), BLOCK)])
        elif text:
            blocks += (text,)
        return Cells(self.spine, self.base, blocks, length)

    def rebuild(self, stop: int, inner: Term, without: tuple[int, Any] | None = None) -> Term:
        """The cells above `stop`, put on another state, but for any with a value in a column."""
        spine = self.spine
        if stop == self.top:
            return inner
        text = self.text()[(stop + 1) * spine.width :]
        if without:
            column, value = without
            code = spine.codes[column].get(value)
            first, *others = text.split(code) if code else [text]
            # Each piece starts with the end of a cell that goes, and ends with the next's start.
            pieces = [first, *(each[spine.width - 1 - column :] for each in others)]
            text = "".join([each[: len(each) - column] for each in pieces[:-1]]) + pieces[-1]
        spine.model.steps += 2 + len(text) // COPIED_IN_A_STEP
        spine.model.forget_at -= len(text) // KEPT_FOR_A_RESULT
        cells = spine.cells_of(inner)
        if cells is None or not spine.in_domain(cells := cells.extended(text)):
            raise Open  # The rules must say what becomes of this call.
        return spine.state(cells)

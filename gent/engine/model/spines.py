"""Long states, held as strings.

A spine is a constructor that wraps one state of its own sort, as `push(S, E)` does. Its other
arguments are fields, and those of one call are a cell. A state of more than a few cells on a
creator, its base, is held as a string with one character, a code, for each field. Python cuts,
joins, searches and hashes a string at the speed of memory. It is kept in blocks, which states
with the same beginning share.
"""

from collections.abc import Callable, Iterator
from sys import maxunicode
from typing import TYPE_CHECKING, Any

from .cells import Cells
from .tallies import Tallies
from .terms import Open, Term, drop_unused

if TYPE_CHECKING:
    from .evaluation import Model, Signature


class LongTerm(Term):
    """Reads as any other term does, but makes the state inside it only when that is asked for."""

    cells: Cells
    call: tuple[Any, ...] | None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.call or self.unfold())

    def __getitem__(self, at: Any) -> Any:
        if at == 0:
            return self.cells.spine.name
        return (self.call or self.unfold())[at]

    def __repr__(self) -> str:
        return f"<{self.cells.length} calls of {self[0]} on {self.cells.base!r}>"

    def unfold(self) -> tuple[Any, ...]:
        cells = self.cells
        self.call = cells.spine.call(cells.below(cells.top), cells.fields(cells.top))
        return self.call


class Spine:
    """Makes each long state of one constructor once, and gives the fields' values their codes."""

    short = 8  # A state of up to so many cells is a plain term.

    def __init__(
        self, model: "Model", signature: "Signature", in_domain: Callable[[Cells], bool]
    ) -> None:
        self.model, self.name, self.in_domain = model, signature.name, in_domain
        (self.at,) = signature.inner
        self.sorts = [sort for at, sort in signature.places if at != self.at]
        self.width = len(self.sorts)
        # No two fields share a code, so a search for one needs no regard to where cells start.
        self.codes: list[dict[Any, str]] = [{} for _ in self.sorts]
        self.values: dict[str, Any] = {}
        self.spare: list[str] = []
        self.codes_in_use = 0
        self.states: dict[tuple[Term, tuple[str, ...]], LongTerm] = {}
        self.tallies = [Tallies(self, column) for column in range(self.width)]

    def lengthen(self, call: tuple[Any, ...]) -> Term | None:
        """The long state that a call of the constructor makes, or None if it is a plain term."""
        inner = call[self.at]
        cells = inner.cells if type(inner) is LongTerm else self.cells_of(inner, self.short)
        if cells is None:
            return None
        state = self.long_state(cells.extended(self.encode(call)))
        state.call = call
        return state

    def cells_of(self, state: Term, at_least: int = 0) -> Cells | None:
        """None where the state has too few, or has a call that no rule reduced at its bottom."""
        if type(state) is LongTerm:
            return state.cells
        calls: list[Term] = []
        while state[0] == self.name and len(calls) < self.short:
            calls.append(state)
            state = state[self.at]
        if len(calls) < at_least or state[0] == self.name:
            return None
        if not self.model.signatures[state[0]].constructor:
            return None
        return Cells(self, state, (), 0).extended("".join(map(self.encode, reversed(calls))))

    def state(self, cells: Cells) -> Term:
        if cells.length > self.short:
            return self.long_state(cells)
        state = cells.base
        for index in range(cells.length):
            state = self.model.term(*self.call(state, cells.fields(index)))
        return state

    def long_state(self, cells: Cells) -> LongTerm:
        key = (cells.base, cells.blocks)
        state = self.states.get(key)
        if state is None:
            state = LongTerm((None,) * (self.width + 2))  # Only its length is read.
            state.cells, state.call = cells, None
            self.states[key] = state
        return state

    def call(self, inner: Term, fields: list[Any]) -> tuple[Any, ...]:
        fields.insert(self.at - 1, inner)
        return (self.name, *fields)

    def encode(self, call: tuple[Any, ...]) -> str:
        """The cell of a call of the constructor."""
        cell = ""
        for codes, value in zip(self.codes, call[1 : self.at] + call[self.at + 1 :], strict=True):
            code = codes.get(value)
            if code is None:
                if len(self.values) > maxunicode:
                    raise Open
                code = codes[value] = self.spare.pop() if self.spare else chr(len(self.values))
                self.values[code] = value
            cell += code
        return cell

    def forget(self) -> None:
        """Free the states that nobody holds, and the codes that only those had."""
        for tallies in self.tallies:
            tallies.recent.clear()
        for key in self.states:
            self.states[key].call = None
        drop_unused(self.states)
        if len(self.values) > 2 * self.codes_in_use:
            used = set("".join({block for _, blocks in self.states for block in blocks}))
            for codes in self.codes:
                for value in [value for value, code in codes.items() if code not in used]:
                    self.spare.append(codes.pop(value))
                    del self.values[self.spare[-1]]
            self.spare.sort(reverse=True)  # Low codes make narrow strings.
            self.codes_in_use = len(used)

"""Minimal automata over one alphabet, of bounded size.

Every construction is one search that can be stopped when it explodes, which a library's cannot.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from gent.temporal.alphabet import Letter

MOST_STATES = 300
_MOST_EXPLORED = 5000  # Before minimising.

START = 0

State = TypeVar("State", bound=Hashable)


class TooLarge(Exception):
    pass


class Automaton(NamedTuple):
    """Deterministic, complete and minimal. A symbol is a letter's position in the alphabet."""

    moves: Sequence[Sequence[int]]  # By state, then by symbol.
    final: frozenset[int]

    def complement(self) -> "Automaton":
        return Automaton(self.moves, frozenset(range(len(self.moves))) - self.final)

    def live_states(self) -> set[int]:
        """The states from which some trace is accepted: in a minimal automaton, all but a trap."""
        rows = enumerate(self.moves)
        return {state for state, row in rows if state in self.final or set(row) != {state}}

    def advance(self, states: Iterable[int], symbol: int) -> frozenset[int]:
        return frozenset(self.moves[state][symbol] for state in states)


class Automata:
    def __init__(self, letters: Sequence[Letter]) -> None:
        self.letters = letters

    def explore(
        self, start: State, follow: Callable[[State, int], State], accepts: Callable[[State], bool]
    ) -> Automaton:
        numbers, states, moves = {start: START}, [start], []
        for state in states:
            if len(states) > _MOST_EXPLORED:
                raise TooLarge
            targets = [follow(state, symbol) for symbol in range(len(self.letters))]
            for target in targets:
                if target not in numbers:
                    numbers[target] = len(states)
                    states.append(target)
            moves.append([numbers[target] for target in targets])
        return _minimal(moves, {numbers[state] for state in states if accepts(state)})

    def one(self, wanted: Callable[[Letter], bool]) -> Automaton:
        """The traces of one event, whose letter is as wanted."""

        def follow(state: str, symbol: int) -> str:
            return "done" if state == "start" and wanted(self.letters[symbol]) else "dead"

        return self.explore("start", follow, lambda state: state == "done")

    def everything(self) -> Automaton:
        return Automaton([[START] * len(self.letters)], frozenset([START]))

    def union(self, first: Automaton, second: Automaton) -> Automaton:
        return self.intersection(first.complement(), second.complement()).complement()

    def intersection(self, first: Automaton, second: Automaton) -> Automaton:
        return self.explore(
            (START, START),
            lambda pair, symbol: (first.moves[pair[0]][symbol], second.moves[pair[1]][symbol]),
            lambda pair: pair[0] in first.final and pair[1] in second.final,
        )

    def concatenation(self, first: Automaton, second: Automaton) -> Automaton:
        """Starts a copy of `second` wherever `first` accepts."""

        def entered(state: int, copies: frozenset[int]) -> tuple[int, frozenset[int]]:
            return state, (copies | {START} if state in first.final else copies)

        def follow(pair: tuple[int, frozenset[int]], symbol: int) -> tuple[int, frozenset[int]]:
            state, copies = pair
            return entered(first.moves[state][symbol], second.advance(copies, symbol) & live)

        live = second.live_states()
        return self.explore(
            entered(START, frozenset()), follow, lambda pair: bool(pair[1] & second.final)
        )

    def repetition(self, part: Automaton) -> Automaton:
        """Once or more: starts another copy wherever one accepts."""

        def follow(copies: frozenset[int], symbol: int) -> frozenset[int]:
            moved = part.advance(copies, symbol) & live
            return moved | {START} if moved & part.final else moved

        live = part.live_states()
        return self.explore(frozenset([START]), follow, lambda copies: bool(copies & part.final))

    def option(self, part: Automaton) -> Automaton:
        no_event = self.explore(True, lambda *_: False, lambda is_empty: is_empty)
        return self.union(part, no_event)


def _minimal(moves: list[list[int]], final: set[int]) -> Automaton:
    """Moore's algorithm: split groups of states until each group's members move alike."""
    groups = [int(state in final) for state in range(len(moves))]
    columns = list(zip(*moves, strict=True))
    while True:
        targets = (map(groups.__getitem__, column) for column in columns)
        numbers: dict[tuple[int, ...], int] = {}
        split = [
            numbers.setdefault(row, len(numbers)) for row in zip(groups, *targets, strict=True)
        ]
        if len(numbers) > MOST_STATES:
            raise TooLarge
        if split == groups:
            rows = [row[1:] for row in numbers]
            return Automaton(rows, frozenset(groups[state] for state in final))
        groups = split

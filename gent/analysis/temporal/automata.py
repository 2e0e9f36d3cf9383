"""Minimal automata over one alphabet, of bounded size. automata-lib does the algebra."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from automata.fa.dfa import DFA as Automaton
from automata.fa.nfa import NFA

from gent.analysis.temporal.alphabet import Letter

__all__ = ["MOST_STATES", "Automata", "Automaton", "TooLarge", "live_states"]

MOST_STATES = 300
_MOST_EXPLORED = 5000  # Before minimising.

State = TypeVar("State", bound=Hashable)


class TooLarge(Exception):
    pass


class Automata:
    """Makes automata whose symbols stand for the letters, in order."""

    def __init__(self, letters: Sequence[Letter]) -> None:
        self.letters = {str(at): letter for at, letter in enumerate(letters)}

    def explore(
        self, start: State, follow: Callable[[State, str], State], accepts: Callable[[State], bool]
    ) -> Automaton:
        numbers, states = {start: 0}, [start]
        transitions: dict[int, dict[str, int]] = {}
        for number, state in enumerate(states):
            if len(states) > _MOST_EXPLORED:
                raise TooLarge
            transitions[number] = {}
            for symbol in self.letters:
                if (target := follow(state, symbol)) not in numbers:
                    numbers[target] = len(states)
                    states.append(target)
                transitions[number][symbol] = numbers[target]
        automaton = Automaton(
            states=set(transitions),
            input_symbols=set(self.letters),
            transitions=transitions,
            initial_state=0,
            final_states={numbers[state] for state in states if accepts(state)},
        )
        return _bounded(automaton.minify())

    def one(self, wanted: Callable[[Letter], bool]) -> Automaton:
        """The traces of one event, whose letter is as wanted."""
        return self.explore(
            "start",
            lambda state, symbol: (
                "done" if state == "start" and wanted(self.letters[symbol]) else "dead"
            ),
            lambda state: state == "done",
        )

    def everything(self) -> Automaton:
        return Automaton.universal_language(set(self.letters))

    def union(self, first: Automaton, second: Automaton) -> Automaton:
        return _bounded(first.union(second))

    def intersection(self, first: Automaton, second: Automaton) -> Automaton:
        return _bounded(first.intersection(second))

    def concatenation(self, first: Automaton, second: Automaton) -> Automaton:
        return self._determinised(NFA.from_dfa(first).concatenate(NFA.from_dfa(second)))

    def star(self, automaton: Automaton) -> Automaton:
        return self._determinised(NFA.from_dfa(automaton).kleene_star())

    def option(self, automaton: Automaton) -> Automaton:
        return self._determinised(NFA.from_dfa(automaton).option())

    def _determinised(self, nfa: NFA) -> Automaton:
        """The library's own subset construction cannot be stopped when it explodes."""

        def closure(states: Iterable[Any]) -> frozenset[Any]:
            found = set(states)
            while more := {t for s in found for t in nfa.transitions[s].get("", ())} - found:
                found |= more
            return frozenset(found)

        return self.explore(
            closure([nfa.initial_state]),
            lambda states, symbol: closure(
                target for state in states for target in nfa.transitions[state].get(symbol, ())
            ),
            lambda states: not states.isdisjoint(nfa.final_states),
        )


def live_states(automaton: Automaton) -> set[Any]:
    """The states from which some trace is accepted: in a minimal automaton, all but a trap."""
    return {
        state
        for state, row in automaton.transitions.items()
        if state in automaton.final_states or any(target != state for target in row.values())
    }


def _bounded(automaton: Automaton) -> Automaton:
    if len(automaton.states) > MOST_STATES:
        raise TooLarge
    return automaton.to_complete() if automaton.allow_partial else automaton

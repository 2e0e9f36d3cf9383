"""Linear temporal logic on finite traces."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from gent.analysis.temporal.alphabet import Letter
from gent.analysis.temporal.automata import Automata, Automaton, TooLarge, live_states
from gent.language.syntax.temporal import Node

_MOST_OPTIONS = 200

_Runs = frozenset[Any]  # The states of copies of one automaton, all of which must accept.
_Waiting = tuple[_Runs | None, frozenset[tuple[_Runs, Any]]]


def atom(automata: Automata, holds: Callable[[Letter], bool]) -> Automaton:
    return automata.concatenation(automata.one(holds), automata.everything())


def combine(automata: Automata, operator: str, parts: Sequence[Automaton]) -> Automaton:
    match operator, parts:
        case "true", _:
            return automata.everything()
        case "false", _:
            return automata.everything().complement()
        case "not", [part]:
            return part.complement()
        case "and", _:
            return reduce(automata.intersection, parts)
        case "or", _:
            return reduce(automata.union, parts)
        case "implies", [condition, conclusion]:
            return automata.union(condition.complement(), conclusion)
        case "next", [part]:
            rest = automata.intersection(part, atom(automata, lambda _: True))
            return automata.concatenation(automata.one(lambda _: True), rest)
        case "always", [part]:
            return _until(automata, part, automata.everything().complement(), weak=True)
        case "eventually", [part]:
            return _until(automata, automata.everything(), part, weak=False)
        case "until" | "unless", [meanwhile, release]:
            return _until(automata, meanwhile, release, weak=operator == "unless")
    raise ValueError(operator)


def demands(formula: Node) -> Iterable[tuple[Node, Node]]:
    if formula.operator == "and":
        return [each for operand in formula.operands for each in demands(operand)]
    if formula.operator in ("always", "implies", "next"):
        *others, last = formula.operands
        return [(replace(formula, operands=(*others, each)), part) for each, part in demands(last)]
    return [(formula, formula)]


def sees_all(formula: Node) -> bool:
    return True


def _until(automata: Automata, meanwhile: Automaton, release: Automaton, weak: bool) -> Automaton:
    """Starts a copy of each operand's automaton at every event.

    A state has the copies of `meanwhile` so far (None once one has failed), and an option for each
    event at which the release may have come: the copies before it, and the copy of `release`.
    """
    holding, releasing = live_states(meanwhile), live_states(release)
    settled = set(meanwhile.states) - live_states(
        meanwhile.complement(retain_names=True, minify=False)
    )

    def advance(runs: _Runs | None, symbol: str) -> _Runs | None:
        moved = frozenset(meanwhile.transitions[state][symbol] for state in runs or ())
        return moved - settled if runs is not None and moved <= holding else None

    def follow(state: _Waiting, symbol: str) -> _Waiting:
        waiting, options = state
        if waiting is not None:
            options |= {(waiting, release.initial_state)}
            waiting |= {meanwhile.initial_state}
        moved = {
            (runs, end)
            for before, start in options
            if (end := release.transitions[start][symbol]) in releasing
            and (runs := advance(before, symbol)) is not None
        }
        if len(moved) > _MOST_OPTIONS:
            raise TooLarge
        easiest = (a for a in moved if not any(b[1] == a[1] and b[0] < a[0] for b in moved))
        return advance(waiting, symbol), frozenset(easiest)

    def accepts(state: _Waiting) -> bool:
        waiting, options = state
        if weak and waiting is not None and waiting <= meanwhile.final_states:
            return True
        return any(
            runs <= meanwhile.final_states and end in release.final_states for runs, end in options
        )

    start: _Waiting = (frozenset(), frozenset())
    return automata.explore(start, follow, accepts)

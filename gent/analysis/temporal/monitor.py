"""A formula's monitor, composed operator by operator."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gent.analysis.temporal.alphabet import Alphabet, Letter
from gent.analysis.temporal.atoms import Atom
from gent.analysis.temporal.automata import Automata, Automaton, live_states
from gent.analysis.temporal.logic import Logic
from gent.language.syntax.temporal import Node

BROKEN = -1  # The state from which no continuation satisfies the formula.


@dataclass(frozen=True)
class Monitor:
    """State 0 is the start. There are no states at all if no trace satisfies the formula."""

    moves: tuple[dict[Letter, int], ...]
    satisfied: frozenset[int]
    blame: dict[tuple[int, Letter], str]  # For each move to BROKEN, the part that it breaks.

    def name(self, state: int) -> str:
        if state == BROKEN:
            return "fail"
        return f"s{state}" if state in self.satisfied else f"s{state} (owing)"


def build_monitor(
    logic: Logic, formula: Node, atoms: Mapping[Node, Atom], alphabet: Alphabet
) -> Monitor:
    builder = _Builder(logic, formula, atoms, alphabet)
    whole = builder.automaton(formula)
    live = live_states(whole)
    # Numbered in order of discovery, since the library's numbers vary from run to run.
    states = [whole.initial_state] if whole.initial_state in live else []
    numbers, moves = dict.fromkeys(states, 0), []
    for state in states:
        targets = {letter: builder.step(whole, state, letter) for letter in alphabet.letters}
        for target in targets.values():
            if target in live and target not in numbers:
                numbers[target] = len(states)
                states.append(target)
        moves.append({letter: numbers.get(target, BROKEN) for letter, target in targets.items()})
    culprits: dict[tuple[int, Letter], dict[str, None]] = {}
    for demand, part in logic.demands(formula) if moves else ():
        for move in builder.breaking(builder.automaton(demand), moves):
            culprits.setdefault(move, {})[_unbracketed(part)] = None
    blame = {
        (state, letter): " or ".join(
            f"`{text}`" for text in culprits.get((state, letter), [_unbracketed(formula)])
        )
        for state, row in enumerate(moves)
        for letter, target in row.items()
        if target == BROKEN
    }
    satisfied = frozenset(numbers[state] for state in states if state in whole.final_states)
    return Monitor(tuple(moves), satisfied, blame)


class _Builder:
    def __init__(
        self, logic: Logic, formula: Node, atoms: Mapping[Node, Atom], alphabet: Alphabet
    ) -> None:
        self.logic, self.atoms = logic, atoms
        sees_all = logic.sees_all(formula) or not alphabet.events
        seen = [each for each in alphabet.letters if sees_all or set(each) & set(alphabet.events)]
        self.automata = Automata(seen)
        self.symbols = {letter: symbol for symbol, letter in self.automata.letters.items()}
        self._built: dict[Node, Automaton] = {}

    def automaton(self, node: Node) -> Automaton:
        if node in self._built:
            return self._built[node]
        if atom := self.atoms.get(node):
            built = self.logic.atom(self.automata, lambda letter: atom in letter)
        else:
            parts = [self.automaton(each) for each in node.operands]
            operator = node.name.text if node.name else node.operator
            built = self.logic.combine(self.automata, operator, parts)
        self._built[node] = built
        return built

    def step(self, automaton: Automaton, state: Any, letter: Letter) -> Any:
        symbol = self.symbols.get(letter)
        return state if symbol is None else automaton.transitions[state][symbol]

    def breaking(self, part: Automaton, moves: list[dict[Letter, int]]) -> set[tuple[int, Letter]]:
        """The monitor's moves that can break this part of its formula."""
        live, found = live_states(part), set()
        pairs = [(0, part.initial_state)]
        seen = set(pairs)
        for state, inner in pairs:
            for letter, target in moves[state].items():
                pair = target, self.step(part, inner, letter)
                if pair[1] not in live:
                    found.add((state, letter))
                elif target != BROKEN and pair not in seen:
                    seen.add(pair)
                    pairs.append(pair)
        return found


def _unbracketed(node: Node) -> str:
    text, depth = node.text, 0
    for character in text[:-1]:
        depth += {"(": 1, ")": -1}.get(character, 0)
        if not depth:
            return text
    return text[1:-1].strip() or text

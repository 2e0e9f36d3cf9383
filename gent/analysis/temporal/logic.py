"""What a logic must provide. The grammar names the logic of each formula."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from gent.analysis.temporal.alphabet import Letter
from gent.analysis.temporal.automata import Automata, Automaton
from gent.language.syntax.temporal import Node


class Logic(Protocol):
    def atom(self, automata: Automata, holds: Callable[[Letter], bool]) -> Automaton:
        """The traces that satisfy an atom."""

    def combine(self, automata: Automata, operator: str, parts: Sequence[Automaton]) -> Automaton:
        """The traces that satisfy an operator, from those that satisfy its operands."""

    def demands(self, formula: Node) -> Iterable[tuple[Node, Node]]:
        """Formulas whose conjunction this one is, each with the part to blame if it breaks."""

    def sees_all(self, formula: Node) -> bool:
        """Whether events that match none of the formula's atoms count."""

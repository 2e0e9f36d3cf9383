"""Extended regular expressions."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from gent.analysis.temporal.alphabet import Letter
from gent.analysis.temporal.automata import Automata, Automaton
from gent.language.syntax.temporal import Node


def atom(automata: Automata, holds: Callable[[Letter], bool]) -> Automaton:
    return automata.one(holds)


def combine(automata: Automata, operator: str, parts: Sequence[Automaton]) -> Automaton:
    match operator, parts:
        case "any", _:
            return automata.one(lambda _: True)
        case "|", _:
            return reduce(automata.union, parts)
        case "&", _:
            return reduce(automata.intersection, parts)
        case "then", _:
            return reduce(automata.concatenation, parts)
        case "~", [part]:
            return part.complement()
        case "*", [part]:
            return automata.star(part)
        case "+", [part]:
            return automata.concatenation(part, automata.star(part))
        case "?", [part]:
            return automata.option(part)
    raise ValueError(operator)


def demands(formula: Node) -> Iterable[tuple[Node, Node]]:
    return [(each, each) for each in (formula.operands if formula.operator == "&" else [formula])]


def sees_all(formula: Node) -> bool:
    return any(node.operator in ("any", "~") for node in formula.walk())

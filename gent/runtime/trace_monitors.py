from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from gent.runtime.bindings import Step


@dataclass(eq=False)
class TraceMonitor:
    """A property as an automaton, of which one copy runs for each value of its variables.

    An atom is an operation's name and a pattern for each argument. `moves` has a row for each
    state, keyed by the atoms that hold. It gives the next state, or the part of the formula that
    breaks. An event that it does not list leaves the state as it is.
    """

    name: str
    formula: str
    moves: list[dict[str, int | str]]
    calls: Sequence[Step]  # All that may be attempted.
    events: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    predicates: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    variables: dict[str, tuple[str, list[Any]]] = field(default_factory=dict)  # Sort and values.
    owing: Sequence[int] = ()


@dataclass(eq=False)
class MonitorCopy:
    monitor: TraceMonitor
    values: dict[str, Any]
    state: int = 0

    def filled(self, patterns: Sequence[Any]) -> list[Any]:
        return [self.values.get(each, each) for each in patterns]

    def matching(self, name: str, values: Sequence[Any]) -> list[str]:
        return [
            text
            for text, (operation, *patterns) in self.monitor.events.items()
            if operation == name
            and all(p in (None, v) for p, v in zip(self.filled(patterns), values, strict=True))
        ]

    def target(self, name: str, values: Sequence[Any], truths: Sequence[bool]) -> int | str:
        holding = self.matching(name, values) or ["_"]
        holding += [
            text for text, true in zip(self.monitor.predicates, truths, strict=True) if true
        ]
        return self.monitor.moves[self.state].get(" & ".join(holding), self.state)

    def targets(self, name: str, values: Sequence[Any]) -> set[int | None]:
        """Where a call may lead, whatever the predicates come to. None is a violation."""
        readings = product((False, True), repeat=len(self.monitor.predicates))
        found = (self.target(name, values, truths) for truths in readings)
        return {each if isinstance(each, int) else None for each in found}

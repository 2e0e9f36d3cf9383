"""A temporal property as an automaton, of which one instance runs for each value of its variables.

Values that no event has told apart yet share one instance, under the value OTHER. An instance
holds every state that it may be in, since a predicate's value is not always known.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from ..sorts import FrozenDict, Sort

OTHER = ...
_MOST_INSTANCES = 100  # Past this, a monitor takes on no new value for the rest of the trace.
_FEW = 4  # A sort with so few values has an instance for each from the start.

Event = tuple[Any, ...]  # An operation's name, then its arguments but for the object.
Atom = Sequence[Any]  # The same, with a Variable, or None for any value, among the arguments.
Truths = Mapping[Event, bool | None]  # What the predicates gave. None if that cannot be known.
Valuation = tuple[Any, ...]
Instances = FrozenDict  # For each valuation, its possible states.


@dataclass(frozen=True)
class Variable:
    place: int


class Broken(NamedTuple):
    valuation: Valuation
    states: frozenset[int]
    part: str  # Of the formula.


class Advance(NamedTuple):
    """What one event does to a monitor."""

    instances: Instances
    broken: list[Broken]
    wanted: list[Event]  # The predicates whose values would settle more.
    transitions: list[tuple[frozenset[int], str]]  # From which states, by which event atoms.


@dataclass(eq=False)
class Monitor:
    """`moves` has a row for each state, keyed by the atoms that hold.

    It gives the next state, or the part of the formula that breaks. An event that it does not
    list leaves the state as it is.
    """

    name: str
    sort: Sort
    moves: Sequence[Mapping[str, int | str]]
    variables: Mapping[str, Sort] = field(default_factory=dict)
    events: Mapping[str, Atom] = field(default_factory=dict)
    predicates: Mapping[str, Atom] = field(default_factory=dict)
    owing: Sequence[int] = ()  # The states in which the trace does not satisfy the property yet.

    def start(self) -> Instances:
        ranges = [self._first_values(at, sort) for at, sort in enumerate(self.variables.values())]
        return FrozenDict.fromkeys(product(*ranges), frozenset([0]))  # type: ignore[return-value]

    def owes(self, instances: Instances) -> bool:
        return any(states.issubset(self.owing) for states in instances.values())

    def advance(self, instances: Instances, event: Event, truths: Truths) -> Advance:
        after, broken, wanted, transitions = {}, [], [], []
        for valuation, states in self._widened(instances, event).items():
            atoms = self.events.items()
            matched = [text for text, atom in atoms if _matches(_filled(atom, valuation), event)]
            readings = [_filled(atom, valuation) for atom in self.predicates.values()]
            letters = list(self._letters(matched, [truths.get(each) for each in readings]))
            ends = [[self.moves[s].get(letter, s) for letter in letters] for s in sorted(states)]
            if any(len(set(each)) > 1 for each in ends):
                wanted += [each for each in readings if OTHER not in each]
            after[valuation] = frozenset(e for each in ends for e in each if isinstance(e, int))
            if not after[valuation]:
                broken.append(Broken(valuation, states, str(ends[0][0])))
            if matched or after[valuation] != states:
                transitions.append((states, " & ".join(matched)))
        return Advance(self._narrowed(after), broken, wanted, transitions)

    def _first_values(self, place: int, sort: Sort) -> Sequence[Any]:
        if sort.count is not None and (sort.count <= _FEW or not sort.listed):
            return sort.small(sort.count)
        if any(Variable(place) in atom for atom in self.predicates.values()):
            # A predicate cannot be read for OTHER, so some values are followed from the start.
            return [*dict.fromkeys([*sort.small(3), *sort.constants[:2]]), OTHER]
        return [OTHER]

    def _letters(self, matched: list[str], truths: list[bool | None]) -> Iterator[str]:
        options = [(False, True) if each is None else (each,) for each in truths]
        for guess in product(*options):
            holding = [text for text, holds in zip(self.predicates, guess, strict=True) if holds]
            yield " & ".join([*(matched or ["_"]), *holding])

    def _widened(self, instances: Instances, event: Event) -> dict[Valuation, frozenset[int]]:
        """With instances for the event's new values. Until now, each has been an OTHER."""
        found = dict(instances)
        for atom in self.events.values():
            for pattern, value in zip(atom, event, strict=True) if atom[0] == event[0] else ():
                for valuation, states in list(found.items()) if type(pattern) is Variable else ():
                    if valuation[pattern.place] is OTHER:
                        found.setdefault(_with(valuation, pattern.place, value), states)
        if len(found) > max(_MOST_INSTANCES, len(instances)):
            # The values that are left out are no longer like the others.
            return {each: states for each, states in instances.items() if OTHER not in each}
        return found

    def _narrowed(self, instances: dict[Valuation, frozenset[int]]) -> Instances:
        """Without the values that are again like any other, so that equal states are equal."""
        for at, sort in enumerate(self.variables.values()):
            telling = set(self._first_values(at, sort))
            for valuation, states in instances.items():
                if instances.get(_with(valuation, at, OTHER)) != states:
                    telling.add(valuation[at])
            instances = {each: states for each, states in instances.items() if each[at] in telling}
        return FrozenDict(instances)


def _filled(atom: Atom, valuation: Valuation) -> Event:
    return tuple([valuation[each.place] if type(each) is Variable else each for each in atom])


def _matches(atom: Atom, event: Event) -> bool:
    if atom[0] != event[0]:
        return False
    return all(each is None or each == value for each, value in zip(atom, event, strict=True))


def _with(valuation: Valuation, place: int, value: Any) -> Valuation:
    return (*valuation[:place], value, *valuation[place + 1 :])

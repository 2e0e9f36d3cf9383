"""The transitions of a property's monitor, and which of them a right class can be led to."""

from collections.abc import Iterator
from functools import cached_property
from math import prod
from typing import NamedTuple

from gent.analysis.temporal.alphabet import Letter, Valuation
from gent.analysis.temporal.atoms import Plain, other_sorts
from gent.analysis.temporal.calls import Call
from gent.analysis.temporal.monitor import BROKEN
from gent.analysis.temporal.properties import Property
from gent.analysis.temporal.search import BreadthFirst
from gent.analysis.temporal.world import Place, World
from gent.language.spec.model import Operation

MOST_PLACES = 600


class Transition(NamedTuple):
    source: int
    operation: Operation
    kind: Letter
    target: int


class Offer(NamedTuple):
    """A transition that can be attempted at a place: by which call, and where that leads."""

    transition: Transition
    call: Call
    after: Place | None  # None where the transition is a violation.


class Witness(NamedTuple):
    """The calls that lead to a transition, and the call that attempts it."""

    creation: Call
    route: list[tuple[Call, Place]]
    call: Call
    after: Place | None


def transitions(formula: Property) -> dict[Transition, str]:
    """Each transition with its label."""
    alphabet, found = formula.alphabet, {}
    for source, row in enumerate(formula.monitor.moves):
        for operation, kinds in alphabet.kinds.items():
            for kind in kinds:
                targets = {reading: row[kind + reading] for reading in alphabet.readings}
                for target in dict.fromkeys(targets.values()):
                    guard = _guard(formula, [r for r, each in targets.items() if each == target])
                    label = alphabet.label(operation, kind)
                    transition = Transition(source, operation, kind, target)
                    found[transition] = f"{label} [{guard}]" if guard else label
    return found


def _guard(formula: Property, readings: list[Letter]) -> str:
    """The readings as a condition, without the predicates that make no difference."""
    sets = {frozenset(each) for each in readings}
    telling = [p for p in formula.alphabet.predicates if any(s ^ {p} not in sets for s in sets)]
    cases = (
        " and ".join(atom.text if atom in each else f"not {atom.text}" for atom in telling)
        for each in readings
    )
    return " or ".join(dict.fromkeys(cases))


class Reachability:
    """One property within a world."""

    def __init__(self, world: World, formula: Property) -> None:
        self.world, self.formula, self.inputs = world, formula, world.inputs
        self.own = [at for at, each in enumerate(world.instances) if each.formula is formula]
        self.focus = [at for at in self.own if self._is_least(world.instances[at].valuation)]
        self.is_complete = True
        self._offers: dict[Place, list[Offer]] = {}

    def offers(self, place: Place) -> list[Offer]:
        if place not in self._offers:
            self._offers[place] = list(self._attempts(place))
        return self._offers[place]

    @cached_property
    def witnesses(self) -> dict[Transition, Witness]:
        found: dict[Transition, Witness] = {}
        wanted = len(transitions(self.formula))
        for creation in self.inputs.creations:
            search = BreadthFirst(self.world.start(creation), self.world.steps, MOST_PLACES)
            for place in search.nodes():
                for transition, call, after in self.offers(place):
                    if transition not in found:
                        found[transition] = Witness(creation, search.path(place), call, after)
                if len(found) == wanted:
                    return found
            self.is_complete &= search.is_complete
        return found

    @cached_property
    def alone(self) -> "Reachability":
        """The same with no regard to other properties and laws, for when those are too much."""
        instances = [self.world.instances[at] for at in self.focus]
        return Reachability(World(self.inputs, instances, use_laws=False), self.formula)

    @cached_property
    def far(self) -> dict[Transition, Witness]:
        """Attempts at the transitions from those states that the search gave up before reaching."""
        near = {each.source for each in self.witnesses}  # This search settles `is_complete`.
        if self.is_complete:
            return {}
        return {t: each for t, each in self.alone.witnesses.items() if t.source not in near}

    def trace(self, transition: Transition) -> tuple[Call, ...] | None:
        """A creator, the calls that attempt the transition, and those that pay what is owed."""
        witness = self.witnesses.get(transition)
        if witness is None:
            return self.alone.trace(transition) if transition in self.far else None
        calls = [witness.creation, *(call for call, _ in witness.route), witness.call]
        if witness.after:
            search = BreadthFirst(witness.after, self.world.steps, MOST_PLACES)
            for place in search.nodes():
                if all(place.states[at] in self.formula.monitor.satisfied for at in self.own):
                    return (*calls, *(call for call, _ in search.path(place)))
        return tuple(calls)

    def ruled_out(self) -> set[Transition]:
        """The transitions that no trace takes without breaking a property.

        For fixed values of the variables all other values are alike, so a search with the monitors
        for just those values covers every trace.
        """
        if not self._has_every_call():
            return set()
        left = set(transitions(self.formula)) - self.witnesses.keys()
        for at in self.own if left else ():
            values = _values(self.world.instances[at].valuation)
            related = [each for each in self.world.instances if _values(each.valuation) <= values]
            reach = Reachability(World(self.inputs, related, use_laws=False), self.formula)
            reach.focus = [related.index(self.world.instances[at])]
            left -= reach.witnesses.keys()
            if not (reach.is_complete and reach.world.is_exact and self.inputs.creations):
                return set()
        return left

    def _has_every_call(self) -> bool:
        """Whether the calls in use stand for all calls."""
        sorts = [each.sort for each in self.formula.alphabet.variables]
        for operation in self.formula.alphabet.kinds:
            count = prod(len(self.inputs.values(sort)) for sort in other_sorts(operation))
            if count != sum(call.operation is operation for call in self.inputs.calls):
                return False
        return len(set(sorts)) == len(sorts)

    def _attempts(self, place: Place) -> Iterator[Offer]:
        for at in self.focus:
            instance, source = self.world.instances[at], place.states[at]
            for call, afters in self.world.moves(place).items():
                start = source, call.operation, instance.kinds[call]
                if BROKEN in instance.targets[call][source]:
                    yield Offer(Transition(*start, BROKEN), call, None)
                for after in afters:
                    yield Offer(Transition(*start, after.states[at]), call, after)

    def _is_least(self, valuation: Valuation) -> bool:
        """Of valuations that differ only by a renaming of values, whether this is the first."""
        used: dict[object, list[Plain]] = {}
        for variable, value in valuation.items():
            if variable.sort.kind in ("bool", "data"):
                continue
            earlier = used.setdefault(variable.sort, self.formula.alphabet.literals(variable.sort))
            fresh = [each for each in self.inputs.values(variable.sort) if each not in earlier]
            if value not in (*earlier, *fresh[:1]):
                return False
            earlier.append(value)
        return True


def _values(valuation: Valuation) -> set[object]:
    return {(variable.sort, value) for variable, value in valuation.items()}

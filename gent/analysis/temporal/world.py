"""What a right class may do, as far as the properties together, the domains and the axioms tell."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from gent.analysis.model.evaluator import Missing, Record, State, Value
from gent.analysis.temporal.alphabet import Letter, Valuation
from gent.analysis.temporal.atoms import Plain, other_sorts
from gent.analysis.temporal.calls import Call, Inputs
from gent.analysis.temporal.monitor import BROKEN
from gent.analysis.temporal.properties import Property
from gent.language.spec.model import Operation

_MOST_GUESSED = 4  # Past this many unknown predicates, all are guessed alike.

Reading = tuple[Operation, tuple[Plain | None, ...]]


class GroundFormula:
    """A formula with a value for each of its variables."""

    def __init__(self, formula: Property, valuation: Valuation, inputs: Inputs) -> None:
        self.formula, self.valuation, alphabet = formula, valuation, formula.alphabet
        self.kinds = {
            call: alphabet.kind(call.operation, list(map(inputs.plain, call.values)), valuation)
            for call in inputs.calls
        }
        self.readings = {a: (a.operation, a.filled(valuation)) for a in alphabet.predicates}
        rows = formula.monitor.moves
        # For each call and state, where it may lead, whatever the predicates come to.
        self.targets = {
            call: [{row[kind + reading] for reading in alphabet.readings} for row in rows]
            for call, kind in self.kinds.items()
        }

    def after(self, state: int, call: Call, truths: dict[Reading, bool]) -> int:
        holding: Letter = tuple([atom for atom, each in self.readings.items() if truths[each]])
        return self.formula.monitor.moves[state][self.kinds[call] + holding]


class Place(NamedTuple):
    states: tuple[int, ...]  # One for each instance.
    model: State | None  # None where the spec has no laws to go by.


class World:
    def __init__(
        self, inputs: Inputs, instances: Sequence[GroundFormula], use_laws: bool = True
    ) -> None:
        self.inputs, self.instances = inputs, instances
        self.evaluator, spec = inputs.evaluator, inputs.spec
        self.has_laws = use_laws and bool(spec.domains or spec.axioms or spec.machines)
        self.readings = list(dict.fromkeys(r for i in instances for r in i.readings.values()))
        self.is_exact = len(self.readings) <= _MOST_GUESSED
        self.gauges = inputs.analysis.samples.gauges(inputs.sort)
        self._targets = {call: [i.targets[call] for i in instances] for call in inputs.calls}
        self._moves: dict[Place, dict[Call, list[Place]]] = {}
        self._alike: dict[Hashable, State] = {}
        self._shortest: dict[State, State] = {}

    def start(self, creation: Call) -> Place:
        model = self.evaluator.apply(creation.operation, *creation.values)
        return Place((0,) * len(self.instances), self._like(model) if self.has_laws else None)

    def moves(self, place: Place) -> dict[Call, list[Place]]:
        """Where each call may lead: nowhere, if a right class refuses it."""
        if place not in self._moves:
            self._moves[place] = {
                call: self._after(place, call)
                for call in self.inputs.calls
                if self._may_attempt(place.model, call)
            }
        return self._moves[place]

    def steps(self, place: Place) -> Iterator[tuple[Call, Place]]:
        return ((call, after) for call, each in self.moves(place).items() for after in each)

    def truths(self, model: State | None, readings: list[Reading]) -> Iterator[dict[Reading, bool]]:
        """The values that the predicates may have in a state."""
        known = {each: self._read(model, each) for each in readings}
        unknown = [each for each, value in known.items() if value is Missing.OPEN]
        guesses: Iterable[tuple[bool, ...]] = product((False, True), repeat=len(unknown))
        if len(unknown) > _MOST_GUESSED:
            guesses = [(False,) * len(unknown), (True,) * len(unknown)]
        certain = {each: value is True for each, value in known.items()}
        for guess in guesses:
            yield certain | dict(zip(unknown, guess, strict=True))

    def _may_attempt(self, model: State | None, call: Call) -> bool:
        if model is not None and (entry := self.inputs.spec.entries.get(call.operation)):
            outcomes = self.evaluator.outcomes(entry, *call.on(model))
            if not isinstance(outcomes, Sequence) or any(each.blocks for each in outcomes):
                return False
            return bool(outcomes) or call.operation not in self.inputs.unchecked
        return call.operation not in self.inputs.unchecked or not self._is_outside(model, call)

    def _is_outside(self, model: State | None, call: Call) -> bool:
        if model is None or call.operation not in self.inputs.spec.domains:
            return False
        return self.evaluator.apply(call.operation, *call.on(model)) is Missing.UNDEFINED

    def _result(self, model: State, call: Call) -> Value:
        """An entry that raises is as refused as one that has no case."""
        if entry := self.inputs.spec.entries.get(call.operation):
            outcomes: Value = self.evaluator.outcomes(entry, *call.on(model))
            return outcomes[0].state if outcomes and not outcomes[0].raises else Missing.UNDEFINED
        return self.evaluator.apply(call.operation, *call.on(model))

    def _after(self, place: Place, call: Call) -> list[Place]:
        model = place.model
        if model is not None:
            result = self._result(model, call)
            if result is Missing.UNDEFINED:
                return []
            if call.operation.changed is not None:
                model = None if isinstance(result, Missing) else self._like(result)
        targets = [
            each[state] for each, state in zip(self._targets[call], place.states, strict=True)
        ]
        if {BROKEN} in targets:
            return []
        states = list(map(min, targets))
        swayed = [(at, self.instances[at]) for at, each in enumerate(targets) if len(each) > 1]
        readings = dict.fromkeys(r for _, each in swayed for r in each.readings.values())
        options: dict[tuple[int, ...], None] = {}
        for truths in self.truths(model, list(readings)):
            for at, instance in swayed:
                states[at] = instance.after(place.states[at], call, truths)
            options[tuple(states)] = None
        return [Place(each, model) for each in options if BROKEN not in each]

    def _read(self, model: State | None, reading: Reading) -> Value:
        if model is None:
            return Missing.OPEN
        evaluator, (predicate, plains) = self.evaluator, reading
        by_key = self.inputs.spec.by_key
        values = tuple(
            evaluator.apply(by_key[str(each)]) if sort.kind == "data" else each
            for each, sort in zip(plains, other_sorts(predicate), strict=True)
        )
        return evaluator.apply(predicate, *Call(predicate, values).on(model))

    def _like(self, model: State) -> State:
        """The first state seen that looks the same, which keeps the world small."""
        if isinstance(model, Record):
            return model
        if model not in self._shortest:
            apply = self.evaluator.apply
            look = (
                *(apply(each, model) for each in self.gauges),
                *(self._read(model, each) for each in self.readings),
                *(self._is_outside(model, call) for call in self.inputs.calls),
            )
            self._shortest[model] = self._alike.setdefault(look, model)
        return self._shortest[model]


def joint_world(inputs: Inputs, properties: Sequence[Property]) -> World:
    pairs = [(each, valuation) for each in properties for valuation in inputs.valuations(each)]
    return World(inputs, [GroundFormula(*pair, inputs) for pair in pairs])

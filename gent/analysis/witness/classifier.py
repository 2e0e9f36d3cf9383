"""Which goals of a family an instance is a witness for."""

from collections.abc import Iterable, Sequence
from itertools import islice

from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import Evaluator, Instance, Missing, Value, outcome
from gent.analysis.witness.machines import undefined
from gent.language.spec.formulas import atoms, truth
from gent.language.spec.model import Entry, Prim, Term

_OPEN_EQUALITIES = 25  # Each takes a whole search for a difference, so they have a budget.
_WASTED_STEPS = 100_000  # So have rules that never end.


class Classifier:
    def __init__(self, evaluator: Evaluator, family: Family) -> None:
        self.evaluator, self.family = evaluator, family
        literals = [atom for goal in family.goals for atom, _ in goal.literals]
        own = () if family.kind == "entry" else atoms(family.formula)
        self.atoms = tuple(dict.fromkeys([*own, *literals]))
        self._functions = [evaluator.compiled(atom, family.variables) for atom in self.atoms]
        bits = {atom: 1 << at for at, atom in enumerate(self.atoms)}
        # For each goal, the atoms that it wants false and those that it wants true, as bits.
        self._wanted = {
            goal: [sum(bits[a] for a, value in goal.literals if value == v) for v in (False, True)]
            for goal in family.goals
        }
        self._matches: dict[tuple[Value, ...], list[Goal]] = {}

    def readings(self, instance: Instance) -> tuple[Value, ...]:
        return tuple([outcome(function, instance) for function in self._functions])

    def goals(self, instance: Instance) -> list[Goal]:
        readings = self.readings(instance)
        if readings not in self._matches:
            true = sum(1 << at for at, each in enumerate(readings) if each is True)
            open_ = sum(1 << at for at, each in enumerate(readings) if each is Missing.OPEN)
            self._matches[readings] = [
                goal
                for goal, (denied, asserted) in self._wanted.items()
                if not (denied & true or asserted & ~(true | open_))
                and self._meets(goal, readings, False)
            ]
        return self._matches[readings]

    def confirms(self, goal: Goal, instance: Instance) -> bool:
        """Re-check a model from z3, which has shown that the open values can be as wanted."""
        return self._meets(goal, self.readings(instance), True)

    def search(
        self, wanted: Iterable[Goal], instances: Iterable[Instance], most: int
    ) -> dict[Goal, Instance]:
        missing, found = set(wanted), {}
        equality, model = self.evaluator.equality, self.evaluator.model
        most_fruitless = equality.fruitless + _OPEN_EQUALITIES
        most_wasted = model.wasted + _WASTED_STEPS
        for instance in islice(instances, most if missing else 0):
            for goal in self.goals(instance):
                if goal in missing:
                    found[goal] = instance
                    missing.remove(goal)
            if not missing or equality.fruitless > most_fruitless or model.wasted > most_wasted:
                break
        return found

    def _meets(self, goal: Goal, readings: Sequence[Value], trusted: bool) -> bool:
        values = dict(zip(self.atoms, readings, strict=True))
        for atom, wanted in goal.literals:
            if values[atom] is not Missing.OPEN and (values[atom] is True) != wanted:
                return False
        known = {atom: value for atom, value in values.items() if isinstance(value, bool)}
        chosen = {atom: wanted for atom, wanted in goal.literals if values[atom] is Missing.OPEN}
        for atom, wanted in chosen.items():
            forced = self.family.kind == "axiom" and (
                truth(self.family.formula, known | {atom: not wanted}) is False
            )
            if not forced and (not trusted or self._compares_states(atom)):
                return False
        verdict = truth(self.family.formula, known | chosen)
        if verdict is None and goal.kind == "boundary" and self.family.kind == "axiom":
            # A point of a guard is a point whatever the class chooses for the conclusion.
            return Missing.UNDEFINED not in readings
        return verdict == goal.holds

    def _compares_states(self, atom: Term) -> bool:
        return isinstance(atom, Prim) and self.evaluator.is_state(atom.operands[0].sort)


class EntryClassifier(Classifier):
    """An entry's goal also asks which case applies, so this makes the call."""

    def goals(self, instance: Instance) -> list[Goal]:
        entry = self.family.source
        assert isinstance(entry, Entry)
        outcomes = self.evaluator.outcomes(entry, *instance)
        if outcomes is Missing.UNDEFINED:
            raise undefined(self.evaluator, entry, instance)
        if outcomes is None or isinstance(outcomes, Missing):
            return []
        case = outcomes[0].case if outcomes else len(entry.cases)
        return [each for each in super().goals(instance) if each.cases and case in each.cases]

    def confirms(self, goal: Goal, instance: Instance) -> bool:
        return goal in self.goals(instance)

    def _meets(self, goal: Goal, readings: Sequence[Value], trusted: bool) -> bool:
        asked = dict(goal.literals)
        pairs = zip(self.atoms, readings, strict=True)
        return not any(reading is Missing.OPEN and atom in asked for atom, reading in pairs)


def classifier(evaluator: Evaluator, family: Family) -> Classifier:
    return (EntryClassifier if family.kind == "entry" else Classifier)(evaluator, family)

"""Finding the instances that come nearest to a goal, and lengthening their arguments to meet it."""

from collections.abc import Iterable, Iterator

from gent.analysis.goals.boundaries import is_comparison
from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import Instance, Missing, Record, Value
from gent.analysis.model.histories import MOST_STEERED
from gent.analysis.model.samples import Samples
from gent.analysis.witness.classifier import Classifier
from gent.language.spec.model import INT
from gent.language.spec.sorts import SIZED
from gent.language.spec.terms import children


def nearest(
    classifier: Classifier, goals: list[Goal], instances: Iterable[Instance], count: int
) -> dict[Goal, list[Instance]]:
    """For each goal, instances that miss few literals, and rather those on numbers.

    Half have the shortest histories, and half the most varied, which leave z3 the most to change.
    """
    history = classifier.evaluator.history
    kinds: dict[tuple[tuple[Value, ...], frozenset[object]], Instance] = {}
    for instance in instances:
        states = [each for each in instance if isinstance(each, Record)]
        states = [each for each in states if classifier.evaluator.size(each) <= MOST_STEERED]
        cases = frozenset((e, done.case) for state in states for e, _, done in history(state))
        kinds.setdefault((classifier.readings(instance), cases), instance)
    places = {atom: at for at, atom in enumerate(classifier.atoms)}
    found = {}
    for goal in goals:
        weighed = [(places[a], wanted, 1 if is_comparison(a) else 4) for a, wanted in goal.literals]
        distances = {
            kind: sum(weight for at, wanted, weight in weighed if (kind[0][at] is True) != wanted)
            for kind in kinds
        }
        shortest = sorted(kinds, key=distances.__getitem__)
        varied = sorted(kinds, key=lambda kind: (distances[kind], -len(kind[1])))
        chosen = dict.fromkeys([*shortest[: count // 2], *varied[: count // 2], *shortest[:count]])
        found[goal] = [kinds[each] for each in chosen][:count]
    return found


def resized(samples: Samples, family: Family, goal: Goal, instance: Instance) -> Iterator[Instance]:
    """The instance with one argument longer or shorter, by as much as a comparison is out."""
    values = dict(zip(family.variables, instance, strict=True))
    for atom, _ in goal.literals:
        if not is_comparison(atom) or children(atom)[0].sort != INT:
            continue
        left, right = (samples.evaluator.value(each, values) for each in children(atom))
        if isinstance(left, Missing) or isinstance(right, Missing):
            continue
        for at, (variable, value) in enumerate(values.items()):
            if variable.sort.kind in SIZED:
                for change in (sign * (left - right) + e for sign in (1, -1) for e in (0, 1, -1)):
                    other = samples.drawer.resized(variable.sort, value, len(value) + change)
                    if other is not None:
                        yield (*instance[:at], other, *instance[at + 1 :])

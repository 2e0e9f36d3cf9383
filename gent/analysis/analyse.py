"""Everything that gent works out from a spec alone, before any class is known."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from gent.analysis.goals.expand import expand
from gent.analysis.goals.model import Family, Goal, Verdict
from gent.analysis.model.algebra import Given
from gent.analysis.model.evaluator import Evaluator, State
from gent.analysis.model.samples import Samples
from gent.analysis.witness.algebra import choose_algebra
from gent.analysis.witness.classifier import Classifier
from gent.analysis.witness.decide import Decider
from gent.common.progress import Progress
from gent.language.spec.model import Axiom, Spec
from gent.language.spec.rules import read_rules


class Analysis(NamedTuple):
    spec: Spec
    evaluator: Evaluator
    samples: Samples
    families: tuple[Family, ...]
    verdicts: dict[Goal, Verdict]
    classifiers: dict[Family, Classifier]
    far: list[State]
    invariants: Mapping[Axiom, Verdict] = {}  # Whether calls can break each.
    given: Given = Given()


def analyse(spec: Spec, given: Given | None = None, progress: Progress | None = None) -> Analysis:
    families = expand(spec)
    given = given or Given()
    evaluator = Evaluator(spec, read_rules(spec), choose_algebra(spec, given))
    samples = Samples(evaluator)
    decider = Decider(samples, families)
    verdicts = decider.decide(progress)
    return Analysis(
        spec,
        evaluator,
        samples,
        families,
        verdicts,
        decider.searches.classifiers,
        decider.far,
        decider.invariants,
        given,
    )


def barred_by_defaults(analysis: Analysis) -> dict[str, Verdict]:
    """The goals that are impossible only while some arguments are held to their defaults.

    Each is given by its id, with the verdict that it has in the spec as written.
    """
    spec = analysis.spec
    barred = {goal.id for goal, each in analysis.verdicts.items() if each.status == "impossible"}
    if not barred or not any(each.written for each in spec.entries.values()):
        return {}
    machines = {
        sort: replace(machine, entries=tuple(each.written or each for each in machine.entries))
        for sort, machine in spec.machines.items()
    }
    spec = replace(spec, machines=machines)
    families = tuple(
        replace(family, goals=tuple(each for each in family.goals if each.id in barred))
        for family in expand(spec)
    )
    samples = Samples(Evaluator(spec, read_rules(spec), choose_algebra(spec, analysis.given)))
    verdicts = Decider(samples, families).decide()
    return {goal.id: each for goal, each in verdicts.items() if each.status != "impossible"}

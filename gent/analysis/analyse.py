"""Everything that gent works out from a spec alone, before any class is known."""

from collections.abc import Mapping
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

"""Everything that gent works out from a spec alone, before any class is known."""

from typing import NamedTuple

from gent.goals.expand import expand
from gent.goals.model import Family, Goal
from gent.oracle.algebra import Given
from gent.oracle.evaluator import Evaluator, State
from gent.oracle.samples import Samples
from gent.progress import Progress
from gent.spec.model import Spec
from gent.spec.rules import read_rules
from gent.witness.algebra import choose_algebra
from gent.witness.classifier import Classifier
from gent.witness.decide import Decider, Verdict


class Analysis(NamedTuple):
    spec: Spec
    evaluator: Evaluator
    samples: Samples
    families: tuple[Family, ...]
    verdicts: dict[Goal, Verdict]
    classifiers: dict[Family, Classifier]
    far: list[State]


def analyse(spec: Spec, given: Given | None = None, progress: Progress | None = None) -> Analysis:
    families = expand(spec)
    evaluator = Evaluator(spec, read_rules(spec), choose_algebra(spec, given or Given()))
    samples = Samples(evaluator)
    decider = Decider(samples, families)
    verdicts = decider.decide(progress)
    return Analysis(spec, evaluator, samples, families, verdicts, decider.classifiers, decider.far)

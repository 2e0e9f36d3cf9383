"""A second witness for an axiom. The least one often holds too little to show a mistake."""

from collections.abc import Iterator
from itertools import islice, product

from gent.analysis.analyse import Analysis
from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import State, Value, Values

_TRIES = 30


def larger_witness(analysis: Analysis, family: Family) -> tuple[Goal, Values] | None:
    """One on states of two calls, with no value repeated."""
    evaluator, sorts = analysis.evaluator, [each.sort for each in family.variables]
    if family.kind != "axiom" or not any(sort in evaluator.translator.states for sort in sorts):
        return None
    pools = [analysis.samples.values(sort, 30 if evaluator.is_state(sort) else 4) for sort in sorts]
    pools = [
        [each for each in pool if not isinstance(each, State) or evaluator.size(each) == 3]
        for pool in pools
    ]

    def repeats(instance: tuple[Value, ...]) -> int:
        def scalars() -> Iterator[tuple[str, Value]]:
            yield from evaluator.model.parts(*(e for e in instance if isinstance(e, State)))
            yield from zip((sort.name for sort in sorts), instance, strict=True)

        values = [pair for pair in scalars() if not isinstance(pair[1], State)]
        return len(values) - len(set(values))

    for instance in sorted(islice(product(*pools), 10 * _TRIES), key=repeats)[:_TRIES]:
        for goal in analysis.classifiers[family].goals(instance):
            if analysis.verdicts[goal].status == "witnessed":
                return goal, dict(zip(family.variables, instance, strict=True))
    return None

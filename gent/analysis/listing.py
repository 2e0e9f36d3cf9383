"""Every goal of a spec, of every kind, as plain data."""

from collections.abc import Iterator
from typing import Any

from gent.analysis.analyse import Analysis
from gent.analysis.goals.listed import ListedGoal
from gent.analysis.states.chart import Chart, charts
from gent.analysis.states.describe import Description
from gent.analysis.states.modality import modality
from gent.common.names import Names, snake_case
from gent.language.spec.show import show, show_axiom
from gent.language.spec.terms import negation


def list_goals(analysis: Analysis) -> list[ListedGoal]:
    of_charts = (goal for chart in charts(analysis) for goal, _ in chart_goals(analysis, chart))
    goals = list(solved_goals(analysis))
    if analysis.spec.temporals:
        from gent.analysis.temporal.goals import temporal_goals

        goals += temporal_goals(analysis)
    return [*goals, *of_charts]


def solved_goals(analysis: Analysis) -> Iterator[ListedGoal]:
    for family in analysis.families:
        file, line = family.span.source.file_name, family.span.line
        about = family.text
        if not family.exhaustive:
            about += "  (each atom's own effect, MC/DC)"
        for goal in family.goals:
            verdict = analysis.verdicts[goal]
            values = verdict.witness
            witness = None if values is None else analysis.evaluator.show_values(values)
            yield ListedGoal(
                goal.id,
                goal.kind,
                verdict.status,
                goal.formula,
                file,
                line,
                about,
                witness,
                verdict.proof,
            )
    ids = Names()
    for invariant, verdict in analysis.invariants.items():
        yield ListedGoal(
            f"{ids.fresh(snake_case(invariant.label or 'invariant'))}.broken",
            "invariant",
            verdict.status,
            show(negation(invariant.formula)),
            invariant.span.source.file_name,
            invariant.span.line,
            show_axiom(invariant),
            None,
            verdict.proof,
        )


def chart_goals(analysis: Analysis, chart: Chart) -> Iterator[tuple[ListedGoal, Any]]:
    """Each goal with what meets it: a state, a call, or the keys of two operations."""
    description, evaluator, sort = Description(analysis, chart), analysis.evaluator, chart.sort
    names, prefix = description.names, snake_case(sort.name)
    span = analysis.spec.constructors(sort)[0].span
    about = f"the state chart of {sort.name} ({modality(chart)})"

    def goal(kind: str, name: str, formula: str, **witness: str) -> ListedGoal:
        place = span.source.file_name, span.line
        return ListedGoal(
            f"{prefix}.{kind}.{name}", kind, "witnessed", formula, *place, about, witness
        )

    for mode, name in names.items():
        state = evaluator.show(chart.examples[mode][0], sort)
        listed = goal("state", name, description.formula(mode), **{chart.subject.name: state})
        yield listed, chart.examples[mode][0]
    for transition, call in chart.transitions.items():
        source = "new" if transition.source is None else names[transition.source]
        target = "refused" if transition.target is None else names[transition.target]
        listed = goal(
            "sneak" if transition.target is None else "transition",
            f"{source}.{transition.operation.key}.{target}",
            f"{source} --{description.label(transition)}--> {target}",
            call=evaluator.show_call(*call),
        )
        yield listed, call
    moves = [
        (operation.key, names[source], names[target])
        for source, operation, target in chart.transitions
        if source is not None and target is not None
    ]
    leaving = {name: [key for key, at, _ in moves if at == name] for name in names.values()}
    pairs: dict[tuple[str, str], str] = {}
    for first, _, target in moves:
        for second in leaving[target]:
            pairs.setdefault((first, second), target)
    for (first, second), between in pairs.items():
        listed = goal("pair", f"{first}.{second}", f"{first}, then {second}", through=between)
        yield listed, (first, second)

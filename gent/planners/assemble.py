"""Putting every kind of test together, the shortest first."""

from itertools import zip_longest

from gent.analysis.analyse import Analysis
from gent.analysis.goals.model import Family, Goal
from gent.analysis.states.chart import charts
from gent.analysis.states.describe import Description
from gent.binding.model import Bindings
from gent.common.errors import counted
from gent.common.names import Names
from gent.language.spec.model import Axiom
from gent.planners import support
from gent.planners.cases import (
    Witness,
    arbitrary_witnesses,
    detours,
    further_witnesses,
    larger,
    routed,
)
from gent.planners.equality import equality_tests
from gent.planners.families import UNREACHABLE, FamilyTest
from gent.planners.functions import function_tests
from gent.planners.histories import Histories
from gent.planners.laws import watched_axioms
from gent.planners.mocks import mock_section
from gent.planners.model import Section, Suite, Test
from gent.planners.moves import Moves
from gent.planners.steps import Route
from gent.planners.transitions import transition_tests
from gent.planners.writer import Writer

# Witnesses beyond the least are added while the axioms' tests have fewer cases than this.
_CASES = {"quick": 0, "normal": 110, "thorough": 3000}
_ARBITRARY = {"quick": 4, "normal": 12, "thorough": 60}


def assemble(
    analysis: Analysis, bindings: Bindings, reserved: Names, depth: str, seed: int
) -> Suite:
    writer = Writer(analysis, bindings, reserved)
    mocks = mock_section(writer)
    moves = {sort: Moves(writer, sort) for sort in bindings.objects}
    # With no axiom and no domain, the model has nothing to say about a history.
    has_laws = bool(analysis.families)
    histories = [Histories(each, depth, seed) for each in moves.values() if has_laws]
    detoured = {sort: detours(each, seed) for sort, each in moves.items()}
    pools = [
        [route for routes in detoured.values() for route in routes],
        [route for each in moves.values() for route in larger(each)],
    ]
    watched = watched_axioms(writer)
    of_goals, covered, not_run = _goal_tests(writer, pools, watched, depth)

    tests = [each.alpha_omega() for each in histories] + of_goals
    for sort, each in moves.items():
        tests += equality_tests(each, detoured[sort], seed) if has_laws else ()
    tests += function_tests(writer, seed, depth)
    for chart in charts(analysis):
        if chart.sort in moves:
            tests += transition_tests(moves[chart.sort], Description(analysis, chart))
        if chart.left_out:
            states = counted(len(chart.examples), "state")
            writer.notes.append(
                f"the chart of {chart.sort.name} stops at {states}; more are left out"
            )
    sections: list[Section] = []
    if analysis.spec.temporals:
        from gent.planners.temporal import temporal_tests

        more, sections = temporal_tests(writer, depth, seed)
        tests += more
    tests += [each.pairs() for each in histories if depth != "quick"]
    tests += [test for each in histories for test in each.longer()]

    drains = [drain for each in moves.values() for drain in each.drains]
    after = support.model(writer, watched, drains)
    builders = Section("States that tests start from.", tuple(writer.builder_definitions()))
    writer.notes += [
        f"{family.span.place} has many atoms, so its goals cover each atom's own effect (MC/DC)"
        for family in analysis.families
        if not family.exhaustive
    ]
    spec = analysis.spec
    subject = " and ".join(bindings.titles) or "the refinement"
    return Suite(
        f"Tests of {subject} against the spec {spec.name} ({spec.span.source.file_name}).",
        tuple(bindings.imports),
        (mocks, builders),
        tuple(test for test in tests if test.body),
        "explained, suite",
        (*after, *sections),
        not_run,
        tuple(writer.notes),
        covered,
        len(bindings.variants) or 1,
    )


def _goal_tests(
    writer: Writer, pools: list[list[Route]], watched: dict[Axiom, bool], depth: str
) -> tuple[list[Test], dict[str, str], dict[str, str]]:
    """The tests, the test of each goal, and the reason for each witnessed goal with none."""
    analysis = writer.analysis
    drafts = {family: FamilyTest(writer, family) for family in analysis.families}
    tested: dict[str, Family] = {}
    not_run: dict[str, str] = {}
    for family, draft in drafts.items():
        for goal in family.goals:
            if (values := analysis.verdicts[goal].witness) is not None:
                witness = routed(writer, family, tuple(values.values()))
                if reason := UNREACHABLE if witness is None else draft.add(goal, witness):
                    not_run[goal.id] = reason
                else:
                    tested[goal.id] = family
    room = _CASES[depth] - len(tested)
    for routes in pools:
        useful = [
            f for f, draft in drafts.items() if draft.rows and f.kind != "equality" and room > 0
        ]
        offers = [[(f, *more) for more in further_witnesses(writer, f, routes)] for f in useful]
        turns: list[tuple[Family, Goal, Witness]] = [
            o for row in zip_longest(*offers) for o in row if o
        ]
        for family, goal, witness in turns[: max(room, 0)]:
            drafts[family].add(goal, witness)
            room -= 1
    for family, draft in drafts.items():
        if isinstance(family.source, Axiom) and watched.get(family.source):
            for witness in arbitrary_witnesses(writer, family, _ARBITRARY[depth]):
                draft.add(Goal("any", "axiom", ()), witness)
    tests = {family: draft.test() for family, draft in drafts.items() if draft.rows}
    return list(tests.values()), {goal: tests[f].name for goal, f in tested.items()}, not_run

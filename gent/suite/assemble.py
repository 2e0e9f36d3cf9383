"""Putting a spec's suite together: the checkers, then the chart's paths, then the searches."""

from collections.abc import Iterator
from dataclasses import replace

from gent.analysis.analyse import Analysis, barred_by_defaults
from gent.analysis.listing import solved_goals
from gent.analysis.model.python import operation_name
from gent.binding.model import Bindings
from gent.common.errors import counted, error
from gent.common.names import Names
from gent.engine.methods import CALLER
from gent.suite.charts import ChartTests
from gent.suite.checkers import checkers
from gent.suite.context import Context
from gent.suite.laws import Laws
from gent.suite.ledger import Ledger
from gent.suite.life_cycle import life_cycle
from gent.suite.mocks import mock_definitions
from gent.suite.model import Suite
from gent.suite.model_file import model_file
from gent.suite.overlap import Callers, overlap_test
from gent.suite.searches import search_tests
from gent.suite.states import States


def assemble(
    analysis: Analysis,
    bindings: Bindings,
    reserved: Names,
    depth: str,
    seed: int,
    callers: Callers | None = None,
) -> Suite:
    context, spec = Context(analysis, bindings, reserved), analysis.spec
    elements = mock_definitions(context)
    states, laws, ledger = States(context), Laws(context), _ledger(analysis)
    # With no axiom and no domain, the model has nothing to say about a history.
    has_laws = bool(analysis.families)
    cycles = [life_cycle(states, sort) for sort in bindings.objects if has_laws]
    made = [*filter(None, cycles), *checkers(states, laws, ledger)]
    chart = ChartTests(states, ledger)
    tests = [each.test for each in made] + chart.tests()
    if has_laws:
        tests += search_tests(context.names, seed, has_objects=bool(bindings.objects))
    monitors: list[str] = []
    if spec.temporals:
        from gent.suite.properties import PropertyTests

        properties = PropertyTests(states, ledger, depth)
        tests += properties.tests(seed)
        monitors = list(properties.definitions())
    if callers:
        concurrent = [operation_name(each) for each in bindings.concurrent]
        ledger.leave_to_overlap()
        in_sequence = not (spec.axioms or spec.entries)
        tests.append(
            overlap_test(
                context.names, callers, context.bindings.awaits, seed, concurrent, in_sequence
            )
        )
    if not tests:
        hint = "A spec needs axioms, domains or properties that speak of bound operations."
        raise error("there are no tests to run", spec.span, hint)
    ledger.notes += _notes(context, ledger)
    ledger.close()
    used = {name for each in made for name in each.states}
    sections = [
        ("The axioms that judge the class's choices.", list(laws.definitions())),
        (
            "The calls of each checker, as programs.",
            [*states.definitions(used), *(c for e in made for c in e.cases)],
        ),
        ("The state chart.", list(chart.definitions())),
        ("The properties as monitors, and the traces that test them.", monitors),
    ]
    subject = " and ".join(bindings.titles) or "the refinement"
    return Suite(
        f"Tests of {subject} against the spec {spec.name} ({spec.span.source.file_name}).",
        bindings.imports,
        elements,
        list(states.functions(used)),
        tests,
        model_file(context, depth, sections),
        ledger,
        len(bindings.variants) or 1,
    )


def _ledger(analysis: Analysis) -> Ledger:
    ledger, barred = Ledger(), barred_by_defaults(analysis)
    for goal in solved_goals(analysis):
        if verdict := barred.get(goal.id):
            goal = replace(goal, status=verdict.status, proof=[])
            if verdict.status == "witnessed":
                ledger.not_run[goal.id] = "it needs an argument that no line gives"
        ledger.goals.append(goal)
    return ledger


def _notes(context: Context, ledger: Ledger) -> Iterator[str]:
    for warning in context.spec.warnings:
        yield warning.span.cite(warning.message) if warning.span else warning.message
    for family in context.analysis.families:
        if not family.exhaustive:
            yield f"`{family.name}` has many atoms, so its goals show each one's effect (MC/DC)"
    yield from dict.fromkeys(context.bindings.notes)
    has_undecided = any(g.status == "undecided" and g.kind != "temporal" for g in ledger.goals)
    for sort, count in context.bindings.given.sizes.items():
        if sort.name != CALLER and (count == 1 or (count < 4 and has_undecided)):
            values = counted(count, "value")
            yield f"`{sort.name}` has only {values}, so no case that needs more is tested"

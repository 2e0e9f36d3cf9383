"""A chart as Binder's tables."""

import re
from typing import NamedTuple

from gent.analysis.goals.model import Family
from gent.analysis.model.evaluator import Evaluator, Missing, Values
from gent.analysis.states.describe import Description
from gent.language.spec.model import Domain, Entry, Sort


class Table(NamedTuple):
    title: str
    head: tuple[str, ...]
    rows: list[tuple[str, ...]]


def state_table(description: Description) -> Table:
    rows = [(name, description.formula(mode)) for mode, name in description.names.items()]
    return Table("States", ("state", "what holds"), [*rows])


def response_matrix(description: Description) -> Table:
    chart, names, rows = description.chart, description.names, []
    operations = (each.operation for each in chart.transitions if each.source is not None)
    for operation in dict.fromkeys(operations):
        cells = []
        for mode in names:
            outcomes = chart.outcomes(mode, operation)
            responses = [names[each] for each in outcomes if each is not None]
            if not responses and (mode, operation) in chart.accepted:
                responses.append("accepted")
            if None in outcomes:
                responses.append("refused")
            cells.append(" / ".join(responses))
        rows.append((operation.name, *cells))
    return Table("Response matrix", ("operation", *names.values()), rows)


def domain_matrix(description: Description) -> Table:
    analysis, rows = description.analysis, list[tuple[str, ...]]()
    for family in (each for each in analysis.families if _is_about(each, description.chart.sort)):
        for goal in (each for each in family.goals if each.kind == "boundary"):
            verdict = analysis.verdicts[goal]
            values = analysis.evaluator.show_values(verdict.witness or {})
            witness = ", ".join(f"{name} = {value}" for name, value in values.items())
            point = "on" if re.search(r"\.on\d*$", goal.id) else "off"
            if verdict.witness is None:
                expected = verdict.status
            elif family.kind == "axiom":
                expected = "holds"
            elif isinstance(family.source, Entry):
                expected = _response(analysis.evaluator, family.source, verdict.witness)
            else:
                expected = "accepted" if goal.holds else "refused"
            name = family.name.removesuffix("_domain")
            rows.append((name, point, goal.formula, expected, witness))
    return Table("Domain matrix", ("of", "point", "where", "expected", "witness"), rows)


def _response(evaluator: Evaluator, entry: Entry, witness: Values) -> str:
    outcomes = evaluator.outcomes(entry, *witness.values())
    if not outcomes or isinstance(outcomes, Missing):
        return "refused"
    if outcomes[0].raises:
        return f"raises {outcomes[0].raises}"
    return "blocks" if outcomes[0].blocks else "accepted"


def _is_about(family: Family, sort: Sort) -> bool:
    creates = isinstance(family.source, Domain | Entry) and family.source.call.sort == sort
    return creates or any(each.sort == sort for each in family.variables)

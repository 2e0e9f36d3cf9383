"""The state charts and monitors of a spec, as plain data."""

from dataclasses import dataclass

from gent.analysis.analyse import Analysis
from gent.analysis.states.chart import Chart, charts
from gent.analysis.states.describe import Description
from gent.analysis.states.drawing import Graph, chart_graph
from gent.analysis.states.matrices import Table, domain_matrix, response_matrix, state_table
from gent.analysis.states.modality import modality


@dataclass(frozen=True)
class StateChart:
    sort: str
    modality: str
    graph: Graph
    tables: tuple[Table, ...]  # The states, the response matrix and the domain matrix.
    left_out: int  # States that were seen and not explored. There may be more beyond them.


@dataclass(frozen=True)
class StateModel:
    charts: list[StateChart]
    monitors: list[Graph]


def state_model(analysis: Analysis) -> StateModel:
    monitors: list[Graph] = []
    if analysis.spec.temporals:
        from gent.analysis.temporal.drawing import monitor_graphs

        monitors = monitor_graphs(analysis.spec)
    return StateModel([_described(analysis, chart) for chart in charts(analysis)], monitors)


def _described(analysis: Analysis, chart: Chart) -> StateChart:
    description = Description(analysis, chart)
    tables = state_table(description), response_matrix(description), domain_matrix(description)
    graph = chart_graph(description)
    return StateChart(chart.sort.name, modality(chart), graph, tables, len(chart.left_out))

"""Monitors as graphs."""

from gent.analysis.states.drawing import Edge, Graph, merged
from gent.analysis.temporal.properties import Property, read_properties
from gent.analysis.temporal.transitions import transitions
from gent.language.spec.model import Spec


def monitor_graphs(spec: Spec) -> list[Graph]:
    return [_graph(each) for each in read_properties(spec).properties]


def _graph(formula: Property) -> Graph:
    name, labels = formula.monitor.name, transitions(formula)
    edges = merged(Edge(name(t.source), label, name(t.target)) for t, label in labels.items())
    nodes = [*map(name, range(len(formula.monitor.moves))), *(edge.target for edge in edges)]
    title = f"[{formula.name}] {formula.text}"
    return Graph(title, list(dict.fromkeys(nodes)), [Edge(None, "", name(0)), *edges])

"""Monitors as graphs."""

from gent.spec.model import Spec
from gent.states.drawing import Edge, Graph
from gent.temporal.properties import Property, read_properties
from gent.temporal.transitions import transitions


def monitor_graphs(spec: Spec) -> list[Graph]:
    return [_graph(each) for each in read_properties(spec).properties]


def _graph(formula: Property) -> Graph:
    name, labels = formula.monitor.name, dict[tuple[str, str], list[str]]()
    for transition, label in transitions(formula).items():
        labels.setdefault((name(transition.source), name(transition.target)), []).append(label)
    edges = [Edge(source, "\n".join(each), target) for (source, target), each in labels.items()]
    nodes = [*map(name, range(len(formula.monitor.moves))), *(edge.target for edge in edges)]
    title = f"[{formula.name}] {formula.text}"
    return Graph(title, list(dict.fromkeys(nodes)), [Edge(None, "", name(0)), *edges])

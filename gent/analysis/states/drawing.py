"""Graphs as Graphviz DOT and as Mermaid, and tables as text."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gent.analysis.states.describe import Description
from gent.analysis.states.matrices import Table


class Edge(NamedTuple):
    source: str | None  # None is the start.
    label: str
    target: str


class Graph(NamedTuple):
    title: str
    nodes: list[str]
    edges: list[Edge]


def merged(edges: Iterable[Edge]) -> list[Edge]:
    """One edge for each pair of nodes, with a line for each label."""
    labels: dict[tuple[str | None, str], list[str]] = {}
    for source, label, target in edges:
        labels.setdefault((source, target), []).append(label)
    return [Edge(source, "\n".join(each), target) for (source, target), each in labels.items()]


def chart_graph(description: Description) -> Graph:
    chart, names = description.chart, description.names
    edges = (
        Edge(None if t.source is None else names[t.source], description.label(t), names[t.target])
        for t in chart.transitions
        if t.target is not None
    )
    return Graph(chart.sort.name, list(names.values()), merged(edges))


def as_dot(graph: Graph) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    lines = [f"digraph {quoted(graph.title)} {{", "  rankdir=LR;", '  "" [shape=point];']
    lines += [f"  {quoted(node)} [shape=box, style=rounded];" for node in graph.nodes]
    lines += [
        f"  {quoted(source or '')} -> {quoted(target)} [label={quoted(label)}];"
        for source, label, target in graph.edges
    ]
    return "\n".join([*lines, "}"])


def as_mermaid(*graphs: Graph) -> str:
    """One diagram, which is all that a Mermaid file can hold. Several graphs each get a box."""
    if len(graphs) == 1:
        return "\n".join(["stateDiagram-v2", *_mermaid_lines(graphs[0], "s", "  ")])
    lines = ["stateDiagram-v2"]
    for at, graph in enumerate(graphs):
        lines += [f'  state "{_escaped(graph.title)}" as g{at}', f"  state g{at} {{"]
        lines += [*_mermaid_lines(graph, f"g{at}s", "    "), "  }"]
    return "\n".join(lines)


def _mermaid_lines(graph: Graph, prefix: str, indent: str) -> Iterator[str]:
    keys: dict[str | None, str] = {node: f"{prefix}{at}" for at, node in enumerate(graph.nodes)}
    for node in graph.nodes:
        yield f'{indent}state "{_escaped(node)}" as {keys[node]}'
    for source, label, target in graph.edges:
        arrow = f"{indent}{keys.get(source, '[*]')} --> {keys[target]}"
        yield f"{arrow}: {_escaped(label)}" if label else arrow


def _escaped(text: str) -> str:
    safe = "".join(f"#{ord(each)};" if each in '#;:"<>{}%' else each for each in text)
    return safe.replace("\n", "<br>")


def as_text(table: Table) -> str:
    rows = [table.head, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([table.title, *(f"  {line}" for line in (lines if table.rows else ["none"]))])

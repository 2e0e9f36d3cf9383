"""Graphs as Graphviz DOT and as Mermaid, and tables as text."""

import json
from typing import NamedTuple

from gent.states.describe import Description, Table


class Edge(NamedTuple):
    source: str | None  # None is the start.
    label: str
    target: str


class Graph(NamedTuple):
    title: str
    nodes: list[str]
    edges: list[Edge]


def chart_graph(description: Description) -> Graph:
    names, labels = description.names, dict[tuple[str | None, str], list[str]]()
    for transition in description.chart.transitions:
        if transition.target is not None:
            source = None if transition.source is None else names[transition.source]
            labels.setdefault((source, names[transition.target]), []).append(
                description.label(transition)
            )
    edges = [Edge(source, "\n".join(each), target) for (source, target), each in labels.items()]
    return Graph(description.chart.sort.name, list(names.values()), edges)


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


def as_mermaid(graph: Graph) -> str:
    def escaped(text: str) -> str:
        safe = "".join(f"#{ord(each)};" if each in '#;:"<>{}%' else each for each in text)
        return safe.replace("\n", "<br>")

    keys: dict[str | None, str] = {node: f"s{at}" for at, node in enumerate(graph.nodes)}
    lines = [f'  state "{escaped(node)}" as {keys[node]}' for node in graph.nodes]
    lines += [
        f"  {keys.get(source, '[*]')} --> {keys[target]}" + f": {escaped(label)}" * bool(label)
        for source, label, target in graph.edges
    ]
    return "\n".join(["stateDiagram-v2", *lines])


def as_text(table: Table) -> str:
    rows = [table.head, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([table.title, *(f"  {line}" for line in (lines if table.rows else ["none"]))])

"""Placing a graph on the page, in layers from the start downwards.

Graphviz would do it better, but it is a program that users would have to install.
"""

import re
import textwrap
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from gent.analysis.states.drawing import Edge, Graph

# In pixels, for the page's 12px monospace font.
LETTER, LINE = 7.3, 15
_GAP, _LAYER_GAP, _PADDING, _LOOP, _MARGIN = 14, 24, 12, 26, 8
_LABEL_COLUMNS, _LABEL_LINES, _MOST_GUARDED_EDGES = 30, 8, 12
_SWEEPS = 12  # Down and up the layers, each time moving places toward their neighbours.
_FIRST_WIDE = "\u2e80"  # Chinese, Japanese and Korean letters take two columns.


class Text(NamedTuple):
    x: float
    y: float  # The top of the first line.
    lines: list[str]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    text: Text | None  # None for the dot at which a trace starts.


class Arrow(NamedTuple):
    path: str
    label: Text
    edge: Edge


class Picture(NamedTuple):
    width: int
    height: int
    boxes: list[Box]
    arrows: list[Arrow]


@dataclass(eq=False)
class _Place:
    """A node, or a point that an edge passes. It needs room to the left and the right of `x`."""

    layer: int
    left: float = 0
    right: float = 0
    height: float = 0
    x: float = 0
    y: float = 0
    neighbours: list["_Place"] = field(default_factory=list)

    @property
    def bottom(self) -> float:
        return self.y + self.height


def draw(graph: Graph) -> Picture:
    has_guards = len(graph.edges) <= _MOST_GUARDED_EDGES
    labels = {edge: _label(edge, has_guards) for edge in graph.edges}
    names = {name: textwrap.wrap(name or "", _LABEL_COLUMNS) for name in (None, *graph.nodes)}
    nodes = {name: _node(2 * rank, names[name]) for name, rank in _ranks(graph).items()}
    routes = {}
    for edge, lines in labels.items():
        source = nodes[edge.source]
        if edge.source == edge.target:
            source.right = source.left + _LOOP + 4 + _width(lines)
        else:
            routes[edge] = _route(source, nodes[edge.target], lines)
    places = [*nodes.values(), *(place for route in routes.values() for place in route[1:-1])]
    loops = {nodes[e.source]: LINE * len(labels[e]) for e in labels if e not in routes}
    height = _arrange(places, loops)
    boxes = [_box(node, names[name]) for name, node in nodes.items()]
    arrows = [
        _arrow(edge, routes[edge], lines)
        if edge in routes
        else _loop(edge, nodes[edge.target], lines)
        for edge, lines in labels.items()
    ]
    width = max(place.x + place.right for place in places) + _MARGIN
    return Picture(round(width), round(height), boxes, arrows)


def _label(edge: Edge, has_guards: bool) -> list[str]:
    calls = edge.label.splitlines()
    if not has_guards or len(calls) > _LABEL_LINES // 2:
        calls = [", ".join(dict.fromkeys(re.sub(r" \[.*", " […]", each) for each in calls))]
    lines = [line for call in calls for line in textwrap.wrap(call, _LABEL_COLUMNS)]
    return lines if len(lines) <= _LABEL_LINES else [*lines[: _LABEL_LINES - 1], "and more"]


def _width(lines: list[str]) -> float:
    columns = (len(line) + sum(each >= _FIRST_WIDE for each in line) for line in lines)
    return LETTER * max(columns, default=0)


def _node(layer: int, lines: list[str]) -> _Place:
    if not lines:  # The dot at which a trace starts.
        return _Place(layer, left=5, right=5, height=10)
    half = max(_width(lines) / 2 + _PADDING, 30)
    return _Place(layer, left=half, right=half, height=LINE * len(lines) + 14)


def _box(node: _Place, lines: list[str]) -> Box:
    text = Text(node.x, node.y + 7, lines) if lines else None
    return Box(node.x - node.left, node.y, 2 * node.left, node.height, text)


def _ranks(graph: Graph) -> dict[str | None, int]:
    ranks: dict[str | None, int] = {}
    for root in (None, *graph.nodes):
        pending = [] if root in ranks else [root]
        ranks.setdefault(root, 0 if root is None else 1)
        for node in pending:
            for edge in graph.edges:
                if edge.source == node and edge.target not in ranks:
                    ranks[edge.target] = ranks[node] + 1
                    pending.append(edge.target)
    return ranks


def _route(source: _Place, target: _Place, lines: list[str]) -> list[_Place]:
    """Nodes are in the even layers. An edge's label is in the odd layer next to its source."""
    width, height = _width(lines), LINE * len(lines)
    if source.layer == target.layer:
        between = [_Place(source.layer + 1, width / 2, width / 2, height + 4)]
    else:
        step = 1 if target.layer > source.layer else -1
        between = [_Place(layer) for layer in range(source.layer + step, target.layer, step)]
        between[0].right, between[0].height = width + 5, height
    route = [source, *between, target]
    for first, second in pairwise(route):
        first.neighbours.append(second)
        second.neighbours.append(first)
    return route


def _arrange(places: list[_Place], loops: dict[_Place, int]) -> float:
    """Give each place its position, and return the height of the whole."""
    layers = [[p for p in places if p.layer == at] for at in sorted({p.layer for p in places})]
    for layer in layers:
        _spread(layer, [0.0] * len(layer))
    for sweep in range(_SWEEPS):
        for layer in reversed(layers) if sweep % 2 else layers:
            wishes = {p: fmean(each.x for each in p.neighbours or [p]) for p in layer}
            layer.sort(key=wishes.__getitem__)
            _spread(layer, [wishes[each] for each in layer])
    shift, top = _MARGIN - min(place.x - place.left for place in places), float(_MARGIN)
    for layer, below in zip(layers, [*layers[1:], []], strict=True):
        height = max(max(place.height, loops.get(place, 0)) for place in layer)
        for place in layer:
            place.x += shift
            if place.layer % 2 or not place.left:
                place.height = height  # An edge runs straight past all that is in the layer.
            place.y = top + (height - place.height) / 2
        top += height + _LAYER_GAP
        if below:  # Edges between crowded layers need room to bend.
            top += min(3 * max(len(layer), len(below)), 80)
    return top - _LAYER_GAP + _MARGIN


def _spread(layer: list[_Place], wishes: list[float]) -> None:
    """Put places as near to their wishes as they can be, in order and without overlap."""
    offsets = [0.0]
    for first, second in pairwise(layer):
        offsets.append(offsets[-1] + first.right + _GAP + second.left)
    runs: list[list[float]] = []  # Neighbours that touch, and so move as one.
    for wish, offset in zip(wishes, offsets, strict=True):
        runs.append([wish - offset])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    starts = (start for run in runs for start in [fmean(run)] * len(run))
    for place, start, offset in zip(layer, starts, offsets, strict=True):
        place.x = start + offset


def _port(node: _Place, toward: _Place) -> tuple[float, float]:
    """Where an edge meets a node: the edges on one side are spread along it."""
    side = sorted((n for n in node.neighbours if n.layer == toward.layer), key=lambda n: n.x)
    share = (side.index(toward) + 1) / (len(side) + 1)
    x = node.x + node.left * (2 * share - 1)
    return x, (node.bottom if toward.layer > node.layer else node.y)


def _arrow(edge: Edge, route: list[_Place], lines: list[str]) -> Arrow:
    source, *between, target = route
    (x, y), end, first = _port(source, between[0]), _port(target, between[-1]), between[0]
    path = f"M{x:.0f} {y:.0f}"
    if source.layer == target.layer:
        path += f"Q{x:.0f} {first.y:.0f} {first.x:.0f} {first.y:.0f}"
        path += f"Q{end[0]:.0f} {first.y:.0f} {end[0]:.0f} {end[1]:.0f}"
        return Arrow(path, Text(first.x - first.left, first.y + 3, lines), edge)
    for place in between:
        near, far = sorted((place.y, place.bottom), reverse=target.layer < source.layer)
        path += f"{_curve(x, y, place.x, near)}V{far:.0f}"
        x, y = place.x, far
    top = first.y + (first.height - LINE * len(lines)) / 2
    return Arrow(path + _curve(x, y, *end), Text(first.x + 5, top, lines), edge)


def _curve(x: float, y: float, to_x: float, to_y: float) -> str:
    middle = (y + to_y) / 2
    return f"C{x:.0f} {middle:.0f} {to_x:.0f} {middle:.0f} {to_x:.0f} {to_y:.0f}"


def _loop(edge: Edge, node: _Place, lines: list[str]) -> Arrow:
    x, y = round(node.x + node.left), round(node.y + node.height / 2)
    path = f"M{x} {y - 7}C{x + _LOOP + 6} {y - 20} {x + _LOOP + 6} {y + 20} {x} {y + 7}"
    return Arrow(path, Text(x + _LOOP + 4, y - LINE * len(lines) / 2, lines), edge)

"""A directed graph whose nodes are numbered, with a bit mask of neighbours for each."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, Generic, TypeVar

N = TypeVar("N", bound=Hashable)

COMPACT_AT = 8


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class SlotGraph(Generic[N]):
    """Slots of removed nodes are used again, and squeezed out once most are free."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._slots: dict[N, int] = {}
        self._names: list[Any] = []
        self._out: list[int] = []
        self._in: list[int] = []
        self._free: list[int] = []
        self._weights: dict[tuple[int, int], int] = {}
        self._edges = 0

    def __len__(self) -> int:
        return len(self._slots)

    def __contains__(self, node: object) -> bool:
        return node in self._slots

    def nodes(self) -> list[N]:
        return list(self._slots)

    def edge_count(self) -> int:
        return self._edges

    def _slot(self, node: N) -> int:
        if node not in self._slots:
            if self._free:
                slot = self._free.pop()
                self._names[slot] = node
            else:
                slot = len(self._names)
                self._names.append(node)
                self._out.append(0)
                self._in.append(0)
            self._slots[node] = slot
        return self._slots[node]

    def add_node(self, node: N) -> None:
        self._slot(node)

    def add_edge(self, source: N, target: N, weight: int | None = None) -> None:
        """Add the edge and its ends. With no weight given, an edge keeps the one it has."""
        u, v = self._slot(source), self._slot(target)
        if not self._out[u] >> v & 1:
            self._out[u] |= 1 << v
            self._in[v] |= 1 << u
            self._edges += 1
        if weight is not None:
            self._weights[u, v] = weight

    def add_edges_from(self, edges: Iterable[tuple[N, N]]) -> None:
        for source, target in edges:
            self.add_edge(source, target)

    def has_edge(self, source: N, target: N) -> bool:
        u, v = self._slots.get(source), self._slots.get(target)
        return u is not None and v is not None and bool(self._out[u] >> v & 1)

    def get_edge_data(self, source: N, target: N, default: Any = None) -> Any:
        if not self.has_edge(source, target):
            return default
        pair = self._slots[source], self._slots[target]
        return {"weight": self._weights[pair]} if pair in self._weights else {}

    def successors(self, node: N) -> list[N]:
        return [self._names[v] for v in _bits(self._out[self._slots[node]])]

    def predecessors(self, node: N) -> list[N]:
        return [self._names[u] for u in _bits(self._in[self._slots[node]])]

    def in_degree(self, node: N) -> int:
        return self._in[self._slots[node]].bit_count()

    def out_degree(self, node: N) -> int:
        return self._out[self._slots[node]].bit_count()

    def _unlink(self, u: int, v: int) -> None:
        self._out[u] &= ~(1 << v)
        self._in[v] &= ~(1 << u)
        self._weights.pop((u, v), None)
        self._edges -= 1

    def remove_edge(self, source: N, target: N) -> None:
        if not self.has_edge(source, target):
            raise KeyError((source, target))
        self._unlink(self._slots[source], self._slots[target])

    def remove_node(self, node: N) -> None:
        slot = self._slots.pop(node)
        for v in _bits(self._out[slot]):
            self._unlink(slot, v)
        for u in _bits(self._in[slot]):
            self._unlink(u, slot)
        self._names[slot] = None
        self._free.append(slot)
        if len(self._free) >= COMPACT_AT and len(self._free) > len(self._slots):
            self._compact()

    def _compact(self) -> None:
        kept = sorted(self._slots.values())
        moved = {old: new for new, old in enumerate(kept)}
        self._names = [self._names[old] for old in kept]
        self._out = [sum(1 << moved[v] for v in _bits(self._out[old])) for old in kept]
        self._in = [sum(1 << moved[u] for u in _bits(self._in[old])) for old in kept]
        self._weights = {(moved[u], moved[v]): w for (u, v), w in self._weights.items()}
        self._slots = {node: moved[old] for node, old in self._slots.items()}
        self._free = []

    def clear_edges(self) -> None:
        self._out = [0] * len(self._names)
        self._in = [0] * len(self._names)
        self._weights, self._edges = {}, 0

    def copy(self) -> SlotGraph[N]:
        twin: SlotGraph[N] = SlotGraph()
        twin._slots, twin._names = dict(self._slots), list(self._names)
        twin._out, twin._in = list(self._out), list(self._in)
        twin._free = list(self._free)
        twin._weights, twin._edges = dict(self._weights), self._edges
        return twin

    def reverse(self, copy: bool = True) -> SlotGraph[N]:
        graph = self.copy() if copy else self
        graph._out, graph._in = graph._in, graph._out
        graph._weights = {(v, u): w for (u, v), w in graph._weights.items()}
        return graph

"""networkx's DiGraph against a set of nodes and a dict of edges."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from networkx import DiGraph, NetworkXError

nodes = st.integers(0, 4)


class Machine(RuleBasedStateMachine):
    def __init__(self) -> None:
        super().__init__()
        self.real, self.nodes, self.edges = DiGraph(), set[int](), dict[tuple[int, int], int]()

    @rule(node=nodes)
    def add_node(self, node: int) -> None:
        self.real.add_node(node)
        self.nodes.add(node)

    @rule(start=nodes, end=nodes, weight=st.integers())
    def add_edge(self, start: int, end: int, weight: int) -> None:
        self.real.add_edge(start, end, weight=weight)
        self.nodes |= {start, end}
        self.edges[start, end] = weight

    @rule(node=nodes)
    def remove_node(self, node: int) -> None:
        if node not in self.nodes:
            for call in (self.real.remove_node, self.real.successors, self.real.predecessors):
                with pytest.raises(NetworkXError):
                    call(node)
            return
        self.real.remove_node(node)
        self.nodes.remove(node)
        self.edges = {edge: weight for edge, weight in self.edges.items() if node not in edge}

    @rule(start=nodes, end=nodes)
    def remove_edge(self, start: int, end: int) -> None:
        if self.edges.pop((start, end), None) is None:
            with pytest.raises(NetworkXError):
                self.real.remove_edge(start, end)
        else:
            self.real.remove_edge(start, end)

    @rule()
    def reverse(self) -> None:
        self.real = self.real.reverse()
        self.edges = {(end, start): weight for (start, end), weight in self.edges.items()}

    @invariant()
    def agrees(self) -> None:
        assert sorted(self.real.nodes) == sorted(self.nodes)
        assert {(a, b): weight for a, b, weight in self.real.edges(data="weight")} == self.edges
        for node in self.nodes:
            assert sorted(self.real.successors(node)) == sorted(
                b for a, b in self.edges if a == node
            )
            assert sorted(self.real.predecessors(node)) == sorted(
                a for a, b in self.edges if b == node
            )

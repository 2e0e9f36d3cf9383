from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from slot_graph import SlotGraph

nodes = st.integers(0, 3) | st.integers(0, 19)


def check(graph, points, arcs):
    assert sorted(graph.nodes()) == sorted(points)
    assert (len(graph), graph.edge_count()) == (len(points), len(arcs))
    for node in points:
        after = sorted(v for u, v in arcs if u == node)
        before = sorted(u for u, v in arcs if v == node)
        assert sorted(graph.successors(node)) == after
        assert sorted(graph.predecessors(node)) == before
        assert (graph.in_degree(node), graph.out_degree(node)) == (len(before), len(after))
    for (u, v), weight in arcs.items():
        assert graph.get_edge_data(u, v).get("weight") == weight


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.points, self.arcs = SlotGraph(), set(), {}
        self.originals = []

    @rule(node=nodes)
    def add_node(self, node):
        self.real.add_node(node)
        self.points.add(node)

    @rule(u=nodes, v=nodes, weight=st.none() | st.integers(-3, 9))
    def add_edge(self, u, v, weight):
        self.real.add_edge(u, v, weight)
        self.points |= {u, v}
        self.arcs[u, v] = self.arcs.get((u, v)) if weight is None else weight

    @rule(edges=st.lists(st.tuples(nodes, nodes), max_size=10))
    def add_edges(self, edges):
        self.real.add_edges_from(iter(edges))
        for edge in edges:
            self.points.update(edge)
            self.arcs.setdefault(edge, None)

    @precondition(lambda self: self.arcs)
    @rule(data=st.data())
    def remove_edge(self, data):
        edge = data.draw(st.sampled_from(sorted(self.arcs)))
        self.real.remove_edge(*edge)
        del self.arcs[edge]

    @precondition(lambda self: self.points)
    @rule(data=st.data())
    def remove_node(self, data):
        node = data.draw(st.sampled_from(sorted(self.points)))
        self.real.remove_node(node)
        self.points.remove(node)
        self.arcs = {edge: w for edge, w in self.arcs.items() if node not in edge}

    @rule(u=nodes, v=nodes)
    def ask(self, u, v):
        assert (u in self.real) == (u in self.points)
        assert self.real.has_edge(u, v) == ((u, v) in self.arcs)

    @rule(nodes_too=st.booleans())
    def clear(self, nodes_too):
        self.arcs = {}
        if nodes_too:
            self.real.clear()
            self.points = set()
        else:
            self.real.clear_edges()

    @rule(reverse=st.booleans())
    def copy(self, reverse):
        self.originals = [*self.originals[-2:], (self.real, set(self.points), dict(self.arcs))]
        self.real = self.real.reverse() if reverse else self.real.copy()
        if reverse:
            self.arcs = {(v, u): w for (u, v), w in self.arcs.items()}

    @invariant()
    def agrees(self):
        check(self.real, self.points, self.arcs)
        for original in self.originals:
            check(*original)

"""A search that stops at a given number of nodes."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
Edge = TypeVar("Edge")


class BreadthFirst(dict[Node, tuple[Node, Edge] | None]):
    """Breadth first, with the way back from each node found."""

    def __init__(
        self, start: Node, steps: Callable[[Node], Iterable[tuple[Edge, Node]]], most: int
    ) -> None:
        super().__init__({start: None})
        self.start, self.steps, self.most, self.is_complete = start, steps, most, True

    def nodes(self) -> Iterator[Node]:
        pending = [self.start]
        for node in pending:
            yield node
            for edge, after in self.steps(node):
                if after in self:
                    continue
                if len(self) < self.most:
                    self[after] = node, edge
                    pending.append(after)
                else:
                    self.is_complete = False

    def path(self, node: Node) -> list[tuple[Edge, Node]]:
        found = []
        while back := self[node]:
            found.append((back[1], node))
            node = back[0]
        return found[::-1]

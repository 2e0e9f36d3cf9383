"""An index of named points on the integer plane."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
Point = tuple[int, int]

BUCKET = 4


class _Cell(Generic[K]):
    """The square from (x, y) up to, but not including, (x + side, y + side)."""

    def __init__(self, x: int, y: int, side: int) -> None:
        self.x, self.y, self.side = x, y, side
        self.count = 0
        self.points: dict[K, Point] = {}
        self.children: list[_Cell[K]] = []

    def covers(self, x: int, y: int) -> bool:
        return self.x <= x < self.x + self.side and self.y <= y < self.y + self.side

    def quadrant(self, x: int, y: int) -> int:
        half = self.side // 2
        return (x >= self.x + half) + 2 * (y >= self.y + half)

    def split(self) -> None:
        half = self.side // 2
        self.children = [
            _Cell(self.x + dx, self.y + dy, half) for dy in (0, half) for dx in (0, half)
        ]
        for key, point in self.points.items():
            child = self.children[self.quadrant(*point)]
            child.points[key] = point
            child.count += 1
        self.points = {}

    def items(self) -> Iterator[tuple[K, Point]]:
        yield from self.points.items()
        for child in self.children:
            yield from child.items()

    def gap(self, x: int, y: int) -> int:
        """The squared distance from a point to the nearest one of this cell."""
        dx = max(self.x - x, 0, x - (self.x + self.side - 1))
        dy = max(self.y - y, 0, y - (self.y + self.side - 1))
        return dx * dx + dy * dy


class Quadtree(Generic[K]):
    """The root doubles to take in far points. Boxes include all four of their edges."""

    def __init__(self) -> None:
        self._root: _Cell[K] = _Cell(0, 0, 8)
        self._where: dict[K, Point] = {}

    def __len__(self) -> int:
        return len(self._where)

    def position(self, key: K) -> Point:
        return self._where[key]

    def _grow(self, x: int, y: int) -> None:
        while not self._root.covers(x, y):
            old = self._root
            left = old.x - old.side if x < old.x else old.x
            bottom = old.y - old.side if y < old.y else old.y
            root: _Cell[K] = _Cell(left, bottom, 2 * old.side)
            root.split()
            root.children[root.quadrant(old.x, old.y)] = old
            root.count = old.count
            self._root = root

    def _descend(self, x: int, y: int) -> list[_Cell[K]]:
        path = [self._root]
        while path[-1].children:
            path.append(path[-1].children[path[-1].quadrant(x, y)])
        return path

    def place(self, key: K, x: int, y: int) -> None:
        """Add a point, or move it."""
        if key in self._where:
            home = self._descend(*self._where[key])[-1]
            if home.covers(x, y):
                home.points[key] = self._where[key] = (x, y)
                return
            self.remove(key)
        self._grow(x, y)
        path = self._descend(x, y)
        for cell in path:
            cell.count += 1
        leaf = path[-1]
        leaf.points[key] = self._where[key] = (x, y)
        while len(leaf.points) > BUCKET and leaf.side > 1:
            leaf.split()
            leaf = leaf.children[leaf.quadrant(x, y)]

    def remove(self, key: K) -> None:
        path = self._descend(*self._where.pop(key))
        del path[-1].points[key]
        for cell in path:
            cell.count -= 1
        for cell in path[:-1]:
            if cell.count <= BUCKET // 2:
                cell.points = dict(cell.items())
                cell.children = []
                break

    def _overlap(self, x0: int, y0: int, x1: int, y1: int) -> tuple[list[_Cell[K]], list[K]]:
        """The cells wholly in a box, and the other keys in it."""
        whole: list[_Cell[K]] = []
        loose: list[K] = []
        stack = [self._root]
        while stack:
            cell = stack.pop()
            right, top = cell.x + cell.side - 1, cell.y + cell.side - 1
            if not cell.count or x1 < cell.x or y1 < cell.y or x0 > right or y0 > top:
                continue
            if x0 <= cell.x and y0 <= cell.y and right <= x1 and top <= y1:
                whole.append(cell)
                continue
            loose += [k for k, (x, y) in cell.points.items() if x0 <= x <= x1 and y0 <= y <= y1]
            stack += cell.children
        return whole, loose

    def within(self, x0: int, y0: int, x1: int, y1: int) -> list[K]:
        whole, loose = self._overlap(x0, y0, x1, y1)
        return loose + [key for cell in whole for key, _ in cell.items()]

    def count_within(self, x0: int, y0: int, x1: int, y1: int) -> int:
        whole, loose = self._overlap(x0, y0, x1, y1)
        return len(loose) + sum(cell.count for cell in whole)

    def nearest(self, x: int, y: int) -> set[K]:
        """All the keys at the least distance from a point."""
        best: int | None = None
        found: set[K] = set()
        stack = [self._root]
        while stack:
            cell = stack.pop()
            if not cell.count or (best is not None and cell.gap(x, y) > best):
                continue
            for key, (px, py) in cell.points.items():
                distance = (px - x) ** 2 + (py - y) ** 2
                if best is None or distance < best:
                    best, found = distance, {key}
                elif distance == best:
                    found.add(key)
            stack += sorted(cell.children, key=lambda child: -child.gap(x, y))
        return found

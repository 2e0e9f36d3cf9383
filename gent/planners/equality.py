"""Tests of `==` beyond its laws: other routes to a state, near misses, and foreign objects."""

from collections.abc import Iterator
from itertools import islice

from gent.analysis.model.evaluator import State
from gent.common.names import snake_case
from gent.planners.blocks import must_differ
from gent.planners.model import Test
from gent.planners.moves import Moves
from gent.planners.planner import Walk
from gent.planners.steps import Route
from gent.planners.variants import near_misses


def equality_tests(moves: Moves, detours: list[Route], seed: int) -> Iterator[Test]:
    writer = moves.writer
    if moves.sort not in writer.bindings.comparable:
        return
    bases = list(_bases(moves, seed))
    normal = writer.evaluator.likeness.normal
    same, different = [], []
    for base in bases:
        for other in near_misses(writer, base):
            if normal(other.state) is normal(base.state):
                same.append((base, other))
            elif must_differ(writer, base.state, other.state):
                different.append((base, other))
    different += [
        (one, other)
        for one, other in islice(_rearranged(moves), 8)
        if must_differ(writer, one.state, other.state)
    ][:5]
    same += [(each, route) for each in detours if (route := writer.router.route(each.state))]
    kind = snake_case(moves.sort.name)

    def test(name: str, about: str, check: str, pairs: list[tuple[str, str]]) -> Iterator[Test]:
        if body := tuple(dict.fromkeys(f"{check}({left}, {right})" for left, right in pairs)):
            yield Test(writer.names.fresh(f"test_{kind}_{name}"), about, body)

    def built(route: Route) -> str:
        return f"{writer.builder(route)}()"

    about = "Two routes to one state give equal objects."
    pairs = [(built(one), built(other)) for one, other in same]
    yield from test("equals_its_like", about, "assert_same", pairs)
    about = "States that differ in one call are not equal."
    pairs = [(built(one), built(other)) for one, other in different]
    yield from test("differs_from_near_misses", about, "assert_unequal", pairs)
    about = "Comparing with an object of another kind is false, and does not raise."
    pairs = [(built(each), "object()") for each in bases[:2]]
    yield from test("differs_from_strangers", about, "assert_unequal", pairs)


def _bases(moves: Moves, seed: int) -> Iterator[Route]:
    for size in (1, 3, 9):
        walk = Walk(moves, f"{seed} equality {size}", elements=12)
        if walk.create([size + 1]):
            for _ in range(size):
                walk.grow()
            closed = moves.evaluator.model.is_closed(walk.state)
            if closed and (route := moves.writer.router.route(walk.state)):
                yield route


def _rearranged(moves: Moves) -> Iterator[tuple[Route, Route]]:
    """Small states that hold the same values in another order, or another shape."""
    writer, first = moves.writer, dict[object, Route]()
    if not moves.evaluator.is_state(moves.sort):
        return
    for state in writer.analysis.samples.values(moves.sort, 40):
        held = sorted(p for p in moves.evaluator.model.parts(state) if not isinstance(p[1], State))
        if held and (route := writer.router.route(state)):
            if (other := first.setdefault(tuple(held), route)) is not route:
                yield other, route

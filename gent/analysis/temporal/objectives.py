"""The sequences of attempted calls that an objective asks for."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle

from gent.analysis.temporal.alphabet import Valuation
from gent.analysis.temporal.calls import Call, Inputs
from gent.analysis.temporal.monitor import BROKEN
from gent.analysis.temporal.properties import Property
from gent.analysis.temporal.search import BreadthFirst
from gent.analysis.temporal.world import GroundFormula, Place, World

_MOST_PLACES = 100

Trace = tuple[Call, ...]  # The creator first.
_Node = tuple[int, Place]  # The objective's state, and the world's.
_Path = list[tuple[Call, _Node]]


def openings(world: World, objective: Property, most: int) -> list[Trace]:
    """The shortest match, then matches that take each further transition, loops twice over."""
    found: dict[Trace, None] = {}
    for creation in world.inputs.creations[:1]:
        for path in _Matcher(world, objective).matches((0, world.start(creation))):
            found[creation, *(call for call, _ in path)] = None
            if len(found) == most:
                break
    return list(found)


class _Matcher:
    def __init__(self, world: World, objective: Property) -> None:
        self.world, self.satisfied = world, objective.monitor.satisfied
        self.moves = objective.monitor.moves
        self.instance = GroundFormula(objective, _distinct(world.inputs, objective), world.inputs)

    def matches(self, start: _Node) -> Iterator[_Path]:
        if (shortest := self._completed(start, [])) is None:
            return
        yield shortest
        taken = {(0, call.operation, state) for call, (state, _) in shortest[:1]}
        search = self._search(start)
        for node in search.nodes():
            for call, after in self._steps(node):
                transition = node[0], call.operation, after[0]
                if transition in taken or self._is_over(node[0]):
                    continue
                taken.add(transition)
                path = [*search.path(node), (call, after)]
                if node[0] == after[0]:  # A loop.
                    path += [step for step in self._steps(after) if step[0] == call][:1]
                if completed := self._completed(start, path):
                    yield completed

    def _is_over(self, state: int) -> bool:
        """Whether all that is left is `any*`, which the property's own calls fill."""
        return state in self.satisfied and set(self.moves[state].values()) == {state}

    def _completed(self, start: _Node, path: _Path) -> _Path | None:
        search = self._search(path[-1][1] if path else start)
        end = next((node for node in search.nodes() if node[0] in self.satisfied), None)
        return path + search.path(end) if end else None

    def _search(self, start: _Node) -> BreadthFirst[_Node, Call]:
        """Only an objective that reads predicates needs to be in one state at many places."""
        room, seen = _MOST_PLACES if self.instance.readings else 1, Counter([start[0]])

        def steps(node: _Node) -> Iterator[tuple[Call, _Node]]:
            for call, after in self._steps(node):
                if seen[after[0]] < room and after not in search:
                    seen[after[0]] += 1
                    yield call, after

        search = BreadthFirst(start, steps, room * len(self.moves))
        return search

    def _steps(self, node: _Node) -> Iterator[tuple[Call, _Node]]:
        """A refused call counts too, and leaves the world as it was. Accepted ones come first."""
        state, place = node
        readings = list(self.instance.readings.values())
        for call, afters in sorted(self.world.moves(place).items(), key=lambda each: not each[1]):
            for after in afters or [place]:
                for truths in self.world.truths(after.model, readings):
                    if (target := self.instance.after(state, call, truths)) != BROKEN:
                        yield call, (target, after)


def _distinct(inputs: Inputs, objective: Property) -> Valuation:
    variables = objective.alphabet.variables
    values = {each.sort: cycle(inputs.values(each.sort)) for each in variables}
    return {each: inputs.plain(next(values[each.sort])) for each in variables}

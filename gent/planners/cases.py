"""More witnesses for each goal than the least: a larger one, and one reached through removals."""

from collections.abc import Iterator, Sequence
from itertools import islice

from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import State, Value
from gent.language.spec.model import Sort, Var
from gent.planners.moves import Moves
from gent.planners.planner import Walk
from gent.planners.steps import Route, Step
from gent.planners.writer import Writer

Witness = dict[Var, Value]  # An object's value is the Route that builds it.

_TRIES = 24


def routed(writer: Writer, family: Family, values: tuple[Value, ...]) -> Witness | None:
    witness = dict(zip(family.variables, values, strict=True))
    for variable, value in witness.items():
        if variable.sort in writer.bindings.objects:
            witness[variable] = writer.router.route(value)
    return None if None in witness.values() else witness


def detours(moves: Moves, seed: int) -> list[Route]:
    """Routes that take something out again on their way, or change it in place."""
    routes = []
    plans = ["+-", "++-", "++-+", "+++--+", "++++-+-"] * bool(moves.shrinkers) + ["+=", "++=+="]
    for index, plan in enumerate(plans):
        walk = Walk(moves, f"{seed} detour {index}", elements=5)
        moves_by_sign = {"+": walk.grow, "-": walk.shrink, "=": walk.alter}
        if not walk.create([max(2, plan.count("+") - 1), 4]):
            continue
        completed = all(moves_by_sign[sign]() for sign in plan)
        if completed and moves.evaluator.model.is_closed(walk.state):
            routes.append(Route(tuple(s for s in walk.steps if isinstance(s, Step)), walk.state))
    return routes


def larger(moves: Moves) -> list[Route]:
    states = moves.writer.analysis.samples.deep_states(moves.sort)
    fitting = [each for each in states if 3 <= moves.size(each) <= 7]
    chosen = sorted(fitting, key=lambda each: _repeats(moves.writer, (each,)))[:9:2]
    return [route for each in chosen if (route := moves.writer.router.route(each))]


def further_witnesses(
    writer: Writer, family: Family, routes: list[Route]
) -> Iterator[tuple[Goal, Witness]]:
    """A witness for each goal that has one among these routes."""
    by_state: dict[State, Route] = {route.state: route for route in routes}
    sorts = [each.sort for each in family.variables]
    if not any(writer.evaluator.unpack(state)[0].result in sorts for state in by_state):
        return
    analysis = writer.analysis
    wanted = [goal for goal in family.goals if analysis.verdicts[goal].status == "witnessed"]
    instances: Iterator[tuple[Value, ...]] = islice(
        analysis.samples.scattered(sorts, family.name, list(by_state)), _TRIES
    )
    instances = iter(sorted(instances, key=lambda values: _repeats(writer, values, sorts)))
    for goal, values in analysis.classifiers[family].search(wanted, instances, _TRIES).items():
        if witness := routed(writer, family, values):
            for variable, value in zip(family.variables, values, strict=True):
                if isinstance(value, State):
                    witness[variable] = by_state.get(value, witness[variable])
            yield goal, witness


def arbitrary_witnesses(writer: Writer, family: Family, most: int) -> Iterator[Witness]:
    """Instances of a law about open values that no one object's history can try."""
    sorts = [each.sort for each in family.variables]
    if sum(sort in writer.bindings.objects for sort in sorts) > 1:
        instances = islice(writer.analysis.samples.wide(sorts, family.name), 3 * most)
        distinct = (values for values in instances if len(set(values)) == len(values))
        yield from islice(filter(None, (routed(writer, family, each) for each in distinct)), most)


def _repeats(writer: Writer, values: tuple[Value, ...], sorts: Sequence[Sort] = ()) -> int:
    """Equal elements can hide a mistake, so a witness should have no more than its goal needs."""
    states = [each for each in values if isinstance(each, State)]
    parts = [
        *writer.evaluator.model.parts(*states),
        *zip((s.name for s in sorts), values, strict=False),
    ]
    scalars = [pair for pair in parts if not isinstance(pair[1], State)]
    return len(scalars) - len(set(scalars))

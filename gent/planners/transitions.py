"""Round trips and sneak paths of the state chart, as histories."""

from collections.abc import Iterator

from gent.analysis.model.evaluator import State
from gent.analysis.states.chart import Call, Mode, Transition
from gent.analysis.states.describe import Description
from gent.binding.model import Spelling
from gent.common.names import snake_case
from gent.planners.histories import history_test
from gent.planners.model import Test
from gent.planners.moves import Moves
from gent.planners.planner import Walk
from gent.planners.steps import History, Step
from gent.planners.writer import Writer

_MOST_TRIPS = 16  # From one state. Histories with mixed calls take the rest.


def transition_tests(moves: Moves, description: Description) -> Iterator[Test]:
    writer, chart = moves.writer, description.chart
    if len(chart.examples) < 2:
        return
    for mode, name in description.names.items():
        own = {t: call for t, call in chart.transitions.items() if t.source == mode}
        name = f"{chart.sort.name}{name}" if len(writer.bindings.objects) > 1 else name
        where = f"{name}: {description.formula(mode)}"
        trips = list(_round_trips(moves, description, mode, own))
        about = f"Along the transition tree, then each way out of {where}"
        yield history_test(writer, f"transitions_from_{snake_case(name)}", about, *trips)
        sneaks = list(_sneak_paths(moves, description, own))
        about = f"Each call that is refused, and then as if it had not been made, in {where}"
        yield history_test(writer, f"sneak_paths_in_{snake_case(name)}", about, *sneaks)


def _round_trips(
    moves: Moves, description: Description, mode: Mode, own: dict[Transition, Call]
) -> Iterator[History]:
    """A leaf of the transition tree is a path to a state, and one transition from there."""
    writer = moves.writer
    trips: list[tuple[History, State | None]] = []
    wanted = [(t, call) for t, call in own.items() if t.target is not None]
    for transition, call in sorted(wanted, key=lambda pair: pair[0].target != mode):
        spelling = writer.bindings.first(call.operation)
        step = spelling and writer.router.step(spelling, call.values)
        if not step:
            continue
        at = call.operation.changed or 0
        for index, (history, state) in enumerate(trips):
            # A trip that has stayed in this state can go on, if the call leads the same way.
            values = (*call.values[:at], state, *call.values[at + 1 :])
            after = state and writer.evaluator.apply(call.operation, *values)
            if isinstance(after, State) and description.chart.mode(after) == transition.target:
                trips[index] = [*history, step], after if transition.target == mode else None
                break
        else:
            if len(trips) < _MOST_TRIPS and (start := _reach(writer, description, call.values[at])):
                after = writer.evaluator.apply(call.operation, *call.values)
                trips.append(([*start, step], after if transition.target == mode else None))
    yield from (history for history, _ in trips)


def _sneak_paths(
    moves: Moves, description: Description, own: dict[Transition, Call]
) -> Iterator[History]:
    writer = moves.writer
    by_state: dict[State, list[tuple[Spelling, Call]]] = {}
    for transition, call in own.items():
        at = writer.bindings.position(call.operation)
        for spelling in writer.bindings.spellings.get(call.operation, ()):
            if transition.target is None and not spelling.unchecked and at is not None:
                by_state.setdefault(call.values[at], []).append((spelling, call))
    for state, attempts in by_state.items():
        steps = [step for s, call in attempts if (step := writer.router.step(s, call.values))]
        if steps and (start := _reach(writer, description, state)):
            afterwards = Walk(moves, "afterwards", largest=moves.size(state) + 4)
            afterwards.state = state
            with moves.guessing():
                for _ in range(3):
                    afterwards.attempt(moves.mutators, tries=8)
            yield [*start, *steps, *afterwards.steps]


def _reach(writer: Writer, description: Description, state: State) -> History | None:
    """The way that exploration took to the state, or else the way that it is built."""
    origin, calls = description.chart.path(state)
    if (
        calls
        and origin is None
        and (at := writer.bindings.position(calls[0].operation)) is not None
    ):
        origin = calls[0].values[at]  # An object of another sort, which this one is made from.
    spellings = [writer.bindings.first(call.operation) for call in calls]
    steps = [
        s and writer.router.step(s, call.values) for s, call in zip(spellings, calls, strict=True)
    ]
    if not all(steps):
        origin, steps = state, []
    route = writer.router.route(origin) if origin else None
    if origin and not route:
        return None
    start: History = list(route.steps) if route else []
    if route and len(start) > 12:
        start = [f"{writer.builder(route)}()"]
    return [*start, *(step for step in steps if isinstance(step, Step))]

"""Tests of a state chart: its states, transitions and sneak paths, and pairs of modifiers."""

from collections.abc import Iterator

from gent.analysis.listing import chart_goals
from gent.analysis.model.evaluator import State
from gent.analysis.model.python import operation_name
from gent.analysis.states.chart import Call, Chart, charts
from gent.common.errors import counted
from gent.engine.printing import filled, quoted
from gent.suite.cases import UNREACHABLE, NotRun
from gent.suite.ledger import Ledger
from gent.suite.model import Test
from gent.suite.routes import Route
from gent.suite.sorts import literal
from gent.suite.states import States, rows

_TESTS = {
    "transition": (
        "test_transitions",
        "Each state of the chart, and each call that is accepted there.",
        'suite.follow_paths("transition")',
    ),
    "sneak": (
        "test_sneak_paths",
        "Each call that is refused in each state, in each spelling. It changes nothing.",
        'suite.follow_paths("sneak")',
    ),
    "pair": (
        "test_pairs_of_modifiers",
        "Each modifier after each that it can follow.",
        "suite.try_pairs_of_modifiers()",
    ),
}


class ChartTests:
    def __init__(self, states: States, ledger: Ledger) -> None:
        self.context, self.router, self.ledger = states.context, states.router, ledger
        self.paths: dict[str, None] = {}
        self.pairs: dict[str, list[str]] = {}
        self.names: dict[str, str] = {}
        self._taken: set[str] = set()  # The modifiers that a path ends with.
        for chart in charts(self.context.analysis):
            self._add(chart)

    def tests(self) -> list[Test]:
        return [Test(self.names[kind], *_TESTS[kind][1:]) for kind in _TESTS if kind in self.names]

    def definitions(self) -> Iterator[str]:
        yield from self.paths
        for first, seconds in self.pairs.items():
            yield filled(f"suite.pairs[{quoted(first)}] = [", map(quoted, seconds), "]", 4)

    def _add(self, chart: Chart) -> None:
        ledger = self.ledger
        for goal, subject in chart_goals(self.context.analysis, chart):
            ledger.goals.append(goal)
            kind = "transition" if goal.kind == "state" else goal.kind
            try:
                if goal.kind == "state":
                    self._path(kind, self._reach(chart, subject))
                elif goal.kind == "pair":
                    self._pair(*subject)
                else:
                    self._call(chart, kind, subject)
            except NotRun as reason:
                ledger.not_run[goal.id] = str(reason)
            else:
                if kind not in self.names:
                    self.names[kind] = self.context.names.fresh(_TESTS[kind][0])
                ledger.tested_by[goal.id] = self.names[kind]
        if chart.left_out:
            states = counted(len(chart.examples), "state")
            ledger.notes.append(
                f"the chart of {chart.sort.name} stops at {states}; more are left out"
            )

    def _pair(self, first: str, second: str) -> None:
        operations = [self.context.spec.by_key[each] for each in (first, second)]
        for operation in operations:
            if reason := self.context.bindings.unbound.get(operation):
                raise NotRun(reason)
        first, second = map(operation_name, operations)
        if first not in self._taken:
            raise NotRun(UNREACHABLE)
        self.pairs.setdefault(first, []).append(second)

    def _call(self, chart: Chart, kind: str, call: Call) -> None:
        bindings = self.context.bindings
        if reason := bindings.unbound.get(call.operation):
            raise NotRun(reason)
        if chart.sort not in bindings.objects:
            raise NotRun(f"`{chart.sort.name}` has no objects")
        at = bindings.position(call.operation)
        start = () if at is None else self._reach(chart, call.values[at])
        route = self.router.calls_for(*call)
        if route is None:
            raise NotRun(UNREACHABLE)
        if kind == "sneak":
            spellings = [each for each in bindings.spellings[call.operation] if not each.unchecked]
            if not spellings:
                raise NotRun(f"the domain of `{call.operation.name}` is unchecked")
            methods = [self.context.methods[each] for each in spellings]
            route = (*route[:-1], *(route[-1]._replace(method=each) for each in methods))
        else:
            self._taken.add(operation_name(call.operation))
        self._path(kind, (*start, *route))

    def _reach(self, chart: Chart, state: State) -> Route:
        """The way that the state is built, or else the way that the chart came to it."""
        if chart.sort not in self.context.bindings.objects:
            raise NotRun(f"`{chart.sort.name}` has no objects")
        if (route := self.router.route(state)) is not None:
            return route
        origin, calls = chart.path(state)
        parts = [self.router.route(origin)] if origin else []
        for call in calls:
            is_bound = call.operation in self.context.bindings.spellings
            parts.append(self.router.calls_for(*call) if is_bound else None)
        if None in parts:
            raise NotRun(UNREACHABLE)
        return tuple(call for part in parts for call in part or ())

    def _path(self, kind: str, route: Route) -> None:
        items = [quoted(kind), *rows(self.context, route), literal(("look", 0))]
        self.paths[filled("suite.path(", items, ")", 4)] = None

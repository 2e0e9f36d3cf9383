"""Tests of temporal properties: a trace for each goal and objective, and the engine's searches."""

from collections.abc import Iterable, Iterator
from textwrap import indent

from gent.analysis.goals.listed import ListedGoal
from gent.analysis.model.python import operation_name
from gent.analysis.temporal.atoms import event_operations
from gent.analysis.temporal.calls import Call
from gent.analysis.temporal.goals import goals_of, reaches
from gent.analysis.temporal.monitor import BROKEN
from gent.analysis.temporal.objectives import Trace, openings
from gent.analysis.temporal.properties import Property, read_properties
from gent.analysis.temporal.transitions import Reachability, Transition
from gent.analysis.temporal.world import World
from gent.common import depths
from gent.common.errors import counted
from gent.common.names import Names, snake_case
from gent.engine import programs
from gent.engine.printing import filled, quoted
from gent.language.spec.model import Operation
from gent.suite.ledger import Ledger
from gent.suite.model import Case, Test
from gent.suite.monitors import monitor_definition
from gent.suite.routes import Route
from gent.suite.searches import search_tests
from gent.suite.sorts import literal
from gent.suite.states import States, rows


class PropertyTests:
    def __init__(self, states: States, ledger: Ledger, depth: str) -> None:
        self.context, self.router, self.ledger = states.context, states.router, ledger
        self.paths: dict[str, str] = {}  # The definition of each, by its text.
        self.running: list[Property] = []
        self.planned: list[Test] = []
        analysis, bindings = self.context.analysis, self.context.bindings
        unchecked = {each.operation for each in self.context.methods if each.unchecked}
        self.reaches = reaches(analysis, self._is_bound, unchecked)
        ids = Names()
        for formula, free in reaches(analysis).items():
            bound = self.reaches[formula]
            calls = [(each.inputs.creations, each.inputs.calls) for each in (free, bound)]
            if calls[0] == calls[1] and not unchecked & analysis.spec.domains.keys():
                self.reaches[formula] = free = bound  # One search serves both.
            goals = list(goals_of(free, ids))
            ledger.goals += [goal for goal, _ in goals]
            if reason := self._obstacle(bound):
                ledger.not_run |= {g.id: reason for g, _ in goals if g.status == "witnessed"}
                ledger.untested.append(f"the property {formula.name}, since {reason}")
            else:
                self.running.append(formula)
                self._plan(bound, goals)
        for objective in read_properties(analysis.spec).objectives:
            self._steer(objective, depths.BY_NAME[depth].openings)
        self.events = [
            operation
            for sort in dict.fromkeys(each.sort for each in self.running)
            for operation in event_operations(analysis.spec, sort)
            if operation in bindings.spellings
            and bindings.position(operation) == operation.receiver
        ]

    def tests(self, seed: int) -> list[Test]:
        if not self.running:
            return []
        guided = Test(
            "test_guided_walks",
            "Walks that attempt forbidden calls after the events that might let them through.",
            f"suite.properties.take_guided_walks(seed={seed})",
        )
        loops = Test(
            "test_loops",
            "Many laps of a loop of calls, and then the calls that the properties forbid.",
            f"suite.properties.go_round_loops(seed={seed})",
        )
        searches = [
            test._replace(
                name=self.context.names.fresh(test.name.replace("test_", "test_properties_", 1)),
                body=f"with suite.properties:\n{indent(test.body, '    ')}",
            )
            for test in [guided, *search_tests(Names(), seed, has_objects=False), loops]
        ]
        return [searches[0], *self.planned, *searches[1:]]

    def definitions(self) -> Iterator[str]:
        if not self.running:
            return
        spec = self.context.spec
        events = filled("[", (quoted(operation_name(each)) for each in self.events), "]", 8)
        has_laws = f"has_laws={bool(spec.axioms or spec.domains or spec.entries)}"
        yield filled("suite.properties = Properties(", ["suite", events, has_laws], ")", 4)
        if never := self._never_allowed():
            yield filled("suite.never_allowed = [", map(quoted, never), "]", 4)
        for formula in self.running:
            label = f"[{formula.name}]"
            quote = label, f"{label} {formula.text}", formula.span.source.file_name
            yield filled("suite.quote(", map(literal, quote), ")", 4)
            yield monitor_definition(self.context, formula)
        yield f"suite.lines += {[each.span.line for each in self.running]}"
        yield from self.paths.values()

    def _obstacle(self, reach: Reachability) -> str:
        context = self.context
        if not (reach.inputs.creations and reach.inputs.calls):
            return f"the calls of `{reach.formula.sort.name}` are not bound"
        for atom in reach.formula.alphabet.predicates:
            predicate = atom.operation
            is_defined = context.evaluator.rules.of(predicate)
            if not (is_defined or context.spec.is_defined_by_state(predicate)):
                if predicate not in context.bindings.spellings:
                    return f"`{predicate.name}` is hidden and has no axioms"
        return ""

    def _plan(self, reach: Reachability, goals: list[tuple[ListedGoal, Transition]]) -> None:
        formula, traces = reach.formula, {t: reach.trace(t) for _, t in goals}
        for kind in ("violations", "transitions"):
            own = [(g, t) for g, t in goals if (t.target == BROKEN) == (kind == "violations")]
            found = dict.fromkeys(trace for _, t in own if (trace := traces[t]))
            if not found:
                continue
            # A trace that keeps the monitor where it is, is run by any that goes on from it.
            starts = {each[:-1] for each in found}
            loops = {traces[t] for _, t in own if t.source == t.target}
            name = self.context.names.fresh(f"test_{snake_case(formula.name)}_{kind}")
            body = f"suite.properties.follow({quoted(formula.name)}, trace)"
            cases = self._cases(reach, (e for e in found if e not in starts or e not in loops))
            self.planned.append(Test(name, formula.text, body, ("trace",), cases))
            self.ledger.tested_by |= {goal.id: name for goal, t in own if traces[t]}
        missed = [goal for goal, transition in goals if not traces[transition]]
        for goal in missed:
            if goal.status == "witnessed":
                self.ledger.not_run[goal.id] = "it needs a call that no planned trace can make"
        if undecided := sum(goal.status == "undecided" for goal in missed):
            self.ledger.notes.append(
                f"no trace takes {counted(undecided, 'transition')} of {formula.name}:"
                " the domains or the other properties stand in the way"
            )

    def _steer(self, objective: Property, most: int) -> None:
        reach = next((self.reaches[e] for e in self.running if e.sort == objective.sort), None)
        traces = openings(reach.world, objective, most) if reach else []
        if not reach or not traces:
            self.ledger.notes.append(f"no bound calls meet the objective {objective.name}")
            return
        name = self.context.names.fresh(f"test_properties_after_{snake_case(objective.name)}")
        body = "suite.properties.start_with(trace)"
        self.planned.append(
            Test(name, objective.text, body, ("trace",), self._cases(reach, traces))
        )

    def _cases(self, reach: Reachability, traces: Iterable[Trace]) -> tuple[Case, ...]:
        cases = []
        for trace in traces:
            text = " ".join(map(reach.inputs.show, trace))
            route = [each for call in trace for each in self._route(call) or ()]
            items = [quoted(text), *rows(self.context, route)]
            self.paths[text] = filled("suite.properties.path(", items, ")", 4)
            cases.append(Case("", (quoted(text),)))
        return tuple(cases)

    def _never_allowed(self) -> list[str]:
        """The events that the properties let no trace have."""
        allowed: set[Operation] = set()
        for formula in self.running:
            reach = self.reaches[formula]
            if reach.world.has_laws and not allowed.issuperset(self.events):
                reach = Reachability(World(reach.inputs, reach.world.instances, False), formula)
            taken = [t for t in (*reach.witnesses, *reach.far) if t.target != BROKEN]
            allowed |= {each.operation for each in taken}
        planned = {c.operation for e in self.running for c in self.reaches[e].inputs.calls}
        names = [operation_name(each) for each in self.events if each in planned - allowed]
        self.ledger.notes += [f"no trace was found in which `{e}` may be accepted" for e in names]
        return names

    def _is_bound(self, call: Call) -> bool:
        operation, bindings = call.operation, self.context.bindings
        if operation not in bindings.spellings:
            return False
        return bindings.position(operation) == operation.receiver and bool(self._route(call))

    def _route(self, call: Call) -> Route | None:
        context, values = self.context, call.on(0)
        if set(call.operation.arguments) & set(context.bindings.opaque):
            return None
        if call.operation in context.spec.entries:  # The router would need the object's state.
            method = context.first(call.operation)
            fits = all(sort.allows(each) for sort, each in zip(method.sorts, values, strict=True))
            if not fits or any(at != call.operation.receiver for at in method.objects):
                return None
            return (programs.Call(method, values, 0 if method.gives_object else None),)
        route = self.router.calls_for(call.operation, values)
        if route and call.operation.receiver is not None and call.operation.changed is None:
            return (*route[:-1], route[-1]._replace(target=None))  # The trace stays on its object.
        return route

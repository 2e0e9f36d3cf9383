"""Tests of temporal properties."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gent.analysis.temporal.calls import Call, Repertoire
from gent.analysis.temporal.objectives import openings
from gent.analysis.temporal.properties import Property, read_properties
from gent.analysis.temporal.traces import Effort, Planner, Trace
from gent.analysis.temporal.transitions import Reach, transitions
from gent.analysis.temporal.world import joint_world
from gent.common.errors import counted
from gent.common.names import snake_case
from gent.language.spec.model import Operation, Sort
from gent.planners.model import Case, Section, Test
from gent.planners.steps import Step
from gent.planners.temporal_monitors import monitor_definition
from gent.planners.writer import Writer

_EFFORT = {"quick": Effort(1, 3), "normal": Effort(3, 5), "thorough": Effort(8, 17)}
_OPENINGS = {"quick": 1, "normal": 4, "thorough": 20}
_WALKS = {"quick": (2, 60), "normal": (6, 100), "thorough": (30, 300)}  # How many, and how long.
_LONGEST_ID = 60
_SHORT_LINE, _LONG_LINE = 40, 76  # Of steps: beside the `lambda`, and below it.


def temporal_tests(writer: Writer, depth: str, seed: int) -> tuple[list[Test], list[Section]]:
    properties, objectives = read_properties(writer.spec)
    tests: list[Test] = []
    definitions: list[str] = []
    for sort in dict.fromkeys(each.sort for each in properties):
        own = [each for each in properties if each.sort == sort]
        steering = [each for each in objectives if each.sort == sort]
        subject = _Subject(writer, sort, own, steering)
        if subject.repertoire.creations and subject.repertoire.calls:
            tests += subject.tests(depth, seed)
            definitions += subject.definitions()
        else:
            writer.notes.append(
                f"the properties of {sort.name} are not run: its calls are not bound"
            )
    return tests, [Section("The properties, as monitors.", tuple(definitions))]


class _Subject:
    """The properties of one sort."""

    def __init__(
        self, writer: Writer, sort: Sort, properties: list[Property], objectives: list[Property]
    ) -> None:
        self.writer, self.sort = writer, sort
        self.properties, self.objectives = properties, objectives
        unchecked = {each.operation for each in writer.spellings if each.unchecked}
        self.repertoire = Repertoire(
            writer.analysis,
            properties + objectives,
            self._is_bound,
            writer.bindings.integers,
            unchecked,
        )
        self.world = joint_world(self.repertoire, properties)
        self.monitors = {p: writer.names.fresh(snake_case(p.name).upper()) for p in properties}
        self.calls = writer.names.fresh(f"{snake_case(sort.name).upper()}_CALLS")
        self.uses: Counter[Operation] = Counter()

    def definitions(self) -> Iterator[str]:
        # To get a refused call accepted, the others are tried in this order.
        closing = self.world.closing_operations()
        calls = sorted(self.repertoire.calls, key=lambda call: call.operation in closing)
        spellings = self.writer.bindings.spellings
        steps = [self._step(c, at) for c in calls for at in range(len(spellings[c.operation]))]
        yield f"{self.calls} = [{', '.join(map(self.writer.step, steps))}]"
        for formula, name in self.monitors.items():
            yield f"{name} = {monitor_definition(formula, self.repertoire, self.calls)}"

    def tests(self, depth: str, seed: int) -> Iterator[Test]:
        yield self._walks(*_WALKS[depth], seed)
        planners = [Planner(Reach(self.world, p), _EFFORT[depth], seed) for p in self.properties]
        for each in planners:
            about = "Each violation, from each state."
            yield from self._test(each, "violations", about, each.violations())
            self._note_gaps(each.reach)
        for objective in self.objectives:
            starts = openings(self.world, objective, _OPENINGS[depth])
            if not starts:
                self.writer.notes.append(f"no bound calls meet the objective {objective.name}")
            about = f"Steered by [{objective.name}] {objective.text}"
            for each in planners:
                traces = (trace for start in starts for trace in each.after(start))
                yield from self._test(each, f"after_{snake_case(objective.name)}", about, traces)
        for each in planners:
            about = "Each transition by several routes, with violations attempted on the way."
            yield from self._test(each, "transitions", about, each.transitions())
        for each in planners:
            about = f"Violations after going round each loop {_EFFORT[depth].laps} times."
            yield from self._test(each, "loops", about, each.loops())

    def _walks(self, count: int, length: int, seed: int) -> Test:
        monitors = ", ".join(self.monitors.values())
        creations = [self.writer.step(self._step(each)) for each in self.repertoire.creations]
        creation = creations[0]
        if len(creations) > 1:
            creation = f"[{', '.join(creations)}][seed % {len(creations)}]"
        seeds = range(seed * count, (seed + 1) * count)
        return Test(
            self.writer.names.fresh(f"test_{snake_case(self.sort.name)}_properties_together"),
            "A walk under all the properties, steered by what the object accepts.",
            (f"check_walk([{monitors}], {creation}, length={length}, seed=seed)",),
            ("seed",),
            tuple(Case(str(each), (str(each),)) for each in seeds),
        )

    def _test(
        self, planner: Planner, kind: str, about: str, traces: Iterable[Trace]
    ) -> Iterator[Test]:
        formula, ids = planner.reach.formula, Counter[str]()
        cases = []
        for trace in dict.fromkeys(each for each in traces if each[1:]):
            name = self._id(trace)
            ids[name] += 1
            if ids[name] > 1:
                name += f"-{ids[name]}"
            cases.append(Case(name, (self._steps(trace),)))
        if cases:
            yield Test(
                self.writer.names.fresh(f"test_{snake_case(formula.name)}_{kind}"),
                about,
                (f"check_trace({self.monitors[formula]}, *calls())",),
                ("calls",),
                tuple(cases),
            )

    def _steps(self, trace: Trace) -> str:
        """A function that gives the steps, since their methods are defined below the tests."""
        steps = []
        for call in trace:  # An operation's spellings take turns.
            steps.append(self._step(call, self.uses[call.operation]))
            self.uses[call.operation] += 1
        lines = [""]
        for item in self.writer.items(steps):
            if len(lines[-1] + item) > _LONG_LINE:
                lines.append("")
            lines[-1] += f"{item}, "
        if len(lines) == 1 and len(lines[0]) < _SHORT_LINE:
            return f"lambda: [{lines[0].removesuffix(', ')}]"
        return "\n".join(["lambda: [", *(f"        {e.rstrip()}" for e in lines if e), "    ]"])

    def _id(self, trace: Trace) -> str:
        names = [call.operation.name for call in trace[1:]]
        whole = "-".join(names)
        return whole if len(whole) <= _LONGEST_ID else f"{names[0]}-to-{names[-1]}-in-{len(names)}"

    def _note_gaps(self, reach: Reach) -> None:
        missed = transitions(reach.formula).keys() - reach.witnesses.keys() - reach.far.keys()
        if missed and (missed := missed - reach.ruled_out()):
            self.writer.notes.append(
                f"no trace takes {counted(len(missed), 'transition')} of {reach.formula.name}:"
                " the domains, the other properties or the bindings stand in the way"
            )

    def _is_bound(self, call: Call) -> bool:
        operation, bindings = call.operation, self.writer.bindings
        if (
            operation not in bindings.spellings
            or bindings.position(operation) != operation.receiver
        ):
            return False
        return self.writer.router.step(bindings.spellings[operation][0], call.on(0)) is not None

    def _step(self, call: Call, turn: int = 0) -> Step:
        spellings = self.writer.bindings.spellings[call.operation]
        step = self.writer.router.step(spellings[turn % len(spellings)], call.on(0))
        assert step is not None
        return step

"""Abstract states and transitions, found by running the model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple, cast

from gent.analysis.analyse import Analysis
from gent.analysis.model.evaluator import Evaluator, Missing, Record, State, Value, outcome
from gent.engine.sorts import Draws
from gent.language.spec.formulas import atoms, branched
from gent.language.spec.model import BOOL, INT, TRUE, App, Operation, Sort, Spec, Term, Var
from gent.language.spec.terms import substitute, variables

MOST_STATES = 24
_EXAMPLES_OF_A_STATE = 6
_ARGUMENTS = 12
_MOST_WALKED = 300

Mode = tuple[Value, ...]  # An abstract state: the value of each condition.


class Call(NamedTuple):
    operation: Operation
    values: tuple[Value, ...]


class Transition(NamedTuple):
    source: Mode | None  # None for creation.
    operation: Operation
    target: Mode | None  # None for a refusal.


@dataclass
class Chart:
    evaluator: Evaluator
    sort: Sort
    subject: Var
    conditions: list[Term]
    examples: dict[Mode, list[State]] = field(default_factory=dict)
    transitions: dict[Transition, Call] = field(default_factory=dict)  # Each with a witness.
    arrivals: dict[State, Call] = field(default_factory=dict)  # How each example was reached.
    accepted: set[tuple[Mode, Operation]] = field(default_factory=set)
    left_out: set[Mode] = field(default_factory=set)
    _targets: dict[tuple[Mode | None, Operation], list[Mode | None]] = field(default_factory=dict)
    _modes: dict[State, Mode] = field(default_factory=dict)

    @cached_property
    def _functions(self) -> list[Callable[..., Value]]:
        return [self.evaluator.compiled(each, (self.subject,)) for each in self.conditions]

    def mode(self, state: State) -> Mode:
        if state not in self._modes:
            readings = [outcome(function, [state]) for function in self._functions]
            self._modes[state] = tuple(False if r is Missing.UNDEFINED else r for r in readings)
        return self._modes[state]

    def outcomes(self, source: Mode | None, operation: Operation) -> list[Mode | None]:
        return self._targets.get((source, operation), [])

    def add(self, transition: Transition, call: Call) -> None:
        if transition not in self.transitions:
            self.transitions[transition] = call
            self._targets.setdefault(transition[:2], []).append(transition.target)

    def path(self, state: State) -> tuple[State | None, list[Call]]:
        """The calls that reached the state, and the state they start from if that was given."""
        calls: list[Call] = []
        current: State | None = state
        while current in self.arrivals:
            call = self.arrivals[current]
            calls.append(call)
            at = call.operation.changed
            current = None if at is None else call.values[at]
        return current, calls[::-1]


def charts(analysis: Analysis) -> list[Chart]:
    spec = analysis.spec
    changing = {each.result for each in spec.operations if each.changed is not None}
    sorts = [sort for sort in spec.sorts_of_kind("data") if sort in changing or sort == spec.main]
    return [_Explorer(analysis, sort).explore() for sort in sorts if analysis.families]


def condition_atoms(spec: Spec) -> list[Term]:
    """The atoms that decide whether a call is accepted, or which of its cases applies."""
    formulas = [branched(domain.condition) for domain in spec.domains.values()]
    for entry in spec.entries.values():
        formulas += [entry.requires, *(case.condition for case in entry.cases)]
    return list(dict.fromkeys(atom for formula in formulas for atom in atoms(formula)))


class _Explorer:
    def __init__(self, analysis: Analysis, sort: Sort) -> None:
        self.analysis, self.evaluator, self.spec = analysis, analysis.evaluator, analysis.spec
        self.sort, self.machine = sort, self.spec.machines.get(sort)
        self.subject = self.machine.this if self.machine else Var(sort.name[0].upper(), sort)
        self.events = [each for each in self.spec.operations if self._is_event(each)]
        self._draws = Draws(sort.name)
        witnesses = (
            v for each in analysis.verdicts.values() for v in (each.witness or {}).values()
        )
        states = (each for each in (*witnesses, *analysis.far) if isinstance(each, State | Record))
        self.seeds = self.evaluator.of_sort(dict.fromkeys(states), sort)
        if self.machine:
            walked = analysis.samples.deep_states(sort)
            self.seeds += walked[:: 1 + len(walked) // _MOST_WALKED]
        self.chart = Chart(self.evaluator, sort, self.subject, self._conditions())

    def explore(self) -> Chart:
        chart, pending = self.chart, list[State]()
        for creator in self.spec.operations:
            if creator.result == self.sort and self._is_creator(creator):
                for values in islice(
                    self.analysis.samples.tuples(creator.arguments), 3 * _ARGUMENTS
                ):
                    self._try(None, Call(creator, values), pending)
        self._spread(pending)
        # Witnesses that z3 found, and far states, lie where small steps do not lead.
        far = set(self.analysis.far)
        for seed in self.seeds:
            if self._admit(seed, always=seed in far):
                self._spread([seed])
        return chart

    def _is_creator(self, operation: Operation) -> bool:
        return operation.new if self.machine else self.sort not in operation.arguments

    def _is_event(self, operation: Operation) -> bool:
        """Whether it is a call that can change the state, or be refused."""
        if self.machine:
            entry = self.spec.entries.get(operation)
            if entry is None or operation.new or operation.home != self.sort:
                return False
            return operation.constructor or entry.cases[-1].condition != TRUE
        can_refuse = operation in self.spec.domains and not operation.gives_state
        return self.sort in operation.arguments and (operation.result == self.sort or can_refuse)

    def _spread(self, pending: list[State]) -> None:
        for state in pending:
            for operation in self.events:
                for values in self._arguments(operation, state):
                    self._try(self.chart.mode(state), Call(operation, values), pending)

    def _try(self, source: Mode | None, call: Call, pending: list[State]) -> None:
        entry = self.spec.entries.get(call.operation)
        if entry is None:
            self._record(source, call, self.evaluator.apply(call.operation, *call.values), pending)
            return
        outcomes = self.evaluator.outcomes(entry, *call.values)
        if outcomes is None or isinstance(outcomes, Missing):
            return
        if not outcomes:
            self._record(source, call, Missing.UNDEFINED, pending)
        for each in outcomes[:1]:  # The class makes the choices, so a test cannot count on others.
            if each.state and not each.blocks:
                self._record(source, call, each.state, pending)

    def _record(self, source: Mode | None, call: Call, after: Value, pending: list[State]) -> None:
        chart, operation = self.chart, call.operation
        if after is Missing.UNDEFINED:
            if source is not None:
                chart.add(Transition(source, operation, None), call)
            return
        if source is not None:
            chart.accepted.add((source, operation))
        if operation.result != self.sort or isinstance(after, Missing):
            return
        target = self.chart.mode(after)
        if Missing.OPEN in target:
            return
        is_new = Transition(source, operation, target) not in chart.transitions
        if self._admit(after, always=False, news=is_new):
            chart.arrivals[after] = call
            pending.append(after)
        if target in chart.examples:
            chart.add(Transition(source, operation, target), call)

    def _admit(self, state: State, always: bool, news: bool = True) -> bool:
        chart, mode = self.chart, self.chart.mode(state)
        if Missing.OPEN in mode:
            return False
        if mode not in chart.examples and len(chart.examples) == MOST_STATES:
            chart.left_out.add(mode)
            return False
        examples = chart.examples.setdefault(mode, [])
        room = _EXAMPLES_OF_A_STATE * (4 if always else 2 if news else 1)
        if state in examples or len(examples) >= max(1, room // (1 + len(self.events) // 10)):
            return False
        examples.append(state)
        return True

    def _arguments(self, operation: Operation, state: State) -> Iterator[tuple[Value, ...]]:
        samples, at = self.analysis.samples, operation.arguments.index(self.sort)
        if self.machine:
            for values in islice(samples.tuples(operation.arguments[1:]), 3):
                yield (state, *values)
            if operation.arguments[1:]:
                walks, entry = samples.walks(self.machine), self.spec.entries[operation]
                yield from walks.arguments(entry, cast(Record, state), self._draws, 5)
            return
        pools: list[list[Value]] = []
        for sort in operation.arguments:
            if self.evaluator.is_state(sort):
                pools.append(samples.values(sort, 3))
                continue
            held = [
                p for name, p in islice(self.evaluator.model.parts(state), 6) if name == sort.name
            ]
            if sort == INT:
                held = [1, *samples.edges(state)]
            elif sort.kind == "parameter" and sort not in self.evaluator.algebra.sizes:
                held = [max(held, default=-1) + 1, *held[:1]]
            pools.append(list(dict.fromkeys([*held, *samples.scalars(sort)])))
        pools[at] = [state]
        fewest = sorted(
            islice(product(*(range(len(pool)) for pool in pools)), 2000),
            key=lambda i: (max(i), sum(i)),
        )
        if INT in operation.arguments:
            most = _ARGUMENTS * (1 + len(samples.integers) // 12)
        else:
            most = max(4, len(self.spec.operations) // 4)
        for indexes in fewest[:most]:
            yield tuple(pool[index] for pool, index in zip(pools, indexes, strict=True))

    def _conditions(self) -> list[Term]:
        """Predicates, enumerations and the parts of domains that speak of the state alone."""
        spec, subject = self.spec, self.subject
        found: list[Term] = [subject] if spec.is_enumeration(self.sort) else []
        for operation in spec.operations:
            is_finite = operation.result == BOOL or spec.is_enumeration(operation.result)
            if operation in spec.lets:
                continue  # A `let` that matters here is in a condition.
            if operation.arguments == (self.sort,) and is_finite and operation.result != self.sort:
                found.append(App(operation, (subject,)))
        found.sort(key=lambda each: each.sort == BOOL)
        for atom in condition_atoms(spec):
            if [each.sort for each in variables(atom)] == [self.sort]:
                found.append(substitute(atom, {variables(atom)[0]: subject}))
        states = [*self.analysis.samples.values(self.sort, 60), *self.seeds]
        if self.evaluator.is_state(self.sort) and not self.machine:
            states += self.analysis.samples.deep_states(self.sort)
        kept: list[Term] = []
        groups = [0] * len(states)  # States have one number until a condition tells them apart.
        for condition in dict.fromkeys(found):
            function = self.evaluator.compiled(condition, (subject,))
            column = [outcome(function, [each]) for each in states]
            if Missing.OPEN in column:
                continue
            pairs = list(zip(groups, column, strict=True))
            numbers = {pair: at for at, pair in enumerate(dict.fromkeys(pairs))}
            # A comparison that the earlier conditions settle adds no state.
            if isinstance(condition, App | Var) or len(numbers) > len(set(groups)):
                kept.append(condition)
                groups = [numbers[pair] for pair in pairs]
        return kept

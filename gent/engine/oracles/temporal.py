"""Temporal properties as an oracle: each call that an object accepts is an event for its monitors.

The spec's own oracle runs inside, to work out hidden predicates and to keep to unchecked domains.
Its verdicts are left to the other tests, so here a refusal is only no event.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from ..methods import Method
from ..model import Open, Term, Undefined
from ..programs import Gives
from ..sorts import Booleans, FrozenDict, Sort
from .base import REFUSED, Expected, Oracle, Prediction, Question, Refusal, Violation, describe
from .breaches import Breach, but_receiver
from .choices import facts_of, term_of
from .monitors import OTHER, Advance, Event, Monitor, Variable
from .possible import possibilities
from .predictions import Refused
from .spec import SpecOracle

_MOST_KEPT = 30_000


class Traced(NamedTuple):
    """The state of an object. An event is pending while the predicates after it are being read."""

    model: Any  # Its state for the spec's oracle. None if there are no laws, or it has broken one.
    monitors: FrozenDict  # The instances of each monitor that follows it.
    pending: Event = ()
    truths: FrozenDict = FrozenDict()
    question: Event | None = None
    unknown: str = ""  # A predicate whose value was needed, and could not be had.


class TemporalOracle(Oracle):
    asks_afterwards = True
    refusal_share = 0.6  # To attempt violations is the point.

    def __init__(
        self, spec: SpecOracle, events: Collection[str], cite: Callable[[str], str], has_laws: bool
    ) -> None:
        self.spec, self.system, self.cite, self.has_laws = spec, spec.system, cite, has_laws
        self.monitors: list[Monitor] = []
        self.events = events  # The operations whose calls are events.
        self._predictions: dict[tuple[Method, tuple[Any, ...]], Prediction] = {}
        self._advances: dict[Any, Advance] = {}
        self._work = 0

    @property
    def effort(self) -> int:  # type: ignore[override]
        return self.spec.effort + self._work

    def reset(self) -> None:
        self.spec.reset()
        self._predictions.clear()
        self._advances.clear()

    def predict(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        if (prediction := self._predictions.get((method, values))) is None:
            if len(self._predictions) > _MOST_KEPT:
                self._predictions.clear()
                self._advances.clear()
            prediction = self._predictions[method, values] = self._work_out(method, values)
        return prediction

    def _work_out(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        self._work += 5
        models = [each.model if type(each) is Traced else each for each in values]
        inner = None
        if self.has_laws and all(models[at] is not None for at in method.objects):
            inner = self.spec.predict(method, tuple(models))
        if inner is not None and inner.expected is not Expected.FORBIDDEN:
            return _Try(self, method, values, inner)
        # The model cannot tell whether the call is inside its domain, or it is not.
        is_unchecked = self.spec.clauses[method].unchecked or self.spec.model.machines
        if not (is_unchecked and self.has_domain(method.operation)):
            return _Try(self, method, values, None)
        held_back = Prediction()
        held_back.expected = Expected.FORBIDDEN
        states = {term_of(models[at]): values[at] for at in method.objects}
        held_back.questions = [
            Question(name, tuple([states.get(each, each) for each in asked]))
            for name, asked in (inner.questions if inner else ())
            if all(each in states for each in asked if type(each) is Term)
        ]
        return held_back

    def may_refuse(self, method: Method) -> bool:
        return self.spec.clauses[method].may_refuse or self.has_domain(method.operation)

    def has_domain(self, operation: str) -> bool:
        return self.spec.model.signatures[operation].domain is not None

    def start(self, method: Method, model: Any) -> Traced:
        """An object that an observer hands out has a past, and so no monitor can follow it."""
        is_new = method.constructor or not method.objects
        own = [e for e in self.monitors if e.sort is method.result and is_new]
        return Traced(model, FrozenDict({each: each.start() for each in own}))

    def advances(self, state: Traced) -> dict[Monitor, Advance]:
        """What the pending event does to each monitor, by the predicates that are known so far."""
        found = {}
        for monitor, instances in state.monitors.items():
            key = monitor, instances, state.pending, state.truths if monitor.predicates else None
            if key not in self._advances:
                self._work += 3 * len(instances)
                self._advances[key] = monitor.advance(instances, key[2], state.truths)
            found[monitor] = self._advances[key]
        return found

    def settle(self, state: Traced, asks: bool = True) -> Traced:
        """Take the pending event, or stop at a predicate to ask the class for. Raises a Breach."""
        while True:
            advances = self.advances(state)
            for monitor, advance in advances.items():
                if advance.broken:
                    quote = self.cite(f"[{monitor.name}]")
                    raise Breach(monitor, advance.broken[0], state.pending, self.events, quote)
            wanted = [each for advance in advances.values() for each in advance.wanted]
            question = next((each for each in wanted if each not in state.truths), None)
            if question is None:
                monitors = FrozenDict({each: e.instances for each, e in advances.items()})
                unknown = wanted[0][0] if wanted and asks else state.unknown
                return Traced(state.model, monitors, unknown=unknown)
            truth = self._by_the_model(state, question)
            if truth is None and asks and self._can_ask(state, question):
                return state._replace(question=question)
            state = state._replace(truths=FrozenDict({**state.truths, question: truth}))

    def _by_the_model(self, state: Traced, question: Event) -> bool | None:
        """A predicate is false outside its domain. If it is hidden, the axioms give its value."""
        if state.model is None:
            return None
        truths = {self._in_state(state, each, question) for each in possibilities(state.model)}
        return truths.pop() if len(truths) == 1 else None

    def _in_state(self, state: Traced, model: Any, question: Event) -> bool | None:
        name, *values = question
        signature = self.spec.model.signatures[name]
        sort = next(iter(state.monitors)).sort
        values.insert(signature.arguments.index(sort.name), term_of(model))
        self.spec.model.believe(facts_of(model))
        try:
            truth = bool(signature.value(*values))
        except Open as doubt:
            return False if isinstance(doubt, Undefined) else None
        return None if name in self.system.spellings else truth

    def _can_ask(self, state: Traced, question: Event) -> bool:
        if question[0] not in self.system.spellings:
            return False
        asking = state._replace(question=question)
        return self.predict(*self.questions_after(asking)[0]).expected is not Expected.FORBIDDEN

    def questions_after(self, state: Any) -> Sequence[tuple[Method, tuple[Any, ...]]]:
        if state.question is None:
            return ()
        name, *values = state.question
        method = self.system.spellings[name][0]
        values.insert(method.receiver, state)
        return [(method, tuple(values))]

    def waited(self, state: Any, seconds: Fraction) -> Any:
        if state.model is None:
            return state
        return state._replace(model=self.spec.waited(state.model, seconds))

    def is_move(self, method: Method) -> bool:
        return method.gives_object or method.operation in self.events

    def same_as(self, state: Any) -> Any:
        return None if state.model is None else self.spec.same_as(state.model), state.monitors

    def relevant(self, state: Any) -> Mapping[Sort, Sequence[Any]]:
        """The values that the formulas name, those that the monitors tell apart, and the spec's."""
        found: dict[Sort, dict[Any, None]] = {}
        for monitor, instances in state.monitors.items():
            for name, *patterns in monitor.events.values():
                for method in self.system.spellings.get(name, ())[:1]:
                    for sort, each in zip(but_receiver(method, method.sorts), patterns):  # noqa: B905
                        if each is not None and type(each) is not Variable:
                            found.setdefault(sort, {})[each] = None
            for at, sort in enumerate(monitor.variables.values()):
                values = (each[at] for each in instances if each[at] is not OTHER)
                found.setdefault(sort, {}).update(dict.fromkeys(values))
        for sort, held in () if state.model is None else self.spec.relevant(state.model).items():
            found.setdefault(sort, {}).update(dict.fromkeys(held))
        return {sort: list(values) for sort, values in found.items()}


class _Try(Prediction):
    """One attempted call. `inner` is what the spec's oracle expects of it, if that can tell."""

    def __init__(
        self, oracle: TemporalOracle, method: Method, values: Any, inner: Prediction | None
    ) -> None:
        self.oracle, self.method, self.inner = oracle, method, inner
        self.before: Any = None if method.receiver is None else values[method.receiver]
        self.event = (method.operation, *but_receiver(method, values))
        self.is_event = method.operation in oracle.events
        self.is_asked = self.before is not None and self.before.question == self.event
        self.changes = method.gives_object and method.result is method.owner
        clauses = oracle.spec.clauses[method]
        # Whatever the cause, each way of refusing that the line names will do.
        ways = {n: [(way, None) for way, _ in getattr(clauses, n)] for n in ("raises", "refuses")}
        self.refusing = Refused(replace(clauses, **ways), ())  # type: ignore[arg-type]
        self.may_refuse = oracle.may_refuse(method)
        if inner is not None:
            self.expected = inner.expected
        elif self.may_refuse:
            self.expected = Expected.EITHER
        if self.is_event:
            self._plan()

    def _plan(self) -> None:
        model = self.inner.state if self.inner and self.changes else self.before.model
        pending = self.before._replace(model=model, pending=self.event)
        advances = self.oracle.advances(pending)
        against = [(each, e.broken[0].states) for each, e in advances.items() if e.broken]
        try:
            self.state = self.oracle.settle(pending, asks=False)
        except Breach as breach:
            self.expected, self.may_refuse = Expected.REFUSAL, True
            self.rules = against or [(breach.monitor, breach.broken.states)]
        if self.expected is not Expected.REFUSAL:
            self.rules = [(each, e) for each in advances for e in advances[each].transitions]

    def raised(self, error: Exception) -> Any:
        try:
            outcome = self.inner.raised(error) if self.inner else None
        except Violation:
            outcome = None
        if outcome is None and not (self.may_refuse and _passes(self.refusing.raised, error)):
            crash = Violation(f"raised {describe(error)}")
            crash.culprit = self.before.pending[0] if self.is_asked else self.method.operation
            raise crash
        return self._refused(outcome.state if type(outcome) is Refusal else outcome)

    def _refused(self, model: Any = None) -> Refusal:
        if self.is_asked:
            return Refusal(self._answered(False if self.oracle.has_domain(self.event[0]) else None))
        if model is None or self.before is None:
            return REFUSED
        return Refusal(self.before._replace(model=model))

    def returned(self, result: Any) -> Any:
        if self.may_refuse and _passes(self.refusing.returned, result):
            return self._refused()
        if self.is_asked:
            return self._answered(bool(result))
        before, model = self.before, self._model_after(result)
        if self.method.gives_object and not self.changes:
            if self.is_event:
                self.receiver_state = self._taken(before)
            return self.oracle.start(self.method, model)
        if before is None:
            return None
        if self.changes or model is not None:
            before = before._replace(model=model)
        if self.is_event:
            return self._taken(before)
        if self.changes and not self.method.is_wait:  # No monitor can follow such a change.
            return before._replace(monitors=FrozenDict())
        return before

    def _model_after(self, result: Any) -> Any:
        if self.inner is None:
            return None
        try:
            state = self.inner.returned(result)
        except Violation:
            return self.inner.state
        return None if type(state) is Refusal else state

    def _taken(self, state: Traced) -> Traced:
        try:
            return self.oracle.settle(state._replace(pending=self.event))
        except Breach as breach:
            raise breach.shown_by("was accepted", self.refusing.check) from None

    def _answered(self, truth: bool | None) -> Traced:
        truths = FrozenDict({**self.before.truths, self.event: truth})
        try:
            return self.oracle.settle(self.before._replace(truths=truths, question=None))
        except Breach as breach:
            check = Gives(Booleans("bool"), not truth)
            raise breach.shown_by(f"was {str(truth).lower()}", check) from None


def _passes(judge: Callable[[Any], Any], outcome: Any) -> bool:
    try:
        judge(outcome)
    except Violation:
        return False
    return True

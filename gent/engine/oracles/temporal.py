"""Temporal properties as an oracle: each call that an object accepts is an event for its monitors.

The spec's own oracle runs inside, to work out hidden predicates and to keep to unchecked domains.
Its verdicts are left to the other tests, so here a refusal is only no event.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..methods import Method
from ..model import Open, Term, Undefined
from ..sorts import FrozenDict, Sort
from .attempts import Attempt, Traced
from .base import Expected, Oracle, Prediction, Question
from .breaches import Breach, but_receiver
from .choices import facts_of, term_of
from .monitors import OTHER, Advance, Event, Monitor, Variable
from .possible import possibilities
from .spec import SpecOracle

_MOST_KEPT = 30_000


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
            return Attempt(self, method, values, inner)
        # The model cannot tell whether the call is inside its domain, or it is not.
        is_unchecked = self.spec.clauses[method].unchecked or self.spec.model.machines
        if not (is_unchecked and self.has_domain(method.operation)):
            return Attempt(self, method, values, None)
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
            unread = dict.fromkeys(each for each in wanted if each not in state.truths)
            if not unread:
                monitors = FrozenDict({each: e.instances for each, e in advances.items()})
                unknown = wanted[0][0] if wanted and asks else state.unknown
                return Traced(state.model, monitors, unknown=unknown)
            truths = {
                each: truth
                for each in unread
                if (truth := self._by_the_model(state, each)) is not None
                or not (asks and self._can_ask(state, each))
            }
            if not truths:
                return state._replace(question=next(iter(unread)))
            state = state._replace(truths=FrozenDict({**state.truths, **truths}))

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
            for sort, value in self._constants(monitor):
                found.setdefault(sort, {})[value] = None
            for at, sort in enumerate(monitor.variables.values()):
                values = (each[at] for each in instances if each[at] is not OTHER)
                found.setdefault(sort, {}).update(dict.fromkeys(values))
        for sort, held in () if state.model is None else self.spec.relevant(state.model).items():
            found.setdefault(sort, {}).update(dict.fromkeys(held))
        return {sort: list(values) for sort, values in found.items()}

    def _constants(self, monitor: Monitor) -> Iterator[tuple[Sort, Any]]:
        for name, *patterns in monitor.events.values():
            for method in self.system.spellings.get(name, ())[:1]:
                for sort, each in zip(but_receiver(method, method.sorts), patterns, strict=True):
                    if each is not None and type(each) is not Variable:
                        yield sort, each

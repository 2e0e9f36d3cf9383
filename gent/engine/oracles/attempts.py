"""What temporal properties expect of one attempted call, and where it leaves the object."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ..methods import Method
from ..programs import Gives
from ..sorts import Booleans, FrozenDict
from .base import REFUSED, Expected, Prediction, Refusal, Violation, describe
from .breaches import Breach, but_receiver
from .monitors import Event
from .predictions import Refused

if TYPE_CHECKING:
    from .temporal import TemporalOracle


class Traced(NamedTuple):
    """The state of an object. An event is pending while the predicates after it are being read."""

    model: Any  # Its state for the spec's oracle. None if there are no laws, or it has broken one.
    monitors: FrozenDict  # The instances of each monitor that follows it.
    pending: Event = ()
    truths: FrozenDict = FrozenDict()
    question: Event | None = None
    unknown: str = ""  # A predicate whose value was needed, and could not be had.


class Attempt(Prediction):
    """One attempted call. `inner` is what the spec's oracle expects of it, if that can tell."""

    def __init__(
        self, oracle: "TemporalOracle", method: Method, values: Any, inner: Prediction | None
    ) -> None:
        self.oracle, self.method, self.inner = oracle, method, inner
        self.before: Any = None if method.receiver is None else values[method.receiver]
        self.event = (method.operation, *but_receiver(method, values))
        self.is_event = method.operation in oracle.events
        self.is_asked = self.before is not None and self.before.question == self.event
        if self.before is not None and self.before.question and not self.is_asked:
            self.before = oracle.settle(self.before, asks=False)  # The read could not be made.
        self.changes = method.gives_object and method.result is method.owner
        clauses = oracle.spec.clauses[method]
        # Whatever the cause, each way of refusing that the line names will do.
        raises = [(way, None) for way, _ in clauses.raises]
        refuses = [(way, None) for way, _ in clauses.refuses]
        self.refusing = Refused(replace(clauses, raises=raises, refuses=refuses), ())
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

"""Following the abstract state of each object of one monitored class."""

import reprlib
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gent.analysis.model.evaluator import Missing, State, Value
from gent.analysis.model.python import operation_name
from gent.engine.methods import state_after
from gent.language.spec.model import Sort, Spec
from gent.monitoring.footprints import Footprint, footprint
from gent.monitoring.judge import Fault, Judge, Reading
from gent.monitoring.oracle import Facts
from gent.monitoring.patterns import Key, Pattern
from gent.monitoring.violations import CallerViolation, ClassViolation

_MOST_FACTS = 100
_FEWEST_CHANGES = 24  # Between two looks at the length of a history.
_UNFIT_ELEMENTS = ("unhashable", "not supported between")  # In the words of a TypeError.


@dataclass(eq=False)
class Track:
    reference: "weakref.ref[Any]"  # Kept for its callback, which drops this track.
    state: State | None = None
    seen: Footprint | None = None  # How the object looked when the state was right.
    facts: Facts = field(default_factory=dict)
    lost: str = ""
    doubt: str = ""  # Why a bound call went unchecked, if one has since the object was last seen.
    is_busy: bool = False
    changes_left: int = 0  # Until the length of the history is next looked at.

    def lose(self, reason: str) -> None:
        self.state, self.seen, self.facts, self.lost = None, None, {}, self.lost or reason


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    function: Callable[..., Any]
    patterns: Sequence[Pattern]
    positions: dict[str, int]
    only_reads: bool


class _Inside(threading.local):
    active = False  # The calls that the class makes itself are not the program's.


class Tracker:
    def __init__(self, judge: Judge, sort: Sort, base: type) -> None:
        self.judge, self.oracle, self.sort, self.base = judge, judge.oracle, sort, base
        self.subclass = base
        self.tracks: dict[int, Track] = {}
        self.unfollowed: dict[str, str] = {}
        self._inside = _Inside()
        self._lock = threading.RLock()  # For the model. It is never held during the real call.
        self._calls_under_way = 0

    def call(self, method: Method, receiver: Any, args: Any, keywords: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        track, inside = self.tracks.get(id(receiver)), self._inside
        if inside.active:
            if track and not track.is_busy:
                self._pass_over(method, track)
            return method.function(receiver, *args, **keywords)
        given: dict[Key, Any] = dict(enumerate(args))
        for name, value in keywords.items():
            given[method.positions.get(name, name)] = value
        inside.active = True
        try:
            with self._lock:
                readings = self._before(method, receiver, track, given)
                if readings:
                    self._calls_under_way += 1
            held = track if track and not track.is_busy else None
            if held:
                held.is_busy = True
            result, raised = None, None
            try:
                result = method.function(receiver, *args, **keywords)
            except BaseException as failure:
                raised = failure
                raise
            finally:
                if held:
                    held.is_busy = False
                if readings:
                    with self._lock:
                        self._calls_under_way -= 1
                        self._after(method, receiver, given, readings, result, raised)
                del raised  # It would keep this frame, and so the object, in a cycle.
            return result
        finally:
            inside.active = False

    def is_intact(self, subject: Any, track: Track) -> bool:
        if track.seen is not None:
            now = self._footprint(subject)
            if now is None or now.marks != track.seen.marks:
                track.lose(
                    track.doubt or "it was changed in a way that the spec has no binding for"
                )
        return track.state is not None

    def _before(
        self, method: Method, receiver: Any, track: Track | None, given: dict[Key, Any]
    ) -> list[Reading]:
        """The ways to read the call. Those inside their domains, if there are any."""
        __tracebackhide__ = True
        if track and track.is_busy:
            track.lose("two threads called it at once")
        elif track and method.name == "__init__":
            track.lose("it was initialised again")
        if method.name != "__init__" and (track is None or track.state is None):
            return []
        if self.oracle.is_cluttered and not self._calls_under_way:
            self._collect()
        readings = []
        if method.patterns and (track is None or track.lost or self.is_intact(receiver, track)):
            readings = [r for each in method.patterns if (r := self._read(each, receiver, given))]
        inside = [each for each in readings if each.expected is not Missing.UNDEFINED]
        checked = inside or [each for each in readings if not each.spelling.unchecked]
        if readings and not checked and all(each.spelling.unchecked for each in method.patterns):
            call, domain = self._show(method, given), self.judge.domain_of(readings[0].operation)
            raise CallerViolation(f"the caller is to blame: {call} is outside its domain\n{domain}")
        if track and not checked:
            self._pass_over(method, track)
        return checked

    def _read(self, pattern: Pattern, receiver: Any, given: dict[Key, Any]) -> Reading | None:
        reals = pattern.match(receiver, given)
        if reals is None:
            return None
        operation, values = pattern.spelling.operation, []
        for sort, real in zip(operation.arguments, reals, strict=True):
            if (value := self._abstract(sort, real, receiver)) is None:
                return None
            values.append(value)
        track = self.tracks.get(id(receiver))
        facts = track.facts if track else {}
        if facts:
            facts.pop((operation_name(operation), tuple(values)), None)  # It may choose again.
        self.oracle.believe(facts)
        expected = self.oracle.expected(operation, values)
        if expected is Missing.OPEN and operation in self.oracle.spec.domains:
            domain = self.oracle.spec.domains[operation]
            scope: Any = dict(zip(domain.call.operands, values, strict=True))
            if self.oracle.evaluator.value(domain.condition, scope) is not True:
                if track:
                    track.doubt = f"the model could not tell whether `{operation.name}` was allowed"
                return None
        return Reading(pattern, reals, tuple(values), expected)

    def _abstract(self, sort: Sort, real: Any, receiver: Any) -> Value:
        """The model's value for an argument, or None if it has none."""
        if sort != self.sort:
            return self.oracle.abstract(sort, real)
        track = self.tracks.get(id(real))
        if track and not track.is_busy and (real is receiver or self.is_intact(real, track)):
            return track.state
        return None

    def _pass_over(self, method: Method, track: Track) -> None:
        """Let a call go unchecked. If it changes the object, a whole footprint will show that."""
        if track.seen and not (track.seen.complete or method.only_reads):
            unbound = f"`{method.name}` may have changed it, and the spec has no such call"
            track.lose(track.doubt or unbound)

    def _after(
        self,
        method: Method,
        receiver: Any,
        given: dict[Key, Any],
        readings: list[Reading],
        result: Any,
        raised: BaseException | None,
    ) -> None:
        __tracebackhide__ = True
        track = self.tracks.get(id(receiver))
        if track and track.lost and method.name != "__init__":
            return
        self.oracle.believe(track.facts if track else {})
        try:
            if raised is not None and _is_beyond_the_spec(raised, self.oracle.spec):
                if track:
                    self._pass_over(method, track)
            elif result is not NotImplemented:
                self._check(receiver, track, readings, result, raised)
        except Fault as fault:
            if axiom := self.oracle.broken_parameter_axiom():
                if track:
                    track.lose(f"its elements break the axiom at {axiom.span.place}")
                return
            if track:
                track.lose("it has broken the spec")
            call = self._show(method, given)
            message = f"the class is to blame: {call} {fault.happened}\n{fault.quoted}"
            raise ClassViolation(message.rstrip()) from raised

    def _check(
        self,
        receiver: Any,
        track: Track | None,
        readings: list[Reading],
        result: Any,
        raised: BaseException | None,
    ) -> None:
        judge, spec = self.judge, self.oracle.spec
        change = None
        if readings[0].expected is Missing.UNDEFINED:
            judge.check_refused(readings, result, raised)
        elif not any(
            spec.may_refuse(each.operation) and judge.is_refusal(each, result, raised)
            for each in readings
        ):
            if raised is not None:
                raise Fault(f"raised {raised!r} inside its domain")
            for each in readings:
                if each.operation.result == self.sort:
                    judge.check_returned(each, result)
                    change = change or each
                else:
                    judge.check_observed(each, result)
        subject = self._changed(change, receiver, result) if change else None
        if change and subject is not None:
            state = change.expected
            if self.oracle.model.facts:  # What the class returned may decide the state.
                state = self.oracle.evaluator.apply(change.operation, *change.values)
            self._enter(subject, state, track.changes_left if track else 0)
        if track and subject is not receiver:
            self._look_at(receiver, track)  # Even an observer may rearrange the insides.
            if len(track.facts) > _MOST_FACTS:
                track.facts = {}

    def _changed(self, reading: Reading, receiver: Any, result: Any) -> Any:
        """The object that is in the new state, if it is one that can be followed."""
        style, changed = reading.spelling.style, reading.operation.changed
        if reading.pattern.receiver is None:
            return receiver
        if style == "does" and changed is not None:
            return reading.reals[changed]
        subject = state_after(receiver, result) if style == "either" else result
        if type(subject) is self.base:  # A persistent class names itself in making its results.
            with suppress(TypeError):
                subject.__class__ = self.subclass
        return subject if isinstance(subject, self.subclass) else None

    def _enter(self, subject: Any, state: State | Missing, changes_left: int) -> None:
        key, tracks = id(subject), self.tracks
        if key not in tracks:
            tracks[key] = Track(weakref.ref(subject, lambda _: tracks.pop(key, None)))
        track = tracks[key]
        if isinstance(state, Missing):
            track.lose("the model could not work out what state it is in")
            return
        track.state, track.facts, track.lost = state, {}, ""
        track.changes_left = changes_left - 1
        self._look_at(subject, track)
        if track.changes_left < 0 and (seen := track.seen):
            track.state, size = self.oracle.shortened(state, seen.size if seen.complete else None)
            track.changes_left = max(size // 2, _FEWEST_CHANGES)

    def _look_at(self, subject: Any, track: Track) -> None:
        track.seen, track.doubt = self._footprint(subject), ""
        if track.seen is None:
            track.lose("another thread was changing it")

    def _footprint(self, subject: Any) -> Footprint | None:
        is_token = _never if self.oracle.is_ordered else self.oracle.ranks.has_by_identity
        try:
            return footprint(subject, is_token)
        except RuntimeError:
            return None

    def _collect(self) -> None:
        tracks = list(self.tracks.copy().values())
        for track in tracks:
            track.facts = {}
        self.oracle.collect([each.state for each in tracks if each.state is not None])

    def _show(self, method: Method, given: dict[Key, Any]) -> str:
        shown = (
            f"{key}={reprlib.repr(value)}" if isinstance(key, str) else reprlib.repr(value)
            for key, value in given.items()
        )
        suffix = "" if method.name == "__init__" else f".{method.name}"
        return f"{self.base.__name__}{suffix}({', '.join(shown)})"


def _never(_: Any) -> bool:
    return False


def _is_beyond_the_spec(raised: BaseException, spec: Spec) -> bool:
    """An interrupt, or elements that cannot be hashed or compared. A spec's elements all can."""
    if isinstance(raised, MemoryError | RecursionError) or not isinstance(raised, Exception):
        return True
    # Any call may be the first to compare two elements: a heap's `pop` does.
    is_unfit = isinstance(raised, TypeError) and any(
        each in str(raised) for each in _UNFIT_ELEMENTS
    )
    return is_unfit and bool(spec.sorts_of_kind("parameter"))

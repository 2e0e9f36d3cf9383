"""Putting each call on a monitored object to the oracle, and saying who is to blame."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from gent.engine.methods import state_after
from gent.engine.oracles.base import Expected, Refusal, Violation
from gent.engine.oracles.predictions import FORBIDDEN
from gent.monitoring.live import LiveSpec
from gent.monitoring.patterns import Key, Pattern
from gent.monitoring.readings import Call, Member, Reader, Reading
from gent.monitoring.tracks import NOT_MADE, Track, Tracks
from gent.monitoring.violations import CallerViolation, ClassViolation

_UNFIT_ELEMENTS = ("unhashable", "not supported between")  # In the words of a TypeError.
_ALLOWED = (Expected.ACCEPTANCE, Expected.EITHER)


class _Inside(threading.local):
    active = False  # The calls that the class makes itself are not the program's.


class Tracker:
    def __init__(self, live: LiveSpec, patterns: Sequence[Pattern], base: type) -> None:
        self.live, self.base, self.tracks = live, base, Tracks(live)
        self.reader = Reader(live, patterns, self.tracks.intact)
        self.unfollowed: dict[str, str] = {}
        self._warned: set[tuple[str, str]] = set()
        self._inside = _Inside()
        self._lock = threading.RLock()  # For the model. It is never held during the real call.

    def call(self, member: Member, receiver: Any, args: Any, keywords: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        track, inside = self.tracks.by_id.get(id(receiver)), self._inside
        if inside.active:
            if track and not track.is_busy:
                self._pass_over(member, track)
            return member.function(receiver, *args, **keywords)
        given: dict[Key, Any] = dict(enumerate(args))
        for name, value in keywords.items():
            given[member.positions.get(name, name)] = value
        inside.active = True
        try:
            call = Call(member, receiver, given, track)
            with self._lock:
                is_followed = self._admit(call)
            if not is_followed:
                return member.function(receiver, *args, **keywords)
            return self._follow(call, args, keywords)
        finally:
            inside.active = False
            if self.tracks.unsent:
                self.tracks.warn(2)

    def _admit(self, call: Call) -> bool:
        """Whether the call is on an object whose state is known, or makes one."""
        member, receiver, _, track = call
        if track and track.is_busy:
            self.tracks.lose(track, "two threads called it at once")
        elif member.name == "__init__":
            if track:
                self.tracks.lose(track, "it was initialised again", warn=False)
            return True
        if track is None and member.patterns:
            self.tracks.lose(self.tracks.add(receiver), NOT_MADE)
        if track is None or track.lost:
            return False
        self.live.tidy(self.tracks.states)
        is_idle = member.only_reads and not member.patterns
        return is_idle or self.tracks.is_intact(receiver, track)

    def _follow(self, call: Call, args: Any, keywords: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        member, receiver, given, track = call
        # An iterator's items are known only once the class has taken them.
        if is_recorded := member.takes_iterables and call.record_iterators():
            args = [given[at] for at in range(len(args))]
            keywords = {name: given[member.positions.get(name, name)] for name in keywords}
        with self._lock:
            readings = [] if is_recorded else self._readings(call, is_made=False)
            presumed = None if readings else self.reader.presume(call)
            if track:
                if track.is_busy:
                    self.tracks.lose(track, "two threads called it at once")
                track.is_busy = True
        result, raised = None, None
        try:
            result = member.function(receiver, *args, **keywords)
        except BaseException as failure:
            raised = failure
            raise
        finally:
            with self._lock:
                if track:
                    track.is_busy = False
                if not (track and track.lost) or member.name == "__init__":
                    readings = self._readings(call, is_made=True) if is_recorded else readings
                    if not self._is_judged(call, readings, result, raised):
                        self._go_without(call, presumed, raised)
            del raised  # It would keep this frame, and so the object, in a cycle.
        return result

    def _readings(self, call: Call, is_made: bool) -> list[Reading]:
        """The ways to read the call: those inside their domains, or else those to be refused."""
        __tracebackhide__ = True
        readings = list(self.reader.readings(call))
        checked = [each for each in readings if each.prediction.expected in _ALLOWED]
        checked = checked or [e for e in readings if e.prediction.expected is Expected.REFUSAL]
        if checked or not readings:
            return checked
        method = readings[0].pattern.method
        if any(each.prediction is not FORBIDDEN for each in readings):
            self._leave_unchecked(call, readings[0], "the model cannot work it out there")
        elif not is_made and all(self.live.is_unchecked(e.method) for e in call.member.patterns):
            happened = f"{call.show()} is outside its domain"
            if not readings[0].presumed:
                quotes = self.live.oracle.clauses[method].quotes("domain")
                raise CallerViolation("\n".join([f"the caller is to blame: {happened}", *quotes]))
            self._lose(call, f"{happened} if {readings[0].presumed}")
        return []

    def _is_judged(
        self, call: Call, readings: list[Reading], result: Any, raised: BaseException | None
    ) -> bool:
        __tracebackhide__ = True
        if not readings or result is NotImplemented:
            return False
        if raised is not None and self._is_beyond_the_spec(raised, readings):
            return False
        try:
            states = self._verdicts(call, readings, result, raised)
        except Violation as violation:
            happened = f"{call.show()} {violation.happened}"
            is_unseen = call.track and call.track.seen and not call.track.seen.complete
            if axiom := self.live.parameters.broken_axiom():
                self._lose(call, f"its elements break the axiom at {axiom.span.place}")
            elif is_unseen and any(each.has_changed() for each in self.live.elements.values()):
                self._lose(call, "one of its elements was changed")
            elif presumed := next((each.presumed for each in readings if each.presumed), ""):
                self._lose(call, f"{happened}. The class is to blame if {presumed}")
            else:
                if call.track:
                    self.tracks.lose(call.track, "it has broken the spec", warn=False)
                message = "\n".join([f"the class is to blame: {happened}", *violation.because])
                raise ClassViolation(message) from raised
            return True
        if states:
            self._go_on(call, states, result)
        return bool(states)

    def _verdicts(
        self, call: Call, readings: list[Reading], result: Any, raised: Any
    ) -> list[tuple[Reading, Any]]:
        """What the oracle gives for each reading. To be refused in the way of one is enough."""
        states, violations = [], []
        for each in readings:
            prediction, method = each.prediction, each.pattern.method
            if isinstance(result, Iterator) and self.live.reads_items(method):
                self._leave_unchecked(call, each, "to look at its result would use that up")
                if method.gives_object and not prediction.is_open:
                    states.append((each, prediction.state))
                continue
            if self.live.is_summarised(prediction):
                self._leave_unchecked(call, each, "the history is too long to keep in full")
            try:
                if raised is not None:
                    state = prediction.raised(raised)
                else:
                    state = prediction.returned(not result if each.pattern.negated else result)
            except Violation as violation:
                violations.append(violation)
                continue
            except Exception:
                self._leave_unchecked(call, each, "its result cannot be compared")
                continue
            if type(state) is Refusal:
                return [(each, state)]
            states.append((each, state))
        try:
            if violations:
                raise violations[0]
        finally:
            del violations
        return states

    def _go_on(self, call: Call, states: list[tuple[Reading, Any]], result: Any) -> None:
        receiver, track, changed = call.receiver, call.track, None
        for reading, state in states:
            if type(state) is Refusal:
                state = state.state
            elif reading.pattern.method.gives_object:
                if (
                    changed is None
                    and (changed := self._changed(reading, call, result)) is not None
                ):
                    changes_left = track.changes_left if track else 0
                    self.tracks.enter(changed, state, reading.presumed, changes_left)
                continue
            if state is not None and track and changed is not receiver:
                track.state = state
        if track and changed is not receiver and not track.lost:
            self.tracks.look_at(receiver, track)  # Even an observer may rearrange the insides.

    def _changed(self, reading: Reading, call: Call, result: Any) -> Any:
        """The object that is in the new state, if it is one that can be followed."""
        method = reading.pattern.method
        if reading.pattern.receiver is None:
            return call.receiver
        if method.style == "does" and method.receiver is not None:
            return reading.reals[method.receiver]
        subject = state_after(call.receiver, result) if method.style == "either" else result
        if type(subject) is self.base:  # A persistent class names itself in making its results.
            with suppress(TypeError):
                subject.__class__ = self.live.subclass
        return subject if isinstance(subject, self.live.subclass) else None

    def _go_without(self, call: Call, presumed: Any, raised: BaseException | None) -> None:
        """Go on after a call that was not checked."""
        member, receiver, _, track = call
        is_new = member.name == "__init__"
        if presumed is not None and raised is None:
            is_seen = track and track.seen and track.seen.complete
            if not (track and is_seen) or self.tracks.has_changed(receiver, track):
                earlier = f"{track.presumed} and " if track and track.presumed else ""
                presumption = f"{call.show()} adds the items one by one"
                self.tracks.enter(receiver, presumed, earlier[:200] + presumption, 0)
        elif is_new and raised is None:
            (track := self.tracks.add(receiver)).lost = ""
            self.tracks.lose(track, NOT_MADE)
        elif track:
            self._pass_over(member, track)
            if not member.only_reads:
                self.tracks.is_intact(receiver, track)

    def _pass_over(self, member: Member, track: Track) -> None:
        """Let a call go unchecked. If it changes the object, a whole footprint will show that."""
        if track.seen and not (track.seen.complete or member.only_reads):
            unbound = f"`{member.name}` may have changed it, and the spec has no such call"
            self.tracks.lose(track, track.unsure or unbound)

    def _leave_unchecked(self, call: Call, reading: Reading, reason: str) -> None:
        method = reading.pattern.method
        if call.track and method.gives_object:
            call.track.unsure = f"`{method.operation}` could not be checked: {reason}"
        if (method.operation, reason) not in self._warned:
            self._warned.add((method.operation, reason))
            subject = f"`{method.operation}` on a {self.tracks.name}"
            self.tracks.unsent.append(f"gent does not check {subject}, since {reason}")

    def _lose(self, call: Call, reason: str) -> None:
        self.tracks.lose(call.track or self.tracks.add(call.receiver), reason)

    def _is_beyond_the_spec(self, raised: BaseException, readings: list[Reading]) -> bool:
        """An interrupt, or an argument or an element that is not what the spec has in mind."""
        if isinstance(raised, MemoryError | RecursionError) or not isinstance(raised, Exception):
            return True
        if any(each.is_foreign for each in readings):
            return True
        # Any call may be the first to compare two elements: a heap's `pop` does.
        is_unfit = any(each in str(raised) for each in _UNFIT_ELEMENTS)
        return isinstance(raised, TypeError) and is_unfit and bool(self.live.elements)

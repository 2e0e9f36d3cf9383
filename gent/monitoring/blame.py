"""Putting the readings of a call to the oracle, and saying who is to blame for what it rejects."""

from typing import Any

from gent.engine.methods import NEW_OBJECT, state_after
from gent.engine.oracles.base import Expected, Refusal, Violation
from gent.monitoring.readings import Call, Reader, Reading
from gent.monitoring.tracks import Tracks
from gent.monitoring.violations import CallerViolation, ClassViolation

Verdicts = list[tuple[Reading, Any]]  # Each reading, with what its prediction gave.

_UNFIT_ELEMENTS = ("unhashable", "not supported between")  # In the words of a TypeError.
_ALLOWED = (Expected.ACCEPTANCE, Expected.EITHER)


class Blame:
    def __init__(self, reader: Reader, tracks: Tracks) -> None:
        self.reader, self.tracks, self.live = reader, tracks, tracks.live
        self._warned: set[tuple[str, str]] = set()

    def readings(self, call: Call, is_made: bool) -> list[Reading]:
        """The ways to read the call: those inside their domains, or else those to be refused."""
        __tracebackhide__ = True
        readings = list(self.reader.readings(call))
        checked = [each for each in readings if each.prediction.expected in _ALLOWED]
        checked = checked or [e for e in readings if e.prediction.expected is Expected.REFUSAL]
        if checked or not readings:
            return checked
        method, live = readings[0].pattern.method, self.live
        if readings[0].prediction.blocks:
            self._leave_unchecked(call, readings[0], "the call waits for another thread")
        elif not all(live.breaks_duty(e.pattern.method, e.values, e.prediction) for e in readings):
            self._leave_unchecked(call, readings[0], "the model cannot work it out there")
        elif not is_made and all(live.has_duty(each.method) for each in call.member.patterns):
            happened = f"{call.show()} is outside its domain"
            if not readings[0].presumed:
                quotes = self.live.oracle.clauses[method].quotes("domain")
                raise CallerViolation("\n".join([f"the caller is to blame: {happened}", *quotes]))
            self._lose(call, f"{happened} if {readings[0].presumed}")
        return []

    def verdicts(
        self, call: Call, readings: list[Reading], result: Any, raised: BaseException | None
    ) -> Verdicts:
        """Empty if the call goes unchecked. Raises a ClassViolation."""
        __tracebackhide__ = True
        if not readings or result is NotImplemented:
            return []
        if raised is not None and self._is_beyond_the_spec(raised):
            return []
        try:
            return self._put_to_oracle(call, readings, result, raised)
        except Violation as violation:
            if raised is not None and any(each.is_foreign for each in readings):
                return []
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
        return []

    def _put_to_oracle(
        self, call: Call, readings: list[Reading], result: Any, raised: Any
    ) -> Verdicts:
        """What the oracle gives for each reading. One that finds a refusal settles the call."""
        receiver, violations = call.receiver, []
        states: Verdicts = []
        for each in readings:
            prediction, method = each.prediction, each.pattern.method
            if self.live.would_use_up(method, prediction, result):
                self._leave_unchecked(call, each, "to look at its result would use that up")
                if prediction.state is not None and not prediction.is_open:
                    states.append((each, prediction.state))
                continue
            if self.live.is_summarised(prediction):
                self._leave_unchecked(call, each, "the history is too long to keep in full")
            try:
                if raised is not None:
                    state = prediction.raised(raised)
                elif method.may_give_value and state_after(receiver, result) is not receiver:
                    state = prediction.returned(NEW_OBJECT)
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

    def _is_beyond_the_spec(self, raised: BaseException) -> bool:
        """An interrupt, or elements that cannot be hashed or compared. A spec's all can."""
        if isinstance(raised, MemoryError | RecursionError) or not isinstance(raised, Exception):
            return True
        # Any call may be the first to compare two elements: a heap's `pop` does.
        is_unfit = any(each in str(raised) for each in _UNFIT_ELEMENTS)
        return isinstance(raised, TypeError) and is_unfit and bool(self.live.elements)

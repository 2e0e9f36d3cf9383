"""Running programs: each call is made on the class, and its outcome is put to the oracle."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from .clocks import Clock, CutShort
from .guards.limits import Overrun
from .guards.wall import Blocked, Wall
from .methods import NEW_OBJECT, Method, System, state_after
from .observing import Observations, broken_claim
from .oracles.base import Expected, Oracle, Prediction, Question, Refusal, Violation
from .oracles.possible import reusable
from .programs import Call, Compare, Program, Raises, Satisfies, Step
from .sorts import ListOf, NotOfSort, Sort
from .sorts.opaque import Seen, is_known, paths_to

_FORBIDDEN = Expected.FORBIDDEN
_CUT_SHORT = "not tried in full: long waits, since the class has timers that keep going off"
_MOST_QUESTIONS = 8  # Before one call.


class Session:
    """What the runs of one test share, and the count of what they checked."""

    def __init__(self, system: System, oracle: Oracle) -> None:
        self.system = system
        self.judge_by(oracle)
        self.calls = 0
        self.accepted: Counter[Method] = Counter()
        self.refusals: dict[tuple[Method, type], Exception | None] = {}  # One of each kind.
        self.banned: set[Method | str] = set()  # Methods, or "==", that are known to fail.
        self.notes: list[str] = []  # For the summary: what was covered, and what was not.
        self.wall: Wall | None = None
        self.stopped: dict[Method | None, str] = {}  # What each would have done beyond the wall.
        self._loop: Any = None

    def judge_by(self, oracle: Oracle) -> None:
        self.oracle, self.observations = oracle, Observations(self.system, oracle)

    def ban(self, operation: str) -> None:
        self.banned.update(self.system.spellings.get(operation, [operation]))

    def bans(self, program: Program) -> bool:
        return any(getattr(step, "method", None) in self.banned for step in program)

    def leave_untested(self, method: Method | None, blocked: Blocked) -> None:
        self.banned.add(method or "==")
        code = method.code.text if method else "=="
        self.stopped[method] = f"`{code}` {blocked.advice}"
        self.notes.append(f"not tested: {self.stopped[method]}")

    def wait_for(self, coroutine: Any) -> Any:
        if self._loop is None:
            from .awaiting import Loop

            self._loop = Loop()
        return self._loop.wait_for(coroutine)

    def close(self) -> None:
        if self._loop is not None:
            self._loop.close()
            self._loop = None


class Subject:
    """An object under test, and the state that the oracle says it is in."""

    __slots__ = ("helpers", "real", "sort", "state")

    def __init__(self, real: Any, sort: Sort, state: Any, helpers: dict[str, Any]) -> None:
        self.real, self.sort, self.state, self.helpers = real, sort, state, helpers


class Run:
    """One program's objects. With `trace`, it keeps each single call that its steps come to."""

    def __init__(self, session: Session, trace: bool = False) -> None:
        self.session, self.system, self.oracle = session, session.system, session.oracle
        self.objects: dict[int, Subject] = {}
        self.trace: list[Step] | None = [] if trace else None
        self.method: Method | None = None  # That of the latest call.
        self.result: Any = None  # What the latest call gave.
        self.hands_on_results = False  # Whether a test reads them too, after the oracle has.
        self.refusal: Refusal | None = None  # How it was refused, if it was made and it was.
        self.error: Exception | None = None
        self.has_slipped = False  # Whether time has passed otherwise than the waits said.
        self._made: list[tuple[Subject, Any]] = []
        self.shadow = self.oracle.shadow(self) if self.oracle.shadow else None
        self._outer = [(sort, sort.seen) for sort in self.system.opaque]  # Runs nest.
        for sort in self.system.opaque:
            sort.seen = Seen()

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, kind: Any, *_: Any) -> None:
        if kind is None:
            self.close()
        else:
            with suppress(Exception):
                self.close()

    def play(self, program: Program) -> None:
        """Steps on objects that were never made are passed over."""
        objects = self.objects
        for step in program:
            for number in step.uses:
                if number not in objects:
                    break
            else:
                step.play(self)

    def free_number(self) -> int:
        return max(self.objects, default=-1) + 1

    def predict(self, method: Method, args: Sequence[Any]) -> Prediction:
        values = list(args)
        for at in method.objects:
            values[at] = self.objects[args[at]].state
        return self.oracle.predict(method, tuple(values))

    def call(
        self,
        method: Method,
        args: tuple[Any, ...],
        target: int | None = None,
        prediction: Prediction | None = None,
    ) -> bool:
        """Make one call, unless the oracle forbids it, and say whether it was accepted."""
        if prediction is None or self.has_slipped:
            prediction = self.predict(method, args)
        if prediction.questions:
            prediction = self._ask_first(method, args, prediction)
        self.refusal = None
        if prediction.expected is _FORBIDDEN:
            return False
        if self._outer and not all(map(is_known, method.sorts, args)):
            return False
        objects, session, reals = self.objects, self.session, list(args)
        for at in method.objects:
            reals[at] = objects[args[at]].real
        receiver = None if method.receiver is None else objects[args[method.receiver]]
        self.method = method
        if self.shadow:
            prediction = self.shadow.expect(Call(method, args, target), prediction)
            if prediction is None:
                return False
        session.calls += 1
        if self.trace is not None:
            self.trace.append(Call(method, args, target))
        try:
            for at, convert in method.conversions:
                reals[at] = convert(args[at])
        except NotOfSort:  # An argument's own constructor has turned it away.
            if self.trace is not None:
                self.trace.pop()
            return False
        error = None
        helpers = self._helpers(method, receiver) if self.system.collaborators else {}
        clock = helpers.get("clock")
        started = clock.take_over() if isinstance(clock, Clock) else None
        try:
            result = method.function(*reals, **helpers) if helpers else method.function(*reals)
            if self.system.awaits:
                result = session.wait_for(result)
            if self.hands_on_results and isinstance(self.oracle.result_of(method), ListOf):
                result = reusable(result)
        except MemoryError:
            raise Overrun("ran out of memory", "memory") from None
        except Exception as raised:
            error = raised
        if started is not None and error is None and type(result) is CutShort:
            self.result = result
            self._end_wait_early(helpers["clock"], started)
            return True
        try:
            if error is None:
                self.result = result
                is_new = method.may_give_value and _is_new_object(receiver, result)
                state = prediction.returned(NEW_OBJECT if is_new else result)
            else:
                state = prediction.raised(error)
        except Violation as violation:
            raise violation from error
        except Exception as late:  # A result may be lazy, or fail to compare.
            raise Violation(f"gave a result that raises {late!r}", _consumed(method)) from late
        if type(state) is Refusal:
            self._note_refusal(method, receiver, state, error)
            if started is not None:
                self._pass_time(helpers["clock"], started, None)
            if self.oracle.asks_afterwards and receiver is not None:
                self._ask_afterwards(receiver)
            return False
        session.accepted[method] += 1
        if self._outer and self.trace is not None:
            self._trace_opaque_values(self.trace)
        if method.gives_object:
            made = self._assign(method, receiver, reals, state, helpers, target)
            if prediction.receiver_state is None or receiver is None:
                receiver = made
            else:
                receiver.state = prediction.receiver_state
        elif state is not None and receiver is not None:
            receiver.state = state
        if started is not None:
            self._pass_time(helpers["clock"], started, receiver if method.is_wait else None)
        if self.oracle.asks_afterwards and receiver is not None:
            self._ask_afterwards(receiver)
        return True

    def look(self, number: int) -> None:
        subject, banned = self.objects[number], self.session.banned
        state = subject.state
        for method, before, after, prediction in self.session.observations.reads(subject):
            if method not in banned:
                known = prediction if subject.state is state else None
                self.call(method, (*before, number, *after), None, known)

    def compare(self, left: int, right: int | None) -> None:
        one, other = self.objects[left], None if right is None else self.objects[right]
        if "==" in self.session.banned or not getattr(one.sort, "comparable", False):
            return
        equal = False if other is None else self.oracle.equal(one.state, other.state)
        if equal is None:
            return
        self.method = None
        self.session.calls += 1
        if self.trace is not None:
            self.trace.append(Compare(left, right, "{0} == {1}"))
        if broken := broken_claim(one.real, object() if other is None else other.real, equal):
            claim, error = broken
            if self.trace is not None:
                self.trace[-1] = Compare(left, right, claim)
            raise Violation(f"raised {error!r}" if error else "is false") from error

    def answer(self, question: Question, numbers: Sequence[int]) -> bool:
        """Read a value from those of these objects that are in the states asked about."""
        method = self.system.spellings.get(question.operation, [None])[0]
        if method is None or method.gives_object:
            return False
        by_state = {self.oracle.same_as(self.objects[each].state): each for each in numbers}
        args = list(question.values)
        for at in method.objects:
            args[at] = by_state.get(self.oracle.same_as(args[at]))
            if args[at] is None:
                return False
        return self.call(method, tuple(args))

    def close(self) -> None:
        """End the life of every object, the newest first."""
        failures = []
        for subject, real in reversed(self._made):
            try:
                cleanup = self.system.function(self.system.cleanups[subject.sort])
                self._invoke(cleanup, [real], subject.helpers)
            except Exception as failure:
                if real is subject.real:  # A spent object may object.
                    failures.append(failure)
        self._made = []
        if self.shadow:
            self.shadow.close()
        for sort, seen in self._outer:
            sort.seen = seen
        if wall := self.session.wall:
            wall.empty()
            wall.check()
        if failures:
            raise failures[0]

    def _ask_first(self, method: Method, args: Sequence[Any], prediction: Prediction) -> Prediction:
        numbers = [args[at] for at in method.objects]
        for _ in range(_MOST_QUESTIONS if len(numbers) == 1 else 0):
            if not any(self.answer(each, numbers) for each in prediction.questions):
                break
            prediction = self.predict(method, args)
        return prediction

    def _ask_afterwards(self, subject: Subject) -> None:
        for method, values in self.oracle.questions_after(subject.state)[:1]:
            number = next((n for n, each in self.objects.items() if each is subject), None)
            args = [number if at in method.objects else each for at, each in enumerate(values)]
            self.call(method, tuple(args))  # That call asks the next question.

    def _pass_time(self, clock: Clock, started: float, but: Subject | None) -> None:
        """Time that passed in a call has passed for every object on that clock."""
        if clock.now != started:
            seconds = Fraction(clock.now) - Fraction(started)
            self.has_slipped |= but is None
            for subject in {id(each): each for each in self.objects.values()}.values():
                if subject is not but and subject.helpers.get("clock") is clock:
                    subject.state = self.oracle.waited(subject.state, seconds)

    def _end_wait_early(self, clock: Clock, started: float) -> None:
        self._pass_time(clock, started, None)
        if _CUT_SHORT not in self.session.notes:
            self.session.notes.append(_CUT_SHORT)
        if self.trace is not None:
            call: Any = self.trace[-1]
            self.trace[-1] = call._replace(args=(call.args[0], Fraction(clock.now - started)))

    def _trace_opaque_values(self, trace: list[Any]) -> None:
        """A script keeps each such value where it first appears."""
        kept = {(sort, number) for step in trace for sort, number, _ in getattr(step, "keeps", ())}
        keeps = [
            (sort, number, next(paths_to(value, self.result), "{}"))
            for sort in self.system.opaque
            for number, value in enumerate(sort.seen.values)
            if (sort, number) not in kept
        ]
        trace[-1] = trace[-1]._replace(keeps=tuple(keeps))

    def _note_refusal(
        self, method: Method, receiver: Subject | None, refusal: Refusal, error: Exception | None
    ) -> None:
        self.refusal, self.error = refusal, error
        if refusal.check is None:
            self.session.refusals.setdefault((method, type(error)), error)
        else:
            self.session.accepted[method] += 1
        if refusal.state is not None and receiver is not None:
            receiver.state = refusal.state
        if self.trace is not None:
            call: Any = self.trace[-1]
            check = refusal.check or (Raises(("Exception",)) if error else None)
            self.trace[-1] = call._replace(check=check, style="does", was_refused=True)

    def _assign(
        self,
        method: Method,
        receiver: Subject | None,
        reals: list[Any],
        state: Any,
        helpers: dict[str, Any],
        target: int | None,
    ) -> Subject:
        style, real = method.style, self.result
        if style == "either" and receiver is not None:
            real = state_after(receiver.real, real)
            style = "does" if real is receiver.real else "is"
            if self.trace is not None:
                call: Any = self.trace[-1]
                self.trace[-1] = call._replace(style=style)
        if style == "is" or receiver is None:
            assert method.result is not None
            subject = Subject(real, method.result, state, helpers)
        else:
            subject, receiver.state = receiver, state
            if style == "gives":
                subject.real = self._successor(method, reals, helpers) if method.gives else real
        if style != "does" and subject.sort in self.system.cleanups:
            self._made.append((subject, subject.real))
        if target is not None:
            self.objects[target] = subject
        return subject

    def _successor(self, method: Method, reals: list[Any], helpers: dict[str, Any]) -> Any:
        try:
            return self._invoke(method.successor, reals, helpers)
        except Exception as error:
            raise Violation(f"raised {error!r}") from error

    def _helpers(self, method: Method, receiver: Subject | None) -> dict[str, Any]:
        """An object shares the collaborators of the one it is made from, if that is of its sort."""
        helpers = receiver.helpers if receiver else {}
        if method.result in self.system.collaborators and method.result is not method.owner:
            helpers = dict(helpers)
            for name, code in self.system.collaborators[method.result].items():
                helpers[name] = self._invoke(self.system.function(code), [], helpers)
        return helpers

    def _invoke(self, function: Any, reals: Sequence[Any], helpers: dict[str, Any]) -> Any:
        self.session.calls += 1
        if isinstance(clock := helpers.get("clock"), Clock):
            clock.take_over()
        result = function(*reals, **helpers)
        return self.session.wait_for(result) if self.system.awaits else result


def _is_new_object(receiver: Subject | None, result: Any) -> bool:
    return receiver is not None and state_after(receiver.real, result) is not receiver.real


def _consumed(method: Method) -> Satisfies | None:
    """A check that does to a result what comparing it did."""
    if method.result is None or method.gives_object:
        return None
    return Satisfies("bool(result) in (True, False)" if method.result.is_plain else "[*result]")

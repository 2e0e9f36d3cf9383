"""A reference with no spec beside it: it has the whole say, and it guides the search."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from math import isinf
from numbers import Number
from typing import Any

from ..guards.swallowing import is_from_a_raise
from ..methods import Method
from ..programs import Call
from ..running import Run, Subject
from ..search.insides import insides
from ..search.walker import Walker
from ..sorts import Draws, Sort
from ..sorts.opaque import picked
from .base import Prediction, Refusal
from .outcomes import Outcome
from .reference import Agreement, Anything, Reference, Shadow, largest_number

_MOST_HELD, _MOST_PARTS, _LONGEST_VALUE = 12, 1500, 4000
_WAITS = (1, 2, 0.5, 0.25, 3, 5, 10, 30, 60, 300, 3600, 86_400)  # In seconds.
_TICK = 1 / 64  # Floats and microseconds both hold it exactly.
# These write out every digit of a number, in native code that may never look for signals.
_TO_INTEGERS = ("__int__", "__floor__", "__ceil__", "__trunc__", "__round__", "as_integer_ratio")


class Waits(Sort):
    is_plain = True

    def small(self, count: int) -> Sequence[Any]:
        return _WAITS[:count]

    def draw(self, draws: Draws) -> Any:
        return draws.pick(_WAITS)


class Twin:
    """An object's state: its twin in the reference, and the latest values that were in play."""

    def __init__(self, subject: Subject, held: dict[Sort, list[Any]]) -> None:
        self.subject, self.held = subject, held


class ReferenceOracle(Anything):
    """It predicts nothing, since the reference has the whole say. It only guides the search."""

    def same_as(self, state: Any) -> Any:
        found = insides(state.subject.real, *state.subject.helpers.values())
        self.effort += len(found.fingerprint) // 4
        return found.fingerprint

    def relevant(self, state: Any) -> Mapping[Sort, Sequence[Any]]:
        held: dict[Sort, list[Any]] = state.held
        return held

    def improved(self, method: Method, args: tuple[Any, ...], walker: Walker) -> tuple[Any, ...]:
        """A wait is often as long as a number that the object was given, or that its code names."""
        if _is_wait(method) and walker.draws.chance(0.7):
            held = walker.subject.state.held
            sorts = {sort for each in walker.search.system.methods for sort in each.sorts}
            numbers = [
                sort.to_python(each)
                for sort in sorts
                if sort.name in ("int", "float", "wait")
                for each in (*held.get(sort, ()), *sort.constants)
            ]
            if spans := sorted(each for each in numbers if _TICK < each < 10**7):
                step = walker.draws.pick((0, 0, 0, _TICK, -_TICK))
                span = _part_of(walker.draws.pick(spans), walker)
                return args[0], max(_TICK, round(span / _TICK) * _TICK + step)
        return args


def _is_wait(method: Method) -> bool:
    return bool(method.sorts) and type(method.sorts[-1]) is Waits


def _part_of(span: float, walker: Walker) -> float:
    """All of it, or half, or what is left of it if it began at some earlier call."""
    calls = (each for each in walker.program[-_MOST_HELD:] if isinstance(each, Call))
    waits = [e.args[-1] for e in calls if _is_wait(e.method)]
    rests = [span - each for each in accumulate(reversed(waits)) if each < span]
    return walker.draws.pick((span, span, span / 2, walker.draws.pick(rests or [span])))


class Leader(Shadow):
    """With no spec, a call that the reference cannot answer for is not made."""

    def __init__(self, reference: Reference, run: Run) -> None:
        super().__init__(reference, run)
        system: Any = reference.system
        self.traits: Mapping[Method, Collection[str]] = system.traits
        self.held: dict[Sort, list[Any]] = {}
        self.multiplied = 0

    def expect(self, call: Call, prediction: Prediction) -> Prediction | None:
        traits = self.traits[call.method]
        self.spend(1)
        if self.is_over or ("multiplies" in traits and self._is_large(call)):
            return None
        if call.method.operation in _TO_INTEGERS and self._is_astronomical(call):
            return None
        is_read = call.method.objects and not call.method.gives_object
        if is_read and call.method in self.reference.varies and len(self.calls) > _MOST_HELD:
            return None  # Each such read costs a replay of the whole history.
        wanted = self.lead(call)
        # Arguments of a wrong type are gent's mistake, and the reference promises nothing of them.
        if wanted is None or ("guessed" in traits and is_accident(wanted.error)):
            return None
        return _Following(self, call, wanted, prediction)

    def spend(self, work: int) -> None:
        self.run.oracle.effort += work

    def keep_id(self, method: Method, result: Any) -> None:
        """Where the reference has made up a new id, this result stands for it from now on."""
        ours, theirs = method.gives_id, self.reference.counterparts[method].gives_id
        if ours and theirs and len(ours[0].seen.values) < len(theirs[0].seen.values):
            ours[0].seen.values.append(picked(result, ours[1]))

    def twin(self, call: Call, result: Any) -> Twin | None:
        subject = self.side.run.objects.get(-1 if call.target is None else call.target)
        if subject is None:
            return None
        pairs = [
            (s, v) for s, v in zip(call.method.sorts, call.args, strict=True) if not s.is_object
        ]
        for sort, value in pairs:
            pairs += list(sort.parts(value))[:3]
        # A result may be an id that later calls take.
        for sort in self.held:
            is_small = type(result) is str or (type(result) is int and abs(result) < 10_000)
            if is_small and sort.name == type(result).__name__:
                if call.method not in self.reference.varies:
                    pairs.append((sort, result))
        for sort, value in pairs:
            self.held[sort] = [value, *self.held.get(sort, ())][:_MOST_HELD]
        return Twin(subject, self.held)

    def _is_astronomical(self, call: Call) -> bool:
        """Whether it is on a number too large or small for a float, as Decimal("1e999999") is."""
        subject = self.side.run.objects.get(call.args[0]) if call.uses else None
        number: Any = subject and subject.real
        with suppress(Exception):
            if issubclass(type(number), Number):
                nearest = float(number)
                return (isinf(nearest) or not nearest) and bool(number != nearest)
        return False

    def _is_large(self, call: Call) -> bool:
        objects = self.side.run.objects
        found = insides(*(objects[each].real for each in call.uses if each in objects))
        marks = found.fingerprint
        if not found.is_whole:  # Its size cannot be seen, so it may have only a few such calls.
            self.multiplied += 1
        self.spend(len(marks) // 4)
        if any(hasattr(objects[each].real, "__len__") for each in call.uses if each in objects):
            if len(marks) * largest_number(call) > 3 * _MOST_PARTS:  # It may repeat its items.
                return True
        sizes = (
            e.bit_length() if type(e) is int else len(e)
            for e in marks
            if type(e) in (int, str, bytes)
        )
        return (
            self.multiplied > 4
            or len(marks) > _MOST_PARTS
            or max(sizes, default=0) > _LONGEST_VALUE
        )


class _Following(Agreement):
    shadow: Leader

    def _judged(self, given: Outcome, state: Any) -> Any:
        state = super()._judged(given, state)
        if type(state) is Refusal or not self.call.method.gives_object:
            return state
        self.shadow.keep_id(self.call.method, given.result)
        twin = self.shadow.twin(self.call, self.wanted.result)
        return twin or Twin(Subject(None, Sort(""), None, {}), {})


def is_accident(error: BaseException | None) -> bool:
    """Whether a call tripped over an argument's type, and did not refuse it with a `raise`."""
    return isinstance(error, TypeError | AttributeError) and not is_from_a_raise(error)

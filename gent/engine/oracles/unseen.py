"""A choice among endless values that its own result does not show, but a later one may.

The calls since the choice are kept, and judged again with each new call. The values offered for
the choice are all that those calls have given or been given, and two strangers, which stand
for every other value. Once no stranger fits, the choice is known.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..methods import Method
from ..sorts import NotOfSort, Sort
from .base import Expected, Prediction, Refusal, Violation
from .possible import LOST, AnyOf, possibilities, reusable

Offers = Mapping[str, Sequence[Any]]
Predict = Callable[[Method, tuple[Any, ...], Offers], Prediction]

_MOST_CALLS = 8
_FAR = 10**30


@dataclass(frozen=True, eq=False)
class Made:
    """A call, with None in its object's place."""

    method: Method
    values: tuple[Any, ...]
    judge: Callable[[Prediction], Any]  # Puts what it did to a prediction.
    shown: Sequence[tuple[Sort, Any]]


class Unseen(NamedTuple):
    """The state of an object that has made such a choice."""

    before: Any
    calls: tuple[Made, ...]
    guess: Any  # One state that it may be in, to plan with.


class Rejudged(Prediction):
    """`sorts` are those of the choices, and `result` is the sort of what the call returns."""

    is_open = is_planned = True

    def __init__(
        self,
        predict: Predict,
        sorts: Mapping[str, Sort],
        method: Method,
        result: Sort | None,
        values: tuple[Any, ...],
    ) -> None:
        self.predict, self.sorts, self.method, self.result = predict, sorts, method, result
        state = values[0] if method.objects else None
        self.past = state if type(state) is Unseen else Unseen(state, (), state)
        self.values = values[len(method.objects) :]
        self.given = list(zip(method.sorts[len(method.objects) :], self.values, strict=True))
        usual = self._with(self.given)
        self.expected, self.state, self.has_case = usual.expected, usual.state, usual.has_case

    def returned(self, result: Any) -> Any:
        shown, kept = list(self.given), result
        if self.result is not None and (
            self.method.style == "does" or not self.method.gives_object
        ):
            kept = reusable(result)
            with suppress(NotOfSort):
                shown.append((self.result, self.result.from_python(kept)))
                if isinstance(kept, list | set | dict):  # The class may change it later.
                    kept = self.result.to_python(shown[-1][1])
        return self._after(lambda each: each.returned(kept), shown)

    def raised(self, error: Exception) -> Any:
        return self._after(lambda each: each.raised(error), self.given)

    def _after(self, judge: Callable[[Prediction], Any], shown: Sequence[tuple[Sort, Any]]) -> Any:
        prediction = self._with(shown)
        if prediction.expected is Expected.FORBIDDEN:
            return LOST
        try:
            verdict = judge(prediction)
        except Violation as violation:
            happened = violation.happened.rpartition(", expected ")[0]
            if not happened or not self.past.calls:
                raise
            message = f"{happened}, which no choice that the spec allows would explain"
            raise Violation(message, violation.check, violation.because) from None
        state = verdict.state if type(verdict) is Refusal else verdict
        if state is not None and len(states := possibilities(state)) > 1:
            calls = (*self.past.calls, Made(self.method, self.values, judge, shown))
            state = (
                Unseen(self.past.before, calls, states[0]) if len(calls) <= _MOST_CALLS else LOST
            )
        return verdict._replace(state=state) if type(verdict) is Refusal else state

    def _with(self, shown: Sequence[tuple[Sort, Any]]) -> Prediction:
        """This call's prediction, after the earlier ones, with these values on offer too."""
        earlier = [each for call in self.past.calls for each in call.shown]
        seen = [leaf for each in (*earlier, *shown) for leaf in _within(*each)]
        known = {
            name: [*sort.constants, *(value for each, value in seen if each is sort)]
            for name, sort in self.sorts.items()
        }

        def offers(turn: int) -> Offers:
            return {n: [*_strangers(sort, turn), *known[n]] for n, sort in self.sorts.items()}

        state = self.past.before
        for turn, call in enumerate(self.past.calls):
            try:
                verdict = call.judge(self._in_each(state, call.method, call.values, offers(turn)))
                state = verdict.state if type(verdict) is Refusal else verdict
            except Violation:  # One of the ways is now a call that no test may make.
                state = LOST
        return self._in_each(state, self.method, self.values, offers(len(self.past.calls)))

    def _in_each(self, state: Any, method: Method, values: Any, offers: Offers) -> Prediction:
        ways = [
            (each, self.predict(method, (each, *values) if method.objects else values, offers))
            for each in possibilities(state)
        ]
        prediction = AnyOf(method, ways) if ways else Prediction()
        if not ways or prediction.expected is Expected.FORBIDDEN:
            return _Unjudged()
        return prediction


class _Unjudged(Prediction):
    expected = Expected.FORBIDDEN

    def returned(self, result: Any) -> Any:
        return LOST

    def raised(self, error: Exception) -> Any:
        return LOST


def _strangers(sort: Sort, turn: int) -> list[Any]:
    """Two values that no call gives, and that no other turn has."""
    spell: Any = getattr(sort, "of", None)
    return [spell(str(each)) if spell else each for each in (_FAR + 2 * turn, _FAR + 2 * turn + 1)]


def _within(sort: Sort, value: Any) -> Iterator[tuple[Sort, Any]]:
    yield sort, value
    for part in sort.parts(value):
        yield from _within(*part)

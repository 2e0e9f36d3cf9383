"""An object that may be in any of several states, until later calls rule some out.

That happens after a choice that the result does not show, after a comparison that rounding could
turn, and after an argument has failed part-way.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from io import IOBase
from itertools import islice
from typing import Any, NamedTuple

from ..methods import Method
from ..programs import Gives
from ..sorts import NotOfSort, Sort
from ..sorts.opaque import is_known
from .base import Expected, Prediction, Refusal, Violation, describe

MOST_POSSIBLE = 256
_MOST_ITEMS = 1_000_000


class Possible(NamedTuple):
    states: tuple[Any, ...]


LOST = Possible(())  # There are too many to keep, so no more calls are made on the object.


def possibilities(state: Any) -> Sequence[Any]:
    return state.states if type(state) is Possible else (state,)


def possible(states: Iterable[Any]) -> Any:
    found: dict[Any, None] = {}
    for state in states:
        if state is LOST:
            return LOST
        found.update(dict.fromkeys(possibilities(state)))
    if len(found) > MOST_POSSIBLE:
        return LOST
    return next(iter(found)) if len(found) == 1 else Possible(tuple(found))


def reusable(result: Any) -> Any:
    """The result, in a form that can be compared more than once."""
    kind: Any = type(result)
    return list(islice(result, _MOST_ITEMS)) if _is_one_shot(kind) else result


@lru_cache(256)
def _is_one_shot(kind: type) -> bool:
    return hasattr(kind, "__next__") and not issubclass(kind, IOBase)


def none_of(result: Any, sort: Sort, values: Sequence[Any], because: Iterable[str]) -> Violation:
    """The result is none of the values that were possible."""
    values = list(dict.fromkeys(values))
    shown = " or ".join(describe(sort.to_python(each)) for each in values[:4])
    if len(values) > 4:
        shown += f" or one of {len(values) - 4} more"
    check = Gives(sort, values[0])
    if len(values) > 1 or not is_known(sort, values[0]):
        check = ruled_out(result, sort) or check
    return Violation(f"gave {describe(result)}, expected {shown}", check, because)


def ruled_out(result: Any, sort: Sort) -> Gives | None:
    """A check that any right class passes, where the spec does not say which value is right."""
    with suppress(NotOfSort):
        return Gives(sort, sort.from_python(result), negated=True)
    return None


class AnyOf(Prediction):
    """One prediction for each way that things may stand, with the receiver's state in that way."""

    is_open = True

    def __init__(self, method: Method, ways: Sequence[tuple[Any, Prediction]]) -> None:
        self.method, self.ways = method, ways
        expected = {each.expected for _, each in ways}
        if Expected.FORBIDDEN in expected:
            self.expected = Expected.FORBIDDEN
        else:
            self.expected = expected.pop() if len(expected) == 1 else Expected.EITHER
        self.is_planned = all(each.is_planned for _, each in ways)
        self.has_case = all(each.has_case for _, each in ways)
        self.blocks = all(each.blocks for _, each in ways)
        self.state = next((each.state for _, each in ways if each.state is not None), None)

    def returned(self, result: Any) -> Any:
        if not self.method.gives_object or self.method.style == "does":
            result = reusable(result)
        return self._judge(lambda prediction: prediction.returned(result), result)

    def raised(self, error: Exception) -> Any:
        return self._judge(lambda prediction: prediction.raised(error), None)

    def _judge(self, verdict: Any, result: Any) -> Any:
        states, refusals, violations = [], [], []
        for before, prediction in self.ways:
            try:
                after = verdict(prediction)
            except Violation as violation:
                violations.append(violation)
                continue
            if type(after) is Refusal:
                refusals.append(after)
                after = after.state
            states.append(before if after is None else after)
        if not states:
            raise _together(violations, result)
        state = None if states[0] is None else possible(each for each in states if each is not None)
        return refusals[0]._replace(state=state) if len(refusals) == len(states) else state


def _together(violations: Sequence[Violation], result: Any) -> Violation:
    checks = [each.check for each in violations]
    values = [each.value for each in checks if type(each) is Gives and not each.negated]
    first = checks[0]
    if len(values) == len(checks) > 1 and type(first) is Gives and first.part is None:
        return none_of(result, first.sort, values, violations[0].because)
    return violations[0]

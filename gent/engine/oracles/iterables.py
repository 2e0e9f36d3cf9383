"""The other ways to give an `iterable` argument than as a list."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from ..methods import Method
from ..programs import Raises
from ..sorts import Failing, IterationFailed, ListOf, OneShot, Sort
from .base import Expected, Prediction, Refusal, Violation, describe
from .possible import possible

_FAILED = Raises(("gent.IterationFailed",))


def other_ways(method: Method, at: int, iterated: Mapping[Sort, Any]) -> Iterator[Method]:
    """The method with an iterator at this place, or with an object that can be iterated."""
    items: Any = method.sorts[at]
    sorts: list[Sort] = [OneShot(items)]
    if not isinstance(method.result, ListOf):  # Such a result may be lazy, and fail later.
        sorts.append(Failing(items))
    sorts += [sort for sort, (item, _, _) in iterated.items() if item is items.item]
    for sort in sorts:
        if method.receiver is not None or not sort.is_object or method.gives_object:
            way = replace(method, sorts=[*method.sorts[:at], sort, *method.sorts[at + 1 :]])
            if method.receiver is None:
                way.receiver = way.owner = None
            yield way


class Interrupted(Prediction):
    """An argument raises after these items. `given` predicts the call on a list of some of them."""

    is_open = True

    def __init__(
        self,
        sort: Failing,
        items: tuple[Any, ...],
        given: Callable[[tuple[Any, ...]], Prediction],
        before: Any,
        atomic: bool,
        because: Sequence[str],
    ) -> None:
        self.sort, self.items, self.given, self.before = sort, items, given, before
        self.atomic, self.because = atomic, because
        self.whole = given(items)
        if self.whole.expected is Expected.FORBIDDEN or self.whole.is_open:
            self.expected = Expected.FORBIDDEN

    def returned(self, result: Any) -> Any:
        if self.sort.has_failed:
            raise Violation("hid the exception that its argument raised", _FAILED, self.because)
        return self.whole.returned(result)  # It had no need of more items.

    def raised(self, error: Exception) -> Any:
        cause: BaseException | None = error
        while cause is not None and not isinstance(cause, IterationFailed):
            cause = cause.__cause__
        if cause is None:
            try:
                return self.whole.raised(error)
            except Violation:
                message = f"raised {describe(error)}, expected what its argument raises"
                raise Violation(message, _FAILED, self.because) from error
        if self.atomic or self.before is None:
            return Refusal(None, _FAILED)
        count = len(self.items)
        some = (each for size in range(count + 1) for each in combinations(self.items, size))
        states = [self.given(each).state for each in some]
        return Refusal(possible([self.before, *filter(None, states)]), _FAILED)

"""Looking at an object: which reads to make, and what `==` must do."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

from .methods import Method, System
from .oracles.base import Expected, Oracle, Prediction
from .sorts import Sort

if TYPE_CHECKING:
    from .running import Subject

_ARGUMENTS = 24  # For an operation's first spelling. Its others get two.
_MOST_KEPT = 3000
_REFUSALS_TO_HASH = (RuntimeError, NotImplementedError, ValueError)


class Read(NamedTuple):
    method: Method
    before: tuple[Any, ...]  # The arguments on either side of the object.
    after: tuple[Any, ...]
    prediction: Prediction


class Observations:
    """For each state, the reads that show all of it that can be seen."""

    def __init__(self, system: System, oracle: Oracle) -> None:
        self.system, self.oracle = system, oracle
        self._reads: dict[tuple[Sort, Any], list[Read]] = {}
        self.readers: dict[Sort | None, list[Method]] = {}
        for method in system.methods:
            if not method.gives_object and len(method.objects) == 1:
                self.readers.setdefault(method.owner, []).append(method)

    def forget(self) -> None:
        self._reads.clear()

    def reads(self, subject: "Subject") -> list[Read]:
        return self.of_state(subject.sort, subject.state)

    def of_state(self, sort: Sort, state: Any) -> list[Read]:
        if (reads := self._reads.get((sort, state))) is None:
            if len(self._reads) > _MOST_KEPT:
                self._reads.clear()
            reads = self._reads[sort, state] = list(self._plan(sort, state))
        return reads

    def _plan(self, sort: Sort, state: Any) -> Iterator[Read]:
        relevant, predict = self.oracle.relevant(state), self.oracle.predict
        size = self.oracle.size(state) or 0
        most = _ARGUMENTS if size < 50 else 4  # Each read may walk the whole object.
        pools: dict[Sort, Sequence[Any]] = {sort: [state]}
        for method in self.readers.get(sort, ()):
            for each in method.sorts:
                if each not in pools:
                    pools[each] = list(dict.fromkeys([*relevant.get(each, ()), *each.small(2)]))
            at = method.objects[0]
            place = self.system.spellings[method.operation].index(method)
            options = [pools[each] for each in method.sorts]
            count = 2 if place else max(2, most // len(method.sorts) ** 2 * 4)
            for values in spread(options, min(count, most), place + size):
                prediction = predict(method, values)
                if prediction.expected is not Expected.FORBIDDEN:
                    yield Read(method, values[:at], values[at + 1 :], prediction)


def spread(pools: Sequence[Sequence[Any]], most: int, turn: int) -> Iterator[tuple[Any, ...]]:
    """All combinations, or else so many of them, scattered in a way that changes with `turn`."""
    count = prod(map(len, pools))
    if count <= most:
        yield from product(*pools)
        return
    for index in range(most):
        number, chosen = index and (turn * most + index) * 7919 % count, []
        for pool in pools:
            number, at = divmod(number, len(pool))
            chosen.append(pool[at])
        yield tuple(chosen)


def _hash_alike(left: Any, right: Any) -> bool:
    try:
        return hash(left) == hash(right)
    except Exception as error:
        # Not every class refuses with TypeError: a writable memoryview raises ValueError.
        if isinstance(error, TypeError) or type(error) in _REFUSALS_TO_HASH:
            return True
        raise


_Claims = dict[str, Callable[[Any, Any], Any]]
_EQUAL: _Claims = {
    "{0} == {0}": lambda left, _: operator.eq(left, left),
    "{0} == {1}": operator.eq,
    "{1} == {0}": lambda left, right: right == left,
    "not {0} != {1}": lambda left, right: not operator.ne(left, right),
    "hash({0}) == hash({1})": _hash_alike,
}
_UNEQUAL: _Claims = {
    "not {0} == {1}": lambda left, right: not operator.eq(left, right),
    "not {1} == {0}": lambda left, right: not operator.eq(right, left),
    "{0} != {1}": operator.ne,
}


def broken_claim(left: Any, right: Any, equal: bool) -> tuple[str, Exception | None] | None:
    """The first thing that two equal, or unequal, objects fail to do, and what that raised."""
    kind: Any = type(left)
    if kind.__eq__ is object.__eq__:
        return None
    for claim, holds in (_EQUAL if equal else _UNEQUAL).items():
        try:
            if not holds(left, right):
                return claim, None
        except Exception as error:
            return claim, error
    return None

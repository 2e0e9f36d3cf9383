"""The suite's oracle on the values of a running program, in bounded time and memory."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from gent.engine.methods import Method
from gent.engine.model import Open, Term
from gent.engine.oracles.base import Expected, Prediction
from gent.engine.oracles.cases import Entry
from gent.engine.oracles.choices import term_of
from gent.engine.oracles.possible import possibilities
from gent.engine.oracles.predictions import FORBIDDEN
from gent.engine.oracles.spec import SpecOracle
from gent.engine.sorts import ListOf, OptionalOf, Sort, TupleOf
from gent.monitoring.elements import LiveElements
from gent.monitoring.footprints import Footprint
from gent.monitoring.parameters import Parameters
from gent.monitoring.summaries import Summaries

_LONGEST_HISTORY = 256
_LONGEST_IF_ONLY_CONSTRUCTORS = 24  # No operation needs the history then, so little is lost.
_LONGEST_IF_UNMEASURED = 20_000
_LONGEST_REARRANGED = 1024  # Rearranging takes quadratic time.
_CALLS_FOR_AN_ITEM = 4  # How much longer than the real object a history may be.
_CLUTTER, _CLUTTER_FOR_AN_ITEM = 400, 20  # How much effort may pass between two clean-ups.
_STEPS_FOR_ANY_CALL, _STEPS_FOR_AN_ITEM = 1000, 20

TOO_COSTLY = Prediction()
TOO_COSTLY.expected = Expected.FORBIDDEN


class LiveSpec:
    subclass: type

    def __init__(self, oracle: SpecOracle, parameters: Parameters) -> None:
        self.oracle, self.model, self.parameters = oracle, oracle.model, parameters
        sorts = oracle.sorts.items()
        self.elements = {name: sort for name, sort in sorts if isinstance(sort, LiveElements)}
        self.tokens: set[type] = set()
        for each in self.elements.values():
            each.tokens = self.tokens
        self._summaries = Summaries(self.model, self.elements)
        self.model.look_up = self._look_up
        self.listed: Mapping[Sort, Sequence[Any]] = {}  # The only values that a suite gives a sort.
        self.is_timed = any(each.now for each in self.model.machines.values())
        for machine in self.model.machines.values():
            machine.rounds = "real" in oracle.sorts  # A program's floats are seldom exact.
        self._entries: Mapping[str, Entry] = getattr(oracle, "entries", {})
        self._too_costly: dict[str, int] = {}  # For each such observer, the size from which on.
        self._tidy_at = _CLUTTER
        changes = [each for each in oracle.system.methods if each.gives_object]
        only_builds = all(each.constructor for each in changes)
        self._longest = _LONGEST_IF_ONLY_CONSTRUCTORS if only_builds else _LONGEST_HISTORY

    def predict(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        """An observer whose model proves far from linear is given up, from that size on."""
        limit = self._too_costly.get(method.operation)
        if limit is not None and self._size(values) >= limit:
            return TOO_COSTLY
        before = self.model.steps
        prediction = self.oracle.predict(method, values)
        extra = self.model.steps - before - _STEPS_FOR_ANY_CALL
        if extra > 0 and not method.gives_object:
            if extra > _STEPS_FOR_AN_ITEM * (size := self._size(values)):
                self._too_costly[method.operation] = size
        return prediction

    def has_duty(self, method: Method) -> bool:
        """Whether a call of it can be the caller's fault."""
        return self.oracle.clauses[method].unchecked or method.operation in self._entries

    def breaks_duty(self, method: Method, values: Sequence[Any], prediction: Prediction) -> bool:
        """Whether the call is surely outside an `unchecked` domain, or against a `requires`."""
        entry = self._entries.get(method.operation)
        is_unchecked = self.oracle.clauses[method].unchecked
        if entry is None:
            return prediction is FORBIDDEN and is_unchecked
        try:
            ways = [entry.outcomes(*map(term_of, e)) for e in product(*map(possibilities, values))]
        except Open:
            return False
        return all(each is None or (is_unchecked and not each) for each in ways)

    def would_use_up(self, method: Method, prediction: Prediction, result: Any) -> bool:
        """Whether the oracle may iterate over an iterator that is the program's."""
        parts = result if type(result) is tuple else (result,)
        if not any(isinstance(each, Iterator) for each in parts):
            return False
        sorts = [method.result, *(sort for sort, _ in self.oracle.clauses[method].returns)]
        if entry := self._entries.get(method.operation):
            return prediction.is_open or _has_items(entry.result)
        return any(map(_has_items, sorts))

    def is_summarised(self, prediction: Prediction) -> bool:
        """Whether the result is open only because a summary has taken the history's place."""
        was_missed, self._summaries.was_missed = self._summaries.was_missed, False
        return was_missed and prediction.is_open

    def tidy(self, states: Callable[[], Sequence[Any]]) -> None:
        """Now and then, forget every result, state and element that no object needs."""
        if self.oracle.effort > self._tidy_at:
            self.oracle.reset()
            self._summaries.forget()
            for each in self.elements.values():
                each.forget()
            held = states()
            room = _CLUTTER + _CLUTTER_FOR_AN_ITEM * (len(held) + self._size(held))
            self._tidy_at = self.oracle.effort + room + sum(map(len, self.elements.values()))

    def shortened(self, state: Any, seen: Footprint) -> tuple[Any, int]:
        """A state that stands for this one, and its size. `seen` is the real object's."""
        least = self._longest if seen.complete else _LONGEST_IF_UNMEASURED
        most = max(_CALLS_FOR_AN_ITEM * seen.size, least)
        if (size := self._size([state])) <= most:
            return state, size
        self.model.believe({})
        term = term_of(state)
        if size <= _LONGEST_REARRANGED:
            term = self.oracle.equality.normal(term)
            if (size := self._size([term])) <= most // 2:
                return term, size
        return self._summaries.shorten(term, kept=most // 4), most // 4 + 1

    def _size(self, values: Sequence[Any]) -> int:
        terms = map(term_of, values)
        return sum(self.model.size_of(each) for each in terms if isinstance(each, Term))

    def _look_up(self, name: str, arguments: tuple[Any, ...]) -> Any:
        if name in self.parameters.names:
            with suppress(Exception):
                return self.parameters.value(name, arguments)
            return None
        return self._summaries.value(name, arguments)


def _has_items(sort: Sort | None) -> bool:
    if isinstance(sort, TupleOf):
        return any(map(_has_items, sort.fields))
    return _has_items(sort.inner) if isinstance(sort, OptionalOf) else isinstance(sort, ListOf)

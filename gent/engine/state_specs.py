"""The suite of a spec that has entries, iterables or defaults."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import pytest

from .methods import Method
from .model import Outcome
from .oracles.cases import Entry
from .oracles.iterables import other_ways
from .oracles.state import StateOracle
from .sorts import LeftOut
from .specs import SpecSuite


class StateSuite(SpecSuite):
    oracle: StateOracle
    oracle_class = StateOracle

    def __init__(self, *parts: Any, **options: Any) -> None:
        super().__init__(*parts, **options)
        self._other_ways: set[Method] = set()

    # What the model file calls.

    def entry(self, name: str, result: str = "", raises: Mapping[str, str] | None = None) -> None:
        """An entry, a variable or a `let` that is bound. `raises` has Python for each exception."""
        machine = self.oracle.machine_of(name)
        outcomes = machine.entries.get(name) or partial(_read, self.model.signatures[name].value)
        exceptions = {each: self._named(text) for each, text in (raises or {}).items()}
        entry = Entry(machine, outcomes, self.sorts.get(result), exceptions)
        entry.shown, entry.recovery = machine.shown.get(name, {}), machine.recovery.get(name, ())
        chosen = {each for sorts in machine.unshown.get(name, {}).values() for each in sorts}
        if name in machine.shown_later and chosen <= self.sorts.keys():
            entry.unseen = {each: self.sorts[each] for each in sorted(chosen)}
        self.oracle.entries[name] = entry

    def iterate(self, sort: str, item: str, items: Callable[..., Any], in_order: bool) -> None:
        """The objects of the sort are iterables themselves."""
        self.oracle.iterated[self.sorts[sort]] = self.sorts[item], items, in_order

    def give_iterables(self, operation: str, at: int) -> None:
        """Add the other ways to give this argument, to each spelling that has it."""
        for method in list(self.system.spellings[operation]):
            if method not in self._other_ways and not isinstance(method.sorts[at], LeftOut):
                for way in other_ways(method, at, self.oracle.iterated):
                    self._add_way(way, method, at)

    def _add_way(self, way: Method, method: Method, at: int) -> None:
        self.oracle.clauses[self.system.add(way)] = self.oracle.clauses[method]
        self.system.spellings[way.operation].append(way)
        self._other_ways.add(way)
        if way.sorts[at].is_object:
            self.oracle.standing_for_items[way] = [at]

    # What the tests call.

    def assert_raises(self, kind: type[Exception], operation: str, *reals: Any) -> None:
        """The call raises, and does all else that its case says."""
        self.call(operation, *reals)
        assert self._run.refusal and isinstance(self._run.error, kind)

    def go_on_after_refusal(self) -> None:
        run = self._run
        if run.refusal is None or run.method is None:
            pytest.skip("the class has chosen another way than this test is written for")
        if self.oracle.clauses[run.method].may_refuse:
            super().go_on_after_refusal()


def _read(value: Callable[..., Any], *values: Any, offered: Any = None) -> Sequence[Outcome]:
    return [Outcome(0, values[0], value(*values))]

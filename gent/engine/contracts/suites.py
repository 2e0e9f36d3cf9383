"""The suite of a module with contracts: what its bindings file builds, and what its tests call."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import pytest

from ..guards.limits import Overrun, limited
from ..guards.wall import Blocked
from ..methods import Method, System
from ..oracles.base import Oracle, Violation
from ..oracles.contracts import Judgement
from ..programs import Call
from ..running import Session
from ..search.base import Budget
from ..testing import Suite
from . import accounts, blame
from .cases import case_id, is_built_late, least_rows
from .exploring import UnitSearch, explained
from .histories import Histories, SingleCalls
from .inputs import Row
from .routines import Routine, Unit
from .searches import ContractSearch, short_seconds


class ContractsSuite(Suite):
    routine = Routine

    def __init__(self, namespace: dict[str, Any], imports: Sequence[str], effort: float) -> None:
        super().__init__(System(namespace, imports), Oracle(), effort)
        self.needs_wall = True
        self.units: dict[str, Unit] = {}
        self.novel: dict[Routine, list[Row]] = {}  # What reached new branches, under `--for`.
        self.branches: set[tuple[int, int]] = set()
        self._checkers: dict[str, tuple[Unit, Routine]] = {}
        self.slow: set[Routine] = set()  # Those that have passed the short limit.

    def unit(self, name: str, *routines: Routine, **options: Any) -> None:
        unit = self.units[name] = Unit(routines, **options)
        self._checkers |= {each.checker: (unit, each) for each in routines if each.checker}

    def search_calls(self, name: str, seed: int) -> None:
        """Call a function with many arguments, or a class's methods in many histories."""
        unit = self.units[name]
        search = UnitSearch(self, unit, seed)
        failures, tallies = search.failures(), search.single.tallies
        self.session.notes += accounts.notes(unit, tallies)
        if failures:
            pytest.fail("\n\nAnother failure:\n".join(text for _, text in failures), pytrace=False)
        if unchecked := list(accounts.unchecked(unit, tallies)):
            pytest.fail("\n".join(unchecked), pytrace=False)
        if not any(each.returned or each.answers for each in tallies.values()):
            pytest.skip(f"no call of {unit.routines[0].title} could be finished")

    def overlap_methods(self, name: str, callers: int, seed: int) -> None:
        """Calls that overlap must do what they do in sequence, where the contracts are checked."""
        unit = self.units[name]
        oracle = Histories(SingleCalls(unit, self.system.namespace, self.system.imports), {})
        for method in oracle.routines:  # To read a precondition would race with the other callers.
            method.function = oracle.system.function(method.code)
        with self.session_of(oracle):
            self.overlap_calls(callers, seed, in_sequence=True)

    def forbids(self, method: Method, values: tuple[Any, ...], error: Exception | None) -> bool:
        if error:
            return bool(blame.broken_contract(error))
        oracle: Any = self.session.oracle
        parts = zip(method.sorts, values, strict=True)
        return not oracle.unit.can_afford(oracle.routines[method].parameters, parts)

    def run_test(self, test: Callable[..., None], case: str, arguments: dict[str, Any]) -> None:
        if not __debug__:
            pytest.skip("python -O turns the contracts off")
        if test.__name__ in self._checkers:
            self._check_case(*self._checkers[test.__name__], test, case, arguments)
        else:
            test(**arguments)

    def search_further(self, turn: int, end: float) -> Iterator[tuple[str, str]]:
        for unit in self.units.values():
            if perf_counter() < end:
                failures = UnitSearch(self, unit, 1000 + turn, end).failures()
                yield "", ""
                yield from failures

    def _check_case(
        self, unit: Unit, routine: Routine, test: Any, case: str, arguments: Mapping[str, Any]
    ) -> None:
        oracle = SingleCalls(unit, self.system.namespace, self.system.imports)
        with self.session_of(oracle) as session:
            try:
                with limited(lambda: 0, short_seconds(routine in self.slow)):
                    self._call(oracle, routine, test, arguments)
            except (Overrun, MemoryError):
                self.slow.add(routine)
                pytest.skip(f"{routine.title} is slow on this input; the search judges that")
            except Blocked as blocked:
                session.leave_untested(oracle.methods[routine], blocked)
                pytest.skip(session.notes[-1])
            except Violation as violation:
                # The engine makes the same call, to shrink it and to write its script.
                search = ContractSearch(session, Budget(0, 0))
                for row in least_rows(routine):
                    if case_id(routine, row) == case:
                        with search.trial([Call(oracle.methods[routine], row)]) as run:
                            run.call(oracle.methods[routine], row)
                words = [f"{routine.title}({case}) {violation}", *violation.because]
                texts = [text for _, text in explained(session, search.findings)] or words
                raise pytest.fail.Exception("\n".join(texts), pytrace=False) from None

    def _call(
        self, oracle: SingleCalls, routine: Routine, test: Any, arguments: Mapping[str, Any]
    ) -> None:
        outcome = Judgement(oracle, routine)
        pairs = zip(routine.sorts, arguments.values(), strict=True)
        try:
            values = [each() if is_built_late(sort) else each for sort, each in pairs]
        except Exception as error:
            pytest.skip(f"an argument cannot be built: {type(error).__name__}")
        try:
            oracle.guard(routine, test)(*values)
        except Exception as error:
            outcome.raised(error)
            if not outcome.tally.answers:
                pytest.skip("the input does not meet the precondition, or is too large")
        if self.session.wall:
            self.session.wall.check()

    @contextmanager
    def session_of(self, oracle: SingleCalls) -> Iterator[Session]:
        """Each function or class has an oracle of its own, inside the guards of the test."""
        outer, session = self.session, Session(oracle.system, oracle)
        session.notes, session.wall = outer.notes, outer.wall
        if session.wall and not any(each.has_text for each in oracle.unit.sorts):
            # With no text to take for a path, the code may as well find its own files.
            session.wall.current = session.wall.origin
            os.chdir(session.wall.origin)
        self.session = session
        try:
            with limited(lambda: (session.calls, oracle.effort)):
                yield session
        finally:
            self.session = outer
            outer.calls += session.calls + 1
            session.close()

"""The suite of a module with contracts: what its bindings file builds, and what its tests call."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import pytest

from ..findings import Finding
from ..guards.limits import Overrun, limited
from ..guards.wall import Blocked
from ..methods import Method, System
from ..oracles.base import Oracle, Violation
from ..oracles.contracts import Outcome
from ..programs import Call
from ..running import Session
from ..search.base import Budget, Search
from ..search.exhaustive import explore_small_scope
from ..search.scale import grow_large
from ..search.values import never_accepted
from ..search.walks import walk_at_random
from ..testing import Suite
from . import accounts, blame
from .cases import case_id, is_built_late, least_rows
from .histories import Histories, SingleCalls
from .inputs import Inputs
from .routines import LARGEST_COUNT, Routine, Unit
from .searches import ContractSearch, short_seconds, try_inputs

_ROWS, _ROWS_OF_A_METHOD = 1000, 300
_INPUTS = Budget(10**9, 3)  # The count of rows bounds the work.
_STRATEGIES: list[tuple[Callable[[Search], Any], Budget]] = [
    (explore_small_scope, Budget(20_000, 2)),
    (walk_at_random, Budget(40_000, 3)),
    (partial(grow_large, largest=LARGEST_COUNT), Budget(25_000, 2)),
    (never_accepted, Budget(25_000, 2)),
]


class ContractsSuite(Suite):
    routine = Routine

    def __init__(self, namespace: dict[str, Any], imports: Sequence[str], depth: str) -> None:
        super().__init__(System(namespace, imports), Oracle(), depth)
        self.needs_wall = True
        self.units: dict[str, Unit] = {}
        self.untested: Sequence[str] = ()  # What compiling found that no test checks.
        self._checkers: dict[str, tuple[Unit, Routine]] = {}
        self._slow: set[Routine] = set()

    def unit(self, name: str, *routines: Routine, **options: Any) -> None:
        unit = self.units[name] = Unit(routines, **options)
        self._checkers |= {each.checker: (unit, each) for each in routines if each.checker}

    def search_inputs(self, name: str, seed: int) -> None:
        """Call a function with many arguments."""
        self._search(self.units[name], seed)

    def search_histories(self, name: str, seed: int) -> None:
        """Call each method of a class on new objects, and then in long and short histories."""
        self._search(self.units[name], seed)

    def overlap_methods(self, name: str, callers: int, seed: int) -> None:
        """Calls that overlap must do what they do in sequence, where the contracts are checked."""
        unit = self.units[name]
        oracle = Histories(SingleCalls(unit, self.system.namespace, self.system.imports), {})
        for method in oracle.routines:  # To read a precondition would race with the other callers.
            method.function = oracle.system.function(method.code)
        with self._session_of(oracle):
            self.overlap_calls(callers, seed, in_sequence=True)

    def forbids(self, method: Method, values: tuple[Any, ...], error: Exception | None) -> bool:
        if error:
            return bool(blame.broken_contract(error))
        oracle: Any = self.session.oracle
        parts = zip(method.sorts, values, strict=True)
        return not oracle.unit.can_afford(oracle.routines[method].parameters, parts)

    def run_test(self, test: Callable[..., None], case: str, arguments: dict[str, Any]) -> None:
        self.session.notes += [f"not tested: {each}" for each in self.untested]
        if not __debug__:
            pytest.skip("python -O turns the contracts off")
        if test.__name__ in self._checkers:
            self._check_case(*self._checkers[test.__name__], test, case, arguments)
        else:
            test(**arguments)

    def _search(self, unit: Unit, seed: int) -> None:
        single = SingleCalls(unit, self.system.namespace, self.system.imports)
        inputs = {each: Inputs(each, unit, str(seed)) for each in unit.routines}
        count = int(self.effort * (_ROWS_OF_A_METHOD if unit.kind else _ROWS))
        failures: list[str] = []
        failed: list[Finding] = []
        with self._session_of(single) as session:
            for routine, method in single.methods.items():
                search = ContractSearch(session, _INPUTS.scaled(max(self.effort, 0.5)))
                with search.impatient(routine in self._slow):
                    try_inputs(search, method, inputs[routine], count)
                single.tallies[routine].ran_out_of_time = search.ran_out_of_time
                failed += search.findings
            failures += self._explained(failed)
        if unit.kind and len(unit.routines) > 1:
            failures += self._search_histories(Histories(single, inputs), failed, seed)
        self.session.notes += accounts.notes(unit, single.tallies)
        if failures:
            pytest.fail("\n\nAnother failure:\n".join(failures), pytrace=False)
        if unchecked := list(accounts.unchecked(unit, single.tallies)):
            pytest.fail("\n".join(unchecked), pytrace=False)
        if not any(each.returned or each.answers for each in single.tallies.values()):
            pytest.skip(f"no call of {unit.routines[0].title} could be finished")

    def _search_histories(self, oracle: Histories, failed: list[Finding], seed: int) -> list[str]:
        """A method that fails on a new object is gone round, unless it is the constructor."""
        findings: list[Finding] = []
        with self._session_of(oracle) as session:
            for each in failed:
                if each.culprit != oracle.unit.routines[0].title:
                    session.ban(each.culprit)
            for strategy, budget in _STRATEGIES:
                is_left = any(
                    e.objects and e not in session.banned for e in oracle.methods.values()
                )
                if is_left and not any(each.is_costly for each in findings):
                    scaled = budget.scaled(max(self.effort, 0.5))
                    search = ContractSearch(session, scaled, seed, oracle.starts())
                    with search.impatient():
                        strategy(search)
                    findings += search.findings
            known = {each.culprit for each in failed}
            return self._explained([each for each in findings if each.culprit not in known])

    def _check_case(
        self, unit: Unit, routine: Routine, test: Any, case: str, arguments: Mapping[str, Any]
    ) -> None:
        oracle = SingleCalls(unit, self.system.namespace, self.system.imports)
        with self._session_of(oracle) as session:
            try:
                with limited(lambda: 0, short_seconds(routine in self._slow)):
                    self._call(oracle, routine, test, arguments)
            except (Overrun, MemoryError):
                self._slow.add(routine)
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
                texts = self._explained(search.findings) or words
                raise pytest.fail.Exception("\n".join(texts), pytrace=False) from None

    def _call(
        self, oracle: SingleCalls, routine: Routine, test: Any, arguments: Mapping[str, Any]
    ) -> None:
        outcome, pairs = (
            Outcome(oracle, routine),
            zip(routine.sorts, arguments.values(), strict=True),
        )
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
    def _session_of(self, oracle: SingleCalls) -> Iterator[Session]:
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
            outer.calls += 1
            session.close()

    def _explained(self, findings: Sequence[Finding]) -> list[str]:
        if not findings:
            return []
        from ..explaining import explain

        return [explain(self.session, e) for e in sorted(findings, key=lambda e: len(e.trace))]

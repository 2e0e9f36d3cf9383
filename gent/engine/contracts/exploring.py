"""The search of one function or class: single calls of each routine, and then histories."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

from ..findings import Finding
from ..programs import Call, Program
from ..running import Session
from ..search.base import Budget, Search
from ..search.branches import news_of
from ..search.exhaustive import explore_small_scope
from ..search.scale import grow_large
from ..search.values import never_accepted
from ..search.walks import walk_at_random
from .histories import Histories, SingleCalls
from .inputs import Inputs
from .routines import LARGEST_COUNT, Routine, Unit
from .searches import ContractSearch

if TYPE_CHECKING:
    from .suites import ContractsSuite

_ROWS, _ROWS_OF_A_METHOD = 1000, 300
_INPUTS = Budget(10**9, 3)  # The count of rows bounds the work.


class UnitSearch:
    """With a `deadline`, as under `--for`, it is steered by the branches that it reaches."""

    def __init__(
        self, suite: "ContractsSuite", unit: Unit, seed: int, deadline: float = math.inf
    ) -> None:
        self.suite, self.unit, self.seed, self.deadline = suite, unit, seed, deadline
        self.single = SingleCalls(unit, suite.system.namespace, suite.system.imports)
        self.inputs = {each: Inputs(each, unit, str(seed)) for each in unit.routines}

    def failures(self) -> list[tuple[str, str]]:
        """Each routine that fails, with the words of a failure."""
        with self.suite.session_of(self.single) as session:
            findings = [e for routine in self.inputs for e in self._try_inputs(session, routine)]
            failures = explained(session, findings)
        if self.unit.kind is None:
            return failures
        return failures + self._try_histories({each.culprit for each in findings})

    def _try_inputs(self, session: Session, routine: Routine) -> list[Finding]:
        method, inputs = self.single.methods[routine], self.inputs[routine]
        search, tally = self._search(session, _INPUTS), self.single.tallies[routine]
        inputs.novel = self.suite.novel.setdefault(routine, [])
        count = int(self.suite.effort * (_ROWS_OF_A_METHOD if self.unit.kind else _ROWS))
        with search.impatient(routine in self.suite.slow), self._news(session) as is_new:
            for row in inputs.rows(count):
                if not search.has_left() or method in session.banned:
                    break
                before = tally.returned
                with search.trial([Call(method, row)]) as run:
                    run.call(method, row)
                if tally.returned > before:
                    inputs.accepted.append(row)
                    if is_new():
                        inputs.novel.append(row)
        tally.ran_out_of_time = search.ran_out_of_time
        return search.findings

    def _try_histories(self, known: set[str]) -> list[tuple[str, str]]:
        """A method that has failed already is gone round, unless it is the constructor."""
        oracle, findings = Histories(self.single, self.inputs), list[Finding]()
        methods = [each for each in oracle.routines if each.objects]
        with self.suite.session_of(oracle) as session, self._news(session) as is_new:
            session.banned.update(each for each in methods if each.operation in known)
            for strategy, budget in _strategies(is_new):
                if session.banned.issuperset(methods) or any(each.is_costly for each in findings):
                    break
                search = self._search(session, budget, oracle.starts())
                with search.impatient():
                    strategy(search)
                findings += search.findings
            return explained(session, [each for each in findings if each.culprit not in known])

    def _news(self, session: Session) -> AbstractContextManager[Callable[[], bool]]:
        if self.deadline == math.inf:
            return nullcontext(lambda: False)
        return news_of(session.system, self.suite.branches)

    def _search(
        self, session: Session, budget: Budget, starts: Sequence[Program] = ()
    ) -> ContractSearch:
        scaled = budget.scaled(max(self.suite.effort, 0.5))
        search = ContractSearch(session, scaled, self.seed, starts)
        search.deadline = self.deadline
        return search


def _strategies(is_new: Callable[[], bool]) -> Iterator[tuple[Callable[[Search], Any], Budget]]:
    yield explore_small_scope, Budget(20_000, 2)
    yield partial(walk_at_random, is_new=is_new), Budget(40_000, 3)
    yield partial(grow_large, largest=LARGEST_COUNT), Budget(25_000, 2)
    yield never_accepted, Budget(25_000, 2)


def explained(session: Session, findings: Sequence[Finding]) -> list[tuple[str, str]]:
    if not findings:
        return []
    from ..explaining import explain

    simplest_first = sorted(findings, key=lambda each: len(each.trace))
    return [(each.culprit, explain(session, each)) for each in simplest_first]

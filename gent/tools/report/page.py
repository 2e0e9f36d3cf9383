"""Everything that the report shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from gent.analysis.goals.listed import ListedGoal
from gent.suite.pipeline import Compiled
from gent.tools.report.listings import Listing, code_listing, spec_listing
from gent.tools.report.states import StateModel, state_model
from gent.tools.running.model import Outcome, Record
from gent.tools.running.summary import simplest_failure

_WORST_FIRST = ("failed", "inconclusive", "passed", "skipped")


class TestFunction(NamedTuple):
    name: str
    about: str
    outcomes: list[Outcome]

    @property
    def verdicts(self) -> Counter[str]:
        return Counter(each.verdict for each in self.outcomes)

    @property
    def verdict(self) -> str:
        return next((each for each in _WORST_FIRST if self.verdicts[each]), "not run")


class GoalGroup(NamedTuple):
    about: str
    file: str
    line: int
    goals: list[ListedGoal]
    test: TestFunction | None

    @property
    def statuses(self) -> Counter[str]:
        return Counter(each.status for each in self.goals)


@dataclass(frozen=True)
class Page:
    spec: str
    subject: str
    verdicts: Counter[str]
    simplest: Outcome | None
    tests: list[TestFunction]
    statuses: Counter[str]
    groups: list[GoalGroup]
    not_run: dict[str, str]
    notes: tuple[str, ...]
    states: StateModel
    specs: list[Listing]
    code: list[Listing]


def gather(
    compiled: Compiled, impls: Sequence[str], record: Record, like: str | None = None
) -> Page:
    analysis, suite = compiled.analysis(), compiled.suite
    tests = {each.name: TestFunction(each.name, each.about, []) for each in suite.tests}
    for outcome in record.outcomes:
        unknown = TestFunction(outcome.function, "", [])
        tests.setdefault(outcome.function, unknown).outcomes.append(outcome)
    verdicts = Counter(each.verdict for each in record.outcomes)
    planned = suite.size
    if planned > verdicts.total():
        verdicts["not run"] = planned - verdicts.total()
    ledger, goals, groups = suite.ledger, suite.ledger.goals, []
    for place, members in groupby(goals, lambda goal: (goal.about, goal.file, goal.line)):
        group = list(members)
        name = next((ledger.tested_by[e.id] for e in group if e.id in ledger.tested_by), "")
        groups.append(GoalGroup(*place, group, tests.get(name)))
    spans, oracles = [], [like] if like else []
    if analysis:
        spec = analysis.spec
        spans = [spec.span, *(op.span for op in spec.operations), *(ax.span for ax in spec.axioms)]
        oracles.insert(0, spec.name)
    return Page(
        " and ".join(oracles),
        ", ".join(impls) or "the refinement",
        verdicts,
        simplest_failure(record.outcomes),
        list(tests.values()),
        Counter(each.status for each in goals),
        groups,
        ledger.not_run,
        (*(f"not tested: {each}" for each in ledger.untested), *ledger.notes),
        state_model(analysis) if analysis else StateModel([], []),
        [spec_listing(source) for source in dict.fromkeys(span.source for span in spans)],
        [code_listing(file) for file in record.coverage],
    )

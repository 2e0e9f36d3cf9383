"""One account of every goal: which test covers it, or why none does."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from gent.analysis.goals.listed import ListedGoal
from gent.common.errors import counted

BLOCKS = "blocks there, which needs --threads or --tasks"


@dataclass
class Ledger:
    goals: list[ListedGoal] = field(default_factory=list)
    tested_by: dict[str, str] = field(default_factory=dict)  # By the goal's id.
    not_run: dict[str, str] = field(default_factory=dict)
    untested: list[str] = field(default_factory=list)  # Code that has no goals and no test.
    notes: list[str] = field(default_factory=list)

    def leave_to_overlap(self) -> None:
        """The suite has overlapping calls, which wait in states of the search's own choosing."""
        for goal, reason in self.not_run.items():
            self.not_run[goal] = reason.replace(BLOCKS, "blocks there, so only overlap tests it")

    def close(self) -> None:
        """A witnessed goal that no part of the suite has taken is not run either."""
        for goal in self.goals:
            if goal.status == "witnessed" and goal.id not in self.tested_by:
                self.not_run.setdefault(goal.id, "no test was made for it")

    def gaps(self) -> Iterator[str]:
        reasons = Counter(self.not_run.values())
        _merge(reasons, "(.*) is hidden", "{} are hidden")
        _merge(reasons, "the class has no (.*)", "the class has no {}")
        _merge(reasons, "the class does not take (.*)", "the class does not take {}")
        for reason, count in reasons.items():
            yield f"{counted(count, 'goal')} not run: {reason}"
        yield from (f"not tested: {each}" for each in self.untested)
        yield from (f"note: {note}" for note in self.notes)


def _merge(reasons: Counter[str], pattern: str, plural: str) -> None:
    """Several reasons that differ only in a name become one."""
    alike = [found for each in reasons if (found := re.fullmatch(pattern, each))]
    if len(alike) > 1:
        names = ", ".join(each[1] for each in alike)
        reasons[plural.format(names)] = sum(reasons.pop(each[0]) for each in alike)

"""One account of every goal: which test covers it, or why none does."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from gent.analysis.goals.listed import ListedGoal
from gent.common.errors import counted

BLOCKS = "blocks there, which needs --threads or --tasks"
_HIDDEN = " is hidden"
_ABSENT = "the class has no "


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
        hidden = [each for each in reasons if each.endswith(_HIDDEN)]
        if len(hidden) > 1:
            names = ", ".join(each.removesuffix(_HIDDEN) for each in hidden)
            reasons[f"{names} are hidden"] = sum(reasons.pop(each) for each in hidden)
        absent = [each for each in reasons if each.startswith(_ABSENT)]
        if len(absent) > 1:
            names = ", ".join(each.removeprefix(_ABSENT) for each in absent)
            reasons[_ABSENT + names] = sum(reasons.pop(each) for each in absent)
        for reason, count in reasons.items():
            yield f"{counted(count, 'goal')} not run: {reason}"
        yield from (f"not tested: {each}" for each in self.untested)
        yield from (f"note: {note}" for note in self.notes)

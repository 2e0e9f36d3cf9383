"""Goals as gent shows them. A result from the cache has these, and needs no other analysis."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ListedGoal:
    """A goal of any kind with its verdict, as plain data."""

    id: str
    kind: str
    status: str  # witnessed, impossible or undecided
    formula: str
    file: str
    line: int
    about: str  # The axiom, domain, entry or chart that it comes from.
    witness: dict[str, str] | None = None
    proof: list[str] = field(default_factory=list)


def tally(goals: list[ListedGoal]) -> str:
    counts = Counter(goal.status for goal in goals)
    statuses = ", ".join(
        f"{counts[each]} {each}" for each in ("witnessed", "impossible", "undecided")
    )
    return f"{len(goals)} goals: {statuses}"

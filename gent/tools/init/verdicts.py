"""What a brief run of a candidate spec has shown, and whether each failure looks like a bug."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gent.tools.running.model import Outcome
from gent.tools.running.summary import simplest_by_culprit

# The class does not take such a call at all.
_TURNED_AWAY = re.compile(r"raised (TypeError|AttributeError|NotImplementedError)|never once")
_CRASHED = re.compile(r"raised (Runtime|Recursion|Assertion|Name|UnboundLocal|ZeroDivision)Error")
_SHORT_SCRIPT = 3  # Statements: an object is made, changed once, and read.


@dataclass(frozen=True)
class Failure:
    text: str  # As `gent test` shows it.
    is_misfit: bool  # Whether the class more likely means something else than has a bug.

    @property
    def headline(self) -> str:
        return self.text.partition("\n")[0]

    @property
    def members(self) -> set[str]:
        """Those that its script names."""
        return set(re.findall(r"\.(\w+)", "\n".join(_statements(self.text))))


@dataclass(frozen=True)
class Verdict:
    failures: list[Failure]
    failed_share: float  # Of the tests.

    @property
    def misfits(self) -> int:
        return sum(each.is_misfit for each in self.failures)


def verdict_of(outcomes: Sequence[Outcome]) -> Verdict:
    failed = [each for each in outcomes if each.verdict == "failed"]
    passing = {each.function for each in outcomes if each.verdict == "passed"}
    failures = []
    for outcome in simplest_by_culprit(failed):
        # What works in some cases and fails after a certain history is a bug. What fails from the
        # start, its author would have seen.
        length = len(_statements(outcome.detail))
        headline = outcome.detail.partition("\n")[0]
        if _TURNED_AWAY.search(headline):
            is_misfit = length <= 2 * _SHORT_SCRIPT
        elif _CRASHED.search(headline):
            is_misfit = False
        else:
            # A search is one test, and its failure does not show that every case would fail.
            longest = _SHORT_SCRIPT if "[" in outcome.test else _SHORT_SCRIPT - 1
            is_misfit = length <= longest and outcome.function not in passing
        failures.append(Failure(outcome.detail.strip(), is_misfit))
    return Verdict(failures, len(failed) / len(outcomes))


def _statements(text: str) -> list[str]:
    script = text.partition("To reproduce:")[2].partition("\nRaised at:")[0]
    lines = [each.strip() for each in script.splitlines()[1:] if each.strip()]
    return [each for each in lines if not each.startswith(("import ", "from ", "with pytest."))]

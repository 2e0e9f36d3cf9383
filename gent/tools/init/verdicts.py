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


def verdict_of(outcomes: Sequence[Outcome], tests: int) -> Verdict:
    """`tests` counts those too that were not run."""
    failed = [each for each in outcomes if each.verdict == "failed"]
    passing = {each.function for each in outcomes if each.verdict == "passed"}
    failures = [
        Failure(each.detail.strip(), _is_misfit(each, each.function in passing))
        for each in simplest_by_culprit(failed)
    ]
    return Verdict(failures, len(failed) / tests)


def _is_misfit(outcome: Outcome, passes_in_other_cases: bool) -> bool:
    """What fails from the start, the class's author would have seen."""
    length = len(_statements(outcome.detail))
    headline = outcome.detail.partition("\n")[0]
    if _TURNED_AWAY.search(headline):
        return length <= 2 * _SHORT_SCRIPT
    if _CRASHED.search(headline) or passes_in_other_cases:
        return False
    # A search is one test, and its failure does not show that every case would fail.
    is_search = outcome.test == outcome.function
    return length < _SHORT_SCRIPT if is_search else length <= _SHORT_SCRIPT


def _statements(text: str) -> list[str]:
    script = text.partition("To reproduce:")[2].partition("\nRaised at:")[0]
    lines = [each.strip() for each in script.splitlines()[1:] if each.strip()]
    return [each for each in lines if not each.startswith(("import ", "from ", "with pytest."))]

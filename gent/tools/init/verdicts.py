"""What a brief run of a candidate spec has shown, and whether each failure looks like a bug."""

import ast
import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from gent.binding.model import Bindings
from gent.language.spec.model import Operation
from gent.tools.running.model import Outcome
from gent.tools.running.summary import simplest_by_culprit

# The class does not take such a call at all.
_TURNED_AWAY = re.compile(r"raised (TypeError|AttributeError|NotImplementedError)|never once")
_CRASHED = re.compile(r"raised (Runtime|Recursion|Assertion|Name|UnboundLocal|ZeroDivision)Error")
_WRAPPED = re.compile(r"([a-z]+\(\w+[.(]|[\[({]).* raised ")  # As in `dict(m.lists())`.
_COMPARED = re.compile(r"(not )?(hash\()?\w+\)? [=!]= (hash\()?\w+(\(?\))? (is false|raised)")
_OF_ITS_OWN_MAKING = "which is no possible value"  # As where a class joins several into one.
_VALUE = r"""(-?[\w.]+(\(.*?\))?|b?["'\[({].*?["'\])}])"""  # An argument, as a script writes it.
_SHORT_SCRIPT = 3  # Statements: an object is made, changed once, and read.
MOST_FAILED = 0.3  # Of the tests of a spec that fits, unless the class claims the spec.


@dataclass(frozen=True)
class Failure:
    """One that is neither a misfit nor a bug by these fields could be either."""

    text: str  # As `gent test` shows it.
    is_misfit: bool  # Whether the class more likely means something else than has a bug.
    is_bug: bool = False  # Whether there is good evidence that it has one.
    way_out: str = ""  # The refinement line that leaves the failing call untested.

    @property
    def headline(self) -> str:
        return self.text.partition("\n")[0]

    @property
    def members(self) -> set[str]:
        """Those that its script names."""
        return _members("\n".join(_statements(self.text)))


@dataclass(frozen=True)
class Verdict:
    failures: list[Failure]
    failed_share: float  # Of the tests.

    @property
    def misfits(self) -> int:
        return sum(each.is_misfit for each in self.failures)


def verdict_of(
    outcomes: Sequence[Outcome], tests: int, bindings: Bindings, is_claimed: bool
) -> Verdict:
    """`tests` counts those too that were not run."""
    failed = [each for each in outcomes if each.verdict == "failed"]
    passing = {each.function for each in outcomes if each.verdict == "passed"}
    failures = [
        Failure(each.detail.strip(), _is_misfit(each, each.function in passing))
        for each in simplest_by_culprit(failed)
    ]
    share = len(failed) / tests
    # After a call that means something else, any other may go wrong.
    doubtful = {name for each in failures if each.is_misfit for name in _members(each.headline)}
    fits = share <= MOST_FAILED or (is_claimed and not any(each.is_misfit for each in failures))
    for at, each in enumerate(failures):
        is_fair = fits and not each.members & doubtful
        is_bug = is_fair and not each.is_misfit and _looks_unmeant(each.text)
        failures[at] = replace(each, is_bug=is_bug, way_out=_way_out(each, bindings))
    return Verdict(failures, share)


def _is_misfit(outcome: Outcome, passes_in_other_cases: bool) -> bool:
    """What fails from the start, the class's author would have seen."""
    text, length = outcome.detail, len(_statements(outcome.detail))
    headline = text.partition("\n")[0]
    if _TURNED_AWAY.search(headline) or (_WRAPPED.match(headline) and not _raising_line(text)):
        return length <= 2 * _SHORT_SCRIPT
    if _crashes(text) or passes_in_other_cases:
        return False
    # A search is one test, and its failure does not show that every case would fail.
    is_search = outcome.test == outcome.function
    return length < _SHORT_SCRIPT if is_search else length <= _SHORT_SCRIPT


def _looks_unmeant(text: str) -> bool:
    """Whether the class crashes, or goes wrong only after some history."""
    if _OF_ITS_OWN_MAKING in text.partition("\n")[0]:
        return False
    statements = _statements(text)
    has_history = len(statements) > _SHORT_SCRIPT or any(e.startswith("for ") for e in statements)
    return has_history or _crashes(text)


def _crashes(text: str) -> bool:
    """An exception that the class raises itself is a refusal."""
    line = _raising_line(text)
    return bool(_CRASHED.search(text.partition("\n")[0]) and line and "raise " not in line)


def _raising_line(text: str) -> str:
    """The source of the last frame. Empty if that is gent's own line, or native code."""
    frames = text.partition("\nRaised at:")[2].partition("\nTo reproduce:")[0]
    return frames.rpartition('  File "')[2].partition("\n")[2].strip()


def _statements(text: str) -> list[str]:
    """The script's, less those that import, define mocks or set up a clock."""
    script = text.partition("To reproduce:")[2].partition("\n")[2].partition("\nRaised at:")[0]
    body: list[ast.stmt] = []
    with suppress(SyntaxError):
        body = ast.parse(textwrap.dedent(script)).body
    setup = ast.Import | ast.ImportFrom | ast.ClassDef
    holders = ast.Try | ast.AsyncFunctionDef
    flat = (e for each in body for e in (each.body if isinstance(each, holders) else [each]))
    lines = (ast.unparse(each) for each in flat if not isinstance(each, setup))
    return [each for each in lines if not each.endswith(("FakedTime()", "(main())"))]


def _members(code: str) -> set[str]:
    return set(re.findall(r"\.(\w+)", code))


def _way_out(failure: Failure, bindings: Bindings) -> str:
    """Empty unless one operation is to blame: a wrong read may be an earlier change's fault."""
    if _COMPARED.match(failure.headline):
        return "equality unused;"
    setup = (_operations(e, bindings) for e in _statements(failure.text)[:-1])
    is_plain = all(any(each.constructor for each in found) for found in setup)
    blamed = _operations(failure.headline, bindings)
    if len(blamed) == 1 and not blamed[0].constructor and is_plain:
        return f"hidden {blamed[0].name};"
    return ""


def _operations(text: str, bindings: Bindings) -> list[Operation]:
    """Those that have a line of the same form as this statement, or as this headline's call."""
    found = []
    for operation, spellings in bindings.spellings.items():
        for spelling in spellings:
            blanks = {each.name: "BLANK" for each in spelling.parameters}
            form = re.escape(spelling.code.with_names(blanks).text).replace("BLANK", _VALUE)
            if re.match(rf"(\w+ = )?{form}($| (gave|raised|did|was|is) )", text):
                found.append(operation)
    return list(dict.fromkeys(found))

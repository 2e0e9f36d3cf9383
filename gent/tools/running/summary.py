"""A test run in a few lines."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from gent.common.errors import counted
from gent.tools.running.culprits import culprit
from gent.tools.running.model import FileCoverage, Outcome

_MOST_LISTED = 6


def simplest_failure(outcomes: list[Outcome]) -> Outcome | None:
    return next(iter(simplest_by_culprit(outcomes)), None)


def simplest_by_culprit(outcomes: list[Outcome]) -> list[Outcome]:
    """For each function that went wrong, the failure with the shortest script. Shortest first."""

    def calls(outcome: Outcome) -> float:
        script = outcome.detail.partition("To reproduce:")[2].partition("\nRaised at:")[0]
        return len(script.strip().splitlines()) or math.inf

    # A search reports all that it finds in one test.
    failures = [
        each._replace(detail=part)
        for each in outcomes
        if each.verdict == "failed"
        for part in each.detail.split("\n\nAnother failure:\n")
    ]
    simplest: dict[tuple[str, ...], Outcome] = {}
    for failure in sorted(failures, key=calls):
        # What the script imports tells apart two classes' methods of one name.
        imports = re.findall(r"^    from .* import .*", failure.detail, re.MULTILINE)
        simplest.setdefault((culprit(failure.detail.partition("\n")[0]), *imports), failure)
    return list(simplest.values())


def other_failures(outcomes: list[Outcome]) -> Iterator[str]:
    failed = Counter(each.function for each in outcomes if each.verdict == "failed")
    shown = len(simplest_by_culprit(outcomes))
    if failed.total() > shown:
        which = "That is the simplest" if shown == 1 else f"Those are the simplest {shown}"
        yield f"{which} of {failed.total()} failures, in:"
        yield from (f"  {name} ({count})" for name, count in failed.items())
        yield "To see them all, add `-- --tb=short`."


def nothing_checked(outcomes: list[Outcome]) -> bool:
    return bool(outcomes) and all(each.verdict in ("inconclusive", "skipped") for each in outcomes)


def skips(outcomes: list[Outcome]) -> Iterator[str]:
    for verdict in ("inconclusive", "skipped"):
        reasons = Counter(each.detail for each in outcomes if each.verdict == verdict)
        if reasons:
            yield f"{counted(reasons.total(), 'test')} {verdict}:"
            yield from _listed([f"{reason} ({count})" for reason, count in reasons.most_common()])
    if nothing_checked(outcomes):
        yield "Nothing was checked: every test was skipped or inconclusive."


def coverage_lines(files: list[FileCoverage]) -> Iterator[str]:
    if not files:
        yield "No coverage: the code under test has no Python source."
    for file in files:
        yield f"{file.path}: {covered(file)}"
        if file.missed:
            yield f"  lines missed: {_ranges(file)}"
        if partial := partial_branches(file):
            yield f"  branches missed: {', '.join(f'{at}->{to}' for at, to in partial)}"


def covered(file: FileCoverage) -> str:
    lines, taken = len(file.run) + len(file.missed), file.branches - len(file.missed_branches)
    return f"{_share(len(file.run), lines, 'lines')}, {_share(taken, file.branches, 'branches')}"


def partial_branches(file: FileCoverage) -> list[tuple[int, str]]:
    """The branches not taken that the missed lines do not already show."""
    missed = set(file.missed)
    return [
        (line, str(target) if target > 0 else "exit")
        for line, target in file.missed_branches
        if line not in missed and target not in missed
    ]


def _share(part: int, whole: int, noun: str) -> str:
    return f"{part} of {whole} {noun} ({100 * part // whole}%)" if whole else f"no {noun}"


def _ranges(file: FileCoverage) -> str:
    from coverage.results import format_lines

    return format_lines([*file.run, *file.missed], file.missed)


def _listed(lines: list[str]) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_MOST_LISTED])
    if len(lines) > _MOST_LISTED:
        yield f"  and {len(lines) - _MOST_LISTED} more"

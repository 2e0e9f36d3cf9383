"""Building every suite of a project, and checking that the files are up to date."""

import difflib
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from gent.api.suites import render, write
from gent.common.errors import GentError, Problem, Source, error
from gent.common.files import read_own
from gent.common.progress import Progress
from gent.tools.jobs import ContractsJob, Job, Result

if TYPE_CHECKING:
    from gent.tools.project.tables import Table


@dataclass(frozen=True)
class Build:
    root: Path  # The folder of pyproject.toml.
    results: list[Result]  # In the order of the tables. `changed` means written, or stale.
    problems: list[Problem]  # Of the tables that have no result.


def build(
    start: Path = Path(),
    check: bool = False,
    progress: Progress | None = None,
    processes: int | None = None,
) -> Build:
    """Compile every `[[tool.gent.suites]]` table, each in a process of its own.

    With `check` nothing is written. A table that is wrong does not stop the others.
    """
    from gent.api.workers import FORKS, in_parallel
    from gent.tools.project.tables import read_tables

    tables = read_tables(Path(start))
    if FORKS and len(tables) > 1:
        _load_compiler()
    answers: dict[int, Result | GentError] = {}
    for at, answer in in_parallel(render, [table.job for table in tables], processes):
        answers[at] = answer
        if progress:
            progress("compiling suites", len(answers), len(tables))
    built = Build(Path(tables[0].job.root), [], [])
    for at, table in enumerate(tables):
        try:
            built.results.append(_settle(answers[at], check))
        except GentError as found:
            built.problems.extend(_placed(each, table) for each in found.problems)
    return built


def verify(job: Job | ContractsJob, progress: Progress | None = None) -> Result:
    """Write nothing. `changed` says whether the suite's file is missing or stale."""
    return _settle(render(job, progress), check=True)


def difference(result: Result) -> list[str]:
    """The unified diff from the files as they are to the files as gent would write them."""
    lines: list[str] = []
    for path, text in result.files.items():
        sides = (_saved(path) or "").splitlines(), text.splitlines()
        lines += difflib.unified_diff(
            *sides, str(path), f"{path} (from the spec)", n=1, lineterm=""
        )
    return lines


def _settle(answer: Result | GentError, check: bool) -> Result:
    if isinstance(answer, GentError):
        raise answer
    if check:
        return replace(answer, changed=any(_saved(p) != text for p, text in answer.files.items()))
    return write(answer)


def _saved(path: Path) -> str | None:
    try:
        return read_own(path, marker="")
    except GentError:
        raise error(f"cannot read {path}") from None


def _placed(problem: Problem, table: "Table") -> Problem:
    """A problem that is in none of the project's specs is shown at its table."""
    if problem.span is None:
        return replace(problem, span=table.span)
    return replace(
        problem, hint=f"{problem.hint}\nThis is for the table at {table.span.place}.".strip()
    )


def _load_compiler() -> None:
    """Do once, before forking, what each worker would otherwise do for itself."""
    from gent.language.syntax.parser import parse_lines

    for module in (
        "suite.files",
        "suite.pipeline",
        "analysis.solver.finder",
        "analysis.solver.prover",
    ):
        import_module(f"gent.{module}")
    parse_lines(Source("", ""))

"""Building every suite of a project, and checking that the files are up to date."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from gent.api.suites import draft, render, standing_alone, write
from gent.common.errors import GentError, Problem, Source, error
from gent.common.files import SUPPORT_FOLDER, read_own
from gent.common.progress import Progress
from gent.suite.support import remove_unused_parts
from gent.tools.jobs import ContractsJob, Job, Result
from gent.tools.unchanged import earlier_result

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
    from gent.tools.project.tables import read_tables

    tables = read_tables(Path(start))
    answers = _drafts([table.job for table in tables], progress, processes)
    built = Build(Path(tables[0].job.root), [], [])
    saved = cache(_saved)  # The suites of a folder share the engine's files.
    for at, table in enumerate(tables):
        try:
            if isinstance(answer := answers[at], GentError):
                raise answer
            result = standing_alone(answer)
            built.results.append(_compared(result, saved) if check else write(result))
        except GentError as found:
            built.problems.extend(_placed(each, table) for each in found.problems)
    if not check:
        for folder in {each.path.parent for each in built.results}:
            remove_unused_parts(folder / SUPPORT_FOLDER)
    return built


def verify(job: Job | ContractsJob, progress: Progress | None = None) -> Result:
    """Write nothing. `changed` says whether the suite's file is missing or stale."""
    return _compared(render(job, progress), _saved)


def difference(result: Result) -> list[str]:
    """The unified diff from the files as they are to the files as gent would write them."""
    import difflib

    lines: list[str] = []
    for path, text in result.files.items():
        sides = (_saved(path) or "").splitlines(), text.splitlines()
        lines += difflib.unified_diff(
            *sides, str(path), f"{path} (from the spec)", n=1, lineterm=""
        )
    return lines


def _drafts(
    jobs: list[Job | ContractsJob], progress: Progress | None, processes: int | None
) -> dict[int, Result | GentError]:
    """By the position of each job."""
    answers: dict[int, Result | GentError] = {
        at: result for at, job in enumerate(jobs) if (result := earlier_result(job))
    }
    if left := [at for at in range(len(jobs)) if at not in answers]:
        from gent.api.workers import FORKS, in_parallel

        if FORKS and len(left) > 1:
            _load_compiler()
        for number, answer in in_parallel(draft, [jobs[at] for at in left], processes):
            answers[left[number]] = answer
            if progress:
                progress("compiling suites", len(answers), len(jobs))
    return answers


def _compared(result: Result, saved: Callable[[Path], str | None]) -> Result:
    return replace(result, changed=any(saved(path) != text for path, text in result.files.items()))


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

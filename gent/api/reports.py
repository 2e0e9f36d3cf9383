"""Running a suite with coverage, and writing one page about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gent.api.suites import result_of, run_pipeline
from gent.common.errors import error
from gent.common.files import read_own, write_own
from gent.common.paths import listed
from gent.common.progress import Progress
from gent.tools.jobs import Job

MARKER = "<!doctype html><!-- Written by gent. -->"


@dataclass(frozen=True)
class Report:
    path: Path
    verdicts: dict[str, int]  # How many tests passed, failed, were skipped, and so on.

    @property
    def failed(self) -> bool:
        """Whether a test failed, or every test was skipped."""
        return "failed" in self.verdicts or (bool(self.verdicts) and "passed" not in self.verdicts)


def report(
    job: Job,
    page: str | Path,
    pytest_arguments: Sequence[str] = (),
    *,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Report:
    """Compile and run the suite, and write its goals, results, coverage and graphs to `page`."""
    read_own(Path(page), MARKER)  # Refuse before the work, not after it.
    compiled = run_pipeline(job, progress)

    from gent.api.runs import measured_files
    from gent.tools.report import picture
    from gent.tools.report.page import gather
    from gent.tools.report.writing import emit_report
    from gent.tools.running.scratch import Scratch

    if progress:
        progress("running the tests", 0, 0)
    scratch = Scratch(job, result_of(job, compiled.suite), measured_files(job))
    printed, record = scratch.run_quietly(pytest_arguments, timeout)
    if not record.outcomes and scratch.result.tests:
        raise error("pytest gave no results", hint="\n".join(printed.strip().splitlines()[-25:]))
    content = gather(compiled, listed(job.impl), record, job.like)
    text = emit_report(marker=MARKER, page=content, draw=picture.draw, line_height=picture.LINE)
    write_own(Path(page), text, MARKER)
    return Report(Path(page), dict(content.verdicts))

"""Making a suite's text, and writing it."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gent.common.errors import counted
from gent.common.files import read_own, write_own
from gent.common.progress import Progress
from gent.tools.jobs import ContractsJob, Job, Result, check_depth, destination, listed

if TYPE_CHECKING:
    from gent.suite.pipeline import Compiled


def render(job: Job | ContractsJob, progress: Progress | None = None) -> Result:
    """The suite's text, and where it would go. Nothing is written."""
    result = draft(job, progress)

    from gent.emit.layout import lay_out

    return replace(result, text=lay_out(result.text, result.path))


def compile(job: Job | ContractsJob, progress: Progress | None = None) -> Result:
    """Write the suite, unless the file already has this text."""
    read_own(destination(job))  # Refuse before the work, not after it.
    result = render(job, progress)
    return replace(result, changed=write_own(result.path, result.text))


def draft(job: Job | ContractsJob, progress: Progress | None = None) -> Result:
    """The suite before it is laid out, which is enough to run it."""
    if isinstance(job, Job):
        return result_of(job, run_pipeline(job, progress))
    check_depth(job.depth)

    from gent.contracts.suite import contracts_suite
    from gent.emit.emitter import emit

    made = contracts_suite(job.module, Path(job.root), listed(job.value), job.depth, job.seed)
    suite = made.suite
    return Result(destination(job), emit(suite), [], suite.size, {}, (), summary=made.summary)


def run_pipeline(job: Job, progress: Progress | None) -> "Compiled":
    from gent.language.spec.checker import load

    check_depth(job.depth)
    spec = load(job.spec)

    from gent.suite.pipeline import compile_spec, extra_refinements

    files = [Path(each) for each in listed(job.refinement)]
    refinements = extra_refinements(spec, files, listed(job.bind))
    impls, root = listed(job.impl), Path(job.root)
    return compile_spec(spec, impls, refinements, root, job.depth, job.seed, progress)


def result_of(job: Job, compiled: "Compiled") -> Result:
    from gent.analysis.listing import solved_goals, tally

    suite = compiled.suite
    goals = list(solved_goals(compiled.analysis))
    reasons = Counter(suite.not_run.values())
    summary = (
        tally(goals),
        *(f"{counted(count, 'goal')} not run: {reason}" for reason, count in reasons.items()),
        *(f"note: {note}" for note in suite.notes),
    )
    return Result(
        destination(job),
        compiled.text,
        goals,
        suite.size,
        dict(suite.not_run),
        suite.notes,
        summary=summary,
        tested_by=dict(suite.goals),
    )

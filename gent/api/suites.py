"""Making a suite's files, and writing them."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gent.common.files import SUPPORT_FOLDER, is_own, read_own, write_own
from gent.common.paths import listed
from gent.common.progress import Progress
from gent.tools.jobs import (
    ContractsJob,
    Job,
    Result,
    check_depth,
    check_oracle,
    destination,
)

if TYPE_CHECKING:
    from gent.suite.model import Suite
    from gent.suite.pipeline import Compiled


def render(job: Job | ContractsJob, progress: Progress | None = None) -> Result:
    """The suite's files, and where they would go. Nothing is written."""
    return draft(job, progress, copies_engine=True)


def compile(job: Job | ContractsJob, progress: Progress | None = None) -> Result:
    """Write those of the suite's files whose text has changed."""
    read_own(destination(job))  # Refuse before the work, not after it.
    return write(render(job, progress))


def write(result: Result) -> Result:
    for path in result.files:  # Refuse before any is written.
        read_own(path)
    written = [write_own(path, text) for path, text in result.files.items()]
    for path in (result.path.parent / SUPPORT_FOLDER / "engine").rglob("*.py"):
        if result.support and path not in result.support and is_own(path):
            path.unlink()  # It is of an earlier engine.
    return replace(result, changed=any(written))


def draft(
    job: Job | ContractsJob, progress: Progress | None = None, copies_engine: bool = False
) -> Result:
    """Without `copies_engine` the files use the installed engine, which is enough to run them."""
    if isinstance(job, Job):
        return result_of(job, run_pipeline(job, progress).suite, copies_engine)
    check_depth(job.depth)

    from gent.suite.contracts.pipeline import compile_contracts
    from gent.suite.overlap import callers_of

    root, callers = Path(job.root), callers_of(job.threads, job.tasks)
    suite = compile_contracts(job.module, root, listed(job.value), job.depth, job.seed, callers)
    return result_of(job, suite, copies_engine)


def run_pipeline(job: Job, progress: Progress | None) -> "Compiled":
    from gent.language.spec.checker import load

    check_depth(job.depth)
    check_oracle(job)
    spec = None if job.spec is None else load(job.spec)

    from gent.suite.overlap import callers_of
    from gent.suite.pipeline import Compiled, compile_spec, extra_refinements

    files = [Path(each) for each in listed(job.refinement)]
    refinements = extra_refinements(spec, files, listed(job.bind))
    impls, root = listed(job.impl), Path(job.root)
    callers = callers_of(job.threads, job.tasks)
    if spec is not None:
        return compile_spec(
            spec, impls, refinements, root, job.depth, job.seed, progress, callers, job.like
        )

    from gent.suite.like import compile_like

    lines = [line for each in refinements for line in each.lines]
    suite = compile_like(impls[0], str(job.like), lines, root, job.depth, job.seed, callers)
    return Compiled(lambda: None, suite)


def result_of(job: Job | ContractsJob, suite: "Suite", copies_engine: bool = False) -> Result:
    from gent.analysis.goals.model import tally
    from gent.suite.files import suite_files

    path, ledger = destination(job), suite.ledger
    files = suite_files(suite, path, copies_engine)
    return Result(
        path,
        files.pop(path),
        ledger.goals,
        suite.size,
        ledger.not_run,
        tuple(ledger.notes),
        summary=(*([tally(ledger.goals)] if ledger.goals else []), *ledger.gaps()),
        tested_by=ledger.tested_by,
        support=files,
    )

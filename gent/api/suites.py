"""Making a suite's files, and writing them."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gent.common.files import HEADER, SUPPORT_FOLDER, read_own, write_own
from gent.common.paths import listed
from gent.common.progress import Progress
from gent.suite.support import LOADER, remove_unused_parts, support_files
from gent.tools.jobs import (
    ContractsJob,
    Job,
    Result,
    check_depth,
    check_oracle,
    destination,
)
from gent.tools.unchanged import earlier_result, remembering

if TYPE_CHECKING:
    from gent.suite.model import Suite
    from gent.suite.pipeline import Compiled

_INSTALLED_LOADER = f"""{HEADER}from functools import partial

from gent.tools.running.installed import load_beside

load = partial(load_beside, __file__)
"""


def render(job: Job | ContractsJob, progress: Progress | None = None) -> Result:
    """The suite's files, and where they would go. Nothing is written."""
    return standing_alone(draft(job, progress))


def compile(job: Job | ContractsJob, progress: Progress | None = None) -> Result:
    """Write those of the suite's files whose text has changed."""
    read_own(destination(job))  # Refuse before the work, not after it.
    result = write(render(job, progress))
    remove_unused_parts(result.path.parent / SUPPORT_FOLDER)
    return result


def write(result: Result) -> Result:
    stale = {path: text for path, text in result.files.items() if read_own(path) != text}
    for path, text in stale.items():  # Only now, since reading any of them may refuse.
        write_own(path, text)
    return replace(result, changed=bool(stale))


def standing_alone(drafted: Result) -> Result:
    """With a copy of the engine, so that the tests need no gent."""
    path, model = next(iter(drafted.support.items()))
    return replace(drafted, support={path: model} | support_files(path.parent, model))


def draft(job: Job | ContractsJob, progress: Progress | None = None) -> Result:
    """Files that use the installed engine, which is enough to run them."""
    return earlier_result(job) or remembering(job, lambda: _draft(job, progress))


def _draft(job: Job | ContractsJob, progress: Progress | None) -> Result:
    if isinstance(job, Job):
        return result_of(job, run_pipeline(job, progress).suite)
    check_depth(job.depth)

    from gent.suite.contracts.pipeline import compile_contracts
    from gent.suite.overlap import callers_of

    root, callers = Path(job.root), callers_of(job.threads, job.tasks)
    suite = compile_contracts(job.module, root, listed(job.value), job.depth, job.seed, callers)
    return result_of(job, suite)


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


def result_of(job: Job | ContractsJob, suite: "Suite") -> Result:
    from gent.analysis.goals.listed import tally
    from gent.suite.files import suite_files

    path, ledger = destination(job), suite.ledger
    files = suite_files(suite, path)
    return Result(
        path,
        files.pop(path),
        ledger.goals,
        suite.size,
        ledger.not_run,
        tuple(ledger.notes),
        summary=(*([tally(ledger.goals)] if ledger.goals else []), *ledger.gaps()),
        tested_by=ledger.tested_by,
        support=files | {path.parent / SUPPORT_FOLDER / LOADER: _INSTALLED_LOADER},
    )

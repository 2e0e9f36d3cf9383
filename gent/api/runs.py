"""Compiling a suite to a scratch folder and running it."""

import importlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from gent.api.suites import draft
from gent.common.errors import error
from gent.common.paths import importable, listed
from gent.common.progress import Progress
from gent.tools.jobs import ContractsJob, Job, Result
from gent.tools.running.scratch import Scratch
from gent.tools.unchanged import earlier_result


def test(
    job: Job | ContractsJob,
    pytest_arguments: Sequence[str] = (),
    compiled: Callable[[Result], None] | None = None,
    *,
    timeout: float | None = None,
    cov: bool = False,
    search_for: float | None = None,
    progress: Progress | None = None,
    in_process: bool = False,
) -> int:
    """Compile to a scratch folder and run pytest there. Returns pytest's exit status.

    `search_for` is how many seconds to go on searching after the suite, on every core.
    `compiled` is called before the tests start. `in_process` saves starting Python again, and
    is for a process that has not imported the code under test and will run no more tests.
    """
    if not cov and (earlier := earlier_result(job)):
        scratch = Scratch(job, earlier, None)
    elif in_process:
        from gent.api.workers import Worker

        with Worker(partial(_prepare, cov=cov), job) as worker:
            importlib.import_module("pytest")  # While the worker compiles.
            scratch = worker.result(progress)
    else:
        scratch = _prepare(job, progress, cov)
    if compiled:
        compiled(scratch.result)
    if not scratch.result.tests:
        hint = "A spec needs axioms, domains or properties that speak of bound operations."
        raise error("there are no tests to run", hint=hint)
    return scratch._replace(search_seconds=search_for).run(pytest_arguments, timeout, in_process)


def measured_files(job: Job | ContractsJob) -> list[str]:
    from gent.binding.imports import load_implementation
    from gent.tools.running.measuring import source_files

    names = listed(job.impl) if isinstance(job, Job) else [job.module]
    with importable(Path(job.root)):
        dotted = (name.rpartition("=")[2].strip() for name in names)
        return source_files(load_implementation(each).target for each in dotted)


def _prepare(job: Job | ContractsJob, progress: Progress | None, cov: bool) -> Scratch:
    return Scratch(job, draft(job, progress), measured_files(job) if cov else None)

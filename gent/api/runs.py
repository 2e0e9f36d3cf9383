"""Compiling a suite to a scratch folder and running it."""

import importlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gent.api.suites import draft, no_bytecode
from gent.errors import error
from gent.jobs import ContractsJob, Job, Result, listed
from gent.progress import Progress
from gent.project.paths import shortest
from gent.running.model import Plan, Record

_PYTEST = (sys.executable, "-m", "pytest")
_MOST_FAILURES = 20  # Each is slow to explain, and only the simplest is shown.


@dataclass(frozen=True)
class Scratch:
    """A suite that is ready to run, and is kept nowhere."""

    result: Result
    measured: list[str] | None


def test(
    job: Job | ContractsJob,
    pytest_arguments: Sequence[str] = (),
    compiled: Callable[[Result], None] | None = None,
    *,
    timeout: float | None = None,
    cov: bool = False,
    progress: Progress | None = None,
    in_process: bool = False,
) -> int:
    """Compile to a scratch folder and run pytest there. Returns pytest's exit status.

    `compiled` is called before the tests start. `in_process` saves starting Python again, and
    is for a process that has not imported the code under test and will run no more tests.
    """
    if in_process:
        from gent.api.workers import Worker

        with Worker(partial(prepare, cov=cov), job) as worker:
            importlib.import_module("pytest")  # While the worker compiles.
            scratch = worker.result(progress)
    else:
        scratch = prepare(job, progress, cov)
    if compiled:
        compiled(scratch.result)
    if not scratch.result.tests:
        hint = "A spec needs axioms, domains or properties that speak of bound operations."
        raise error("there are no tests to run", hint=hint)
    with tempfile.TemporaryDirectory(prefix="gent-") as folder:
        plan, arguments = write_plan(job, scratch, Path(folder), timeout, _MOST_FAILURES)
        arguments += pytest_arguments
        if in_process:
            import pytest

            status = int(pytest.main(arguments))
        else:
            status = subprocess.run([*_PYTEST, *arguments], check=False).returncode
        if Record.load(plan).interrupted:
            raise KeyboardInterrupt
    return status


def run_quietly(
    job: Job, scratch: Scratch, pytest_arguments: Sequence[str], timeout: float | None
) -> tuple[str, Record]:
    """What pytest printed, and the outcome of each test."""
    with tempfile.TemporaryDirectory(prefix="gent-") as folder:
        plan, arguments = write_plan(job, scratch, Path(folder), timeout, most_failures=0)
        done = subprocess.run(
            [*_PYTEST, *arguments, "--color=no", *pytest_arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
        return done.stdout, Record.load(plan)


def prepare(job: Job | ContractsJob, progress: Progress | None, cov: bool) -> Scratch:
    return Scratch(draft(job, progress), measured_files(job) if cov else None)


def measured_files(job: Job | ContractsJob) -> list[str]:
    from gent.binding.imports import importable, load_implementation
    from gent.running.measuring import source_files

    names = listed(job.impl) if isinstance(job, Job) else [job.module]
    with importable(Path(job.root)), no_bytecode():
        dotted = (name.rpartition("=")[2].strip() for name in names)
        return source_files(load_implementation(each).target for each in dotted)


def write_plan(
    job: Job | ContractsJob,
    scratch: Scratch,
    folder: Path,
    timeout: float | None,
    most_failures: int,
) -> tuple[Plan, list[str]]:
    """Fill the scratch folder, and give the arguments that make pytest run it."""
    from gent.binding.imports import search_path

    suite = folder.resolve() / scratch.result.path.name
    suite.write_text(scratch.result.text, encoding="utf-8")
    home = str(_home(job, scratch.result.path.parent))
    plan = Plan(str(suite), home, search_path(Path(job.root)), scratch.measured, most_failures)
    arguments = ["-p", "gent.running.plugin", f"--gent-plan={plan.save()}", "-q"]
    # pytest would read brackets in the name of a folder above this one as a test's case.
    arguments.append(os.path.join(os.curdir, shortest(Path(home))))
    arguments += ["-o", f"cache_dir={folder / 'cache'}"]
    if timeout:
        arguments += ["-p", "timeout", f"--timeout={timeout}"]
    return plan, arguments


def _home(job: Job | ContractsJob, usual: Path) -> Path:
    """The folder whose conftest.py applies: the spec's own, or where the suite would be written."""
    root, usual = Path(job.root).resolve(), usual.resolve()
    beside_spec = [Path(job.spec).resolve().parent] if isinstance(job, Job) else []
    for folder in (*beside_spec, usual, root / "test"):
        if root in folder.parents and (folder / "conftest.py").is_file():
            return folder
    return usual if usual.is_dir() else root

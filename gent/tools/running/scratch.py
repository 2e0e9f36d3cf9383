"""Putting a suite in a scratch folder, and starting pytest on it."""

import gc
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from gent.common.paths import search_path, shortest
from gent.engine.guards.limits import SECONDS_VARIABLE
from gent.engine.guards.scratch import before_termination, scratch_folder
from gent.tools.jobs import ContractsJob, Job, Result
from gent.tools.running.model import Plan, Record

_PYTEST = (sys.executable, "-m", "pytest")


class Scratch(NamedTuple):
    """A suite that is ready to run, and is kept nowhere."""

    job: Job | ContractsJob
    result: Result
    measured: list[str] | None  # The source files whose coverage is wanted.
    search_seconds: float | None = None  # How long to go on searching after the suite.

    def run(self, arguments: Sequence[str], timeout: float | None, in_process: bool) -> int:
        """pytest's exit status."""
        with self._planned() as (plan, own):
            if in_process:
                import pytest

                os.environ.update(self._variables(plan, timeout))
                gc.freeze()  # pytest collects garbage as it ends, and would walk every module.
                status = int(pytest.main([*own, *arguments]))
            else:
                status = _run_pytest([*own, *arguments], self._variables(plan, timeout))[0]
            if Record.load(plan).interrupted:
                raise KeyboardInterrupt
        return status

    def run_quietly(self, arguments: Sequence[str], timeout: float | None) -> tuple[str, Record]:
        """What pytest printed, and the outcome of each test."""
        with self._planned() as (plan, own):
            _, printed = _run_pytest(
                [*own, "--color=no", *arguments],
                self._variables(plan, timeout),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            return printed, Record.load(plan)

    @contextmanager
    def _planned(self) -> Iterator[tuple[Plan, list[str]]]:
        """Fills the scratch folder, and gives the arguments that make pytest run it."""
        with scratch_folder() as name, before_termination(lambda: _stop_workers(Path(name))):
            folder, home = Path(name), self._home()
            suite = folder / self.result.path.name
            for path, text in self.result.files.items():
                copy = folder / path.relative_to(self.result.path.parent)
                copy.parent.mkdir(exist_ok=True)
                copy.write_text(text, encoding="utf-8")
            plan = Plan(str(suite), str(home), search_path(Path(self.job.root)), self.measured)
            arguments = ["-p", "gent.tools.running.plugin", f"--gent-plan={plan.save()}", "-q"]
            # pytest would read brackets in the name of a folder above this one as a test's case.
            arguments.append(os.path.join(os.curdir, shortest(home)))
            arguments += ["-o", f"cache_dir={folder / 'cache'}"]
            if isinstance(self.job, ContractsJob):
                arguments.append("--assert=plain")  # It has no assertion to rewrite.
            yield plan, arguments

    def _variables(self, plan: Plan, timeout: float | None) -> dict[str, str]:
        """For pytest's processes, whose temporary files then go with the scratch folder."""
        variables = {"TMPDIR": str(plan.folder)}
        if timeout:
            variables[SECONDS_VARIABLE] = str(timeout)
        if self.search_seconds:
            variables["GENT_SEARCH_SECONDS"] = str(self.search_seconds)
        return variables

    def _home(self) -> Path:
        """The folder whose conftest.py applies: the spec's, or where the suite would be written."""
        job = self.job
        root, usual = Path(job.root).resolve(), self.result.path.parent.resolve()
        beside_spec = [Path(job.spec).resolve().parent] if isinstance(job, Job) and job.spec else []
        for folder in (*beside_spec, usual, root / "test"):
            if root in folder.parents and (folder / "conftest.py").is_file():
                return folder
        return usual if usual.is_dir() else root


def _run_pytest(arguments: list[str], variables: dict[str, str], **streams: Any) -> tuple[int, str]:
    """The exit status of pytest in a child process, and what it wrote to a pipe."""
    command, environment = [*_PYTEST, *arguments], os.environ | variables
    with subprocess.Popen(
        command, env=environment, text=True, errors="replace", **streams
    ) as child:
        try:
            with before_termination(lambda: _kill(child.pid)):
                printed = child.communicate()[0]
        finally:
            child.kill()
    return child.returncode, printed


def _stop_workers(folder: Path) -> None:
    for each in folder.glob("*.pid"):
        _kill(int(each.stem))


def _kill(process: int) -> None:
    """Waits for a child too, so that it writes nothing after its folder is removed."""
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)

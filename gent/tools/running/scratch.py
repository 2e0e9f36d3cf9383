"""Putting a suite in a scratch folder, and starting pytest on it."""

import gc
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from gent.common.paths import search_path, shortest
from gent.tools.jobs import ContractsJob, Job, Result
from gent.tools.running.model import Plan, Record

_PYTEST = (sys.executable, "-m", "pytest")
_MOST_FAILURES = 20  # Each is slow to explain, and only the simplest is shown.


class Scratch(NamedTuple):
    """A suite that is ready to run, and is kept nowhere."""

    job: Job | ContractsJob
    result: Result
    measured: list[str] | None  # The source files whose coverage is wanted.

    def run(self, arguments: Sequence[str], timeout: float | None, in_process: bool) -> int:
        """pytest's exit status."""
        with self._planned(timeout, _MOST_FAILURES) as (plan, own):
            if in_process:
                import pytest

                gc.freeze()  # pytest collects garbage as it ends, and would walk every module.
                status = int(pytest.main([*own, *arguments]))
            else:
                status = subprocess.run([*_PYTEST, *own, *arguments], check=False).returncode
            if Record.load(plan).interrupted:
                raise KeyboardInterrupt
        return status

    def run_quietly(self, arguments: Sequence[str], timeout: float | None) -> tuple[str, Record]:
        """What pytest printed, and the outcome of each test."""
        with self._planned(timeout, most_failures=0) as (plan, own):
            done = subprocess.run(
                [*_PYTEST, *own, "--color=no", *arguments],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
                check=False,
            )
            return done.stdout, Record.load(plan)

    @contextmanager
    def _planned(
        self, timeout: float | None, most_failures: int
    ) -> Iterator[tuple[Plan, list[str]]]:
        """Fills the scratch folder, and gives the arguments that make pytest run it."""
        with tempfile.TemporaryDirectory(prefix="gent-") as name:
            folder, home = Path(name).resolve(), self._home()
            suite = folder / self.result.path.name
            suite.write_text(self.result.text, encoding="utf-8")
            import_path = search_path(Path(self.job.root))
            plan = Plan(str(suite), str(home), import_path, self.measured, most_failures)
            arguments = ["-p", "gent.tools.running.plugin", f"--gent-plan={plan.save()}", "-q"]
            # pytest would read brackets in the name of a folder above this one as a test's case.
            arguments.append(os.path.join(os.curdir, shortest(home)))
            arguments += ["-o", f"cache_dir={folder / 'cache'}"]
            if isinstance(self.job, ContractsJob):
                arguments.append("--assert=plain")  # It has no assertion to rewrite.
            if timeout:
                arguments += ["-p", "timeout", f"--timeout={timeout}"]
            yield plan, arguments

    def _home(self) -> Path:
        """The folder whose conftest.py applies: the spec's, or where the suite would be written."""
        job = self.job
        root, usual = Path(job.root).resolve(), self.result.path.parent.resolve()
        beside_spec = [Path(job.spec).resolve().parent] if isinstance(job, Job) else []
        for folder in (*beside_spec, usual, root / "test"):
            if root in folder.parents and (folder / "conftest.py").is_file():
                return folder
        return usual if usual.is_dir() else root

"""Running a pytest file in a forked child, against a subject or one of its mutants."""

import contextlib
import gc
import importlib
import io
import os
import re
import runpy
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest
from _pytest.config import default_plugins

from benchmarks.catalogue import Subject
from benchmarks.isolation import Verdict, isolated
from benchmarks.mutants import install
from benchmarks.processes import compile_suite

# gent stops a call that hangs after 3 s, which is long to wait on each mutant that loops.
CALL_SECONDS = 0.25


class FalseAlarmError(Exception):
    """The tests do not pass on the right class, so their kills would mean nothing."""


@dataclass(frozen=True)
class Session:
    """One run of pytest. `seconds` is its CPU time."""

    verdict: Verdict
    output: str
    seconds: float


def load_pytest() -> None:
    """Import pytest's plugins here, so that no child has to."""
    for plugin in default_plugins:
        importlib.import_module(f"_pytest.{plugin}")


def run_pytest(path: Path, *options: str) -> Session:
    """Run the file up to its first failure, in this process, which should be a child."""
    # A collection would touch, and so copy, every page shared with the parent.
    gc.freeze()
    sys.dont_write_bytecode = False
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    os.environ.pop("PYTEST_ADDOPTS", None)
    arguments = [str(path), "-c", os.devnull, f"--rootdir={path.parent}", "--noconftest"]
    arguments += [f"--confcutdir={path.parent}", "-p", "no:cacheprovider", "-qx", *options]
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()) as output:
        code = pytest.main(arguments)
    seconds = time.process_time() - start
    if code not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise RuntimeError(f"pytest ended with {code!r} on {path}:\n{output.getvalue()}")
    verdict = Verdict.PASSED if code == pytest.ExitCode.OK else Verdict.FAILED
    return Session(verdict, output.getvalue(), seconds)


def passed(session: Session | Verdict, subject: Subject) -> Session:
    """The session, which was on the right class and so must have passed."""
    if isinstance(session, Verdict):
        raise FalseAlarmError(f"the tests of {subject.impl} met a limit")
    if session.verdict is not Verdict.PASSED:
        raise FalseAlarmError(f"the tests of {subject.impl} fail:\n{session.output}")
    return session


class Suite:
    """gent's default suite for a subject, compiled into a folder."""

    def __init__(self, subject: Subject, folder: Path, seed: int = 0) -> None:
        self.subject = subject
        self.path = folder / f"test_{subject.name}.py"
        compile_suite(subject.spec, subject.impl, self.path, [f"--seed={seed}"])

    def load(self, hidden: Sequence[str] = ()) -> None:
        """Import the suite's copy of the engine, and take the wall clock out of its searches.

        A search stops early if the class seems slow. On a busy machine, or while calls are
        being counted, it would then do less than its default. The code in the `hidden` files
        is not taken for the class's own, which would earn the steered search a larger budget.
        """
        sys.dont_write_bytecode = False
        engine = runpy.run_path(str(self.path))["gent"]
        branches = importlib.import_module(f"{engine.__name__}.search.branches")
        branches._NOT_THE_CLASS += tuple(hidden)
        importlib.import_module(f"{engine.__name__}.explaining")
        importlib.import_module(f"{engine.__name__}.search.base").perf_counter = lambda: 0.0

    def check(self) -> None:
        """Get ready to judge mutants, or raise `FalseAlarmError`."""
        load_pytest()
        self.load()
        passed(self._run(self.subject.source), self.subject)

    def judge(self, source: str) -> Verdict:
        session = self._run(source)
        return session if isinstance(session, Verdict) else session.verdict

    def kills_whatever_the_seed(self, source: str) -> bool:
        """Whether a test that takes no seed fails."""
        seeded = re.findall(r"def (test_\w+)\(\):\n.*\n.*seed=", self.path.read_text("utf-8"))
        session = self._run(source, "-k", f"not ({' or '.join(seeded)})")
        return getattr(session, "verdict", session) is not Verdict.PASSED

    def _run(self, source: str, *options: str) -> Session | Verdict:
        def job() -> Session:
            os.environ["GENT_CALL_SECONDS"] = str(CALL_SECONDS)
            install(self.subject, source)
            return run_pytest(self.path, "--tb=line", *options)

        return isolated(job)

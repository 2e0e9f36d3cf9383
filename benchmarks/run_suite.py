"""Running a pytest file against a subject or one of its mutants."""

import gc
import importlib
import os
import py_compile
import time
from collections.abc import Generator
from pathlib import Path

import pytest
from _pytest.config import default_plugins

from benchmarks.catalogue import Subject
from benchmarks.isolation import PATIENT_SECONDS, Verdict, allow, isolated, time_limit
from benchmarks.mutants import install


class FalseAlarmError(Exception):
    """The suite does not pass on the right class, so its kills would mean nothing."""


class _Watch:
    """A pytest plugin that limits each test's time, and stops at the first failure."""

    def __init__(self, limit: float) -> None:
        self._limit = limit
        self.slowest = 0.0

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self) -> Generator[None, object, object]:
        allow(self._limit)
        start = time.process_time()
        try:
            return (yield)
        finally:
            self.slowest = max(self.slowest, time.process_time() - start)
            allow(PATIENT_SECONDS)

    # Unlike -x, this spares pytest describing the failure, which can take longer than the suite.
    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            pytest.exit("killed", returncode=pytest.ExitCode.TESTS_FAILED)


class Suite:
    """`seconds` is the CPU time of one pytest session on the right class, once pytest is loaded."""

    def __init__(self, subject: Subject, path: Path) -> None:
        self._subject = subject
        self._path = path
        # Otherwise every child would compile the file, and import pytest's plugins, again.
        py_compile.compile(str(path), doraise=True)
        for plugin in default_plugins:
            importlib.import_module(f"_pytest.{plugin}")
        times = isolated(self._time)
        if not isinstance(times, tuple):
            raise FalseAlarmError(f"{path} does not pass on {subject.impl}")
        self.seconds, self._slowest = times

    def judge(self, source: str) -> Verdict:
        def job() -> Verdict:
            install(self._subject, source)
            return self._run(_Watch(time_limit(self._slowest)))

        return isolated(job, time_limit(self.seconds))

    def _time(self) -> tuple[float, float] | None:
        watch, start = _Watch(PATIENT_SECONDS), time.process_time()
        if self._run(watch) is not Verdict.PASSED:
            return None
        return time.process_time() - start, watch.slowest

    def _run(self, watch: _Watch) -> Verdict:
        # A collection would touch, and so copy, every page shared with the parent.
        gc.freeze()
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        os.environ.pop("PYTEST_ADDOPTS", None)
        folder = self._path.parent
        arguments = [str(self._path), "-c", os.devnull, f"--rootdir={folder}"]
        arguments += [f"--confcutdir={folder}", "--noconftest", "-p", "no:cacheprovider"]
        arguments += ["-qq", "-s", "--assert=plain", "--tb=no"]
        match code := pytest.main(arguments, plugins=[watch]):
            case pytest.ExitCode.OK:
                return Verdict.PASSED
            # The second is an error while the file was imported.
            case pytest.ExitCode.TESTS_FAILED | pytest.ExitCode.INTERRUPTED:
                return Verdict.FAILED
        raise RuntimeError(f"pytest ended with {code!r} on {self._path}")

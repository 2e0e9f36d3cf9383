import _imp
import gc
import importlib
import marshal
import pkgutil
import sys
import textwrap
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest

import gent
from gent import api
from gent.api.suites import draft, write

pytest_plugins = ["pytester"]

ROOT = Path(__file__).parent.parent

# pytester forgets what a test imports. A second copy of a module would have classes of its own.
for module in pkgutil.walk_packages(gent.__path__, "gent."):
    importlib.import_module(module.name)


def pytest_collection_finish():
    # Each run of pytest inside a test ends by collecting garbage, which would walk every module.
    gc.freeze()


@dataclass
class Outcome:
    passed: list
    failed: dict  # The failure's text, by test.
    skipped: dict  # The reason, by test.

    @property
    def first_failure(self):
        return next(iter(self.failed.values()))

    def assert_passed(self):
        assert not self.failed, self.first_failure
        assert self.passed


class Project:
    """A user's folder: write files into it, compile a suite, and run that in this process."""

    def __init__(self, pytester):
        self.pytester, self.path = pytester, pytester.path

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        sys.modules.pop(path.stem, None)
        return path

    def compile(self, spec, *impl, **options):
        return api.compile(self._job(spec, impl, **options))

    def _job(self, spec, impl, **options):
        """`spec` is a path, a library name, or the text of a spec."""
        if "\n" in str(spec):
            spec = self.write("spec.congu", spec)
        options.setdefault("output", self.path / "test_suite.py")
        options.setdefault("depth", "quick")  # Tests of the search's reach ask for the default.
        return api.Job(spec, impl, root=self.path, **options)

    def run(self, *arguments):
        recorder = self.pytester.inline_run("-q", "-p", "no:cacheprovider", *arguments)
        passed, skipped, failed = recorder.listoutcomes()
        return Outcome(
            [report.head_line for report in passed],
            {report.head_line: report.longreprtext for report in failed},
            {report.head_line: report.longrepr[2] for report in skipped},
        )

    def test(self, spec, *impl, stop=True, **options):
        """As `gent test` does, it uses the installed engine. `compile` writes a copy."""
        path = write(draft(self._job(spec, impl, **options))).path
        return self.run(str(path), "-x") if stop else self.run(str(path))


_codes = {}


def compiled_once(loader, source, path, *more, **options):
    """Each project has a copy of the engine, which takes longer to compile than to run."""
    if source not in _codes:
        _codes[source] = marshal.dumps(compile(source, path, "exec", dont_inherit=True))
    code = marshal.loads(_codes[source])
    _imp._fix_co_filename(code, path)
    return code


@pytest.fixture
def project(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # Tests rewrite modules within a second.
    monkeypatch.setattr(SourceFileLoader, "source_to_code", compiled_once)
    pytester.syspathinsert()
    return Project(pytester)

"""The pytest plugin behind `gent test`. It collects the scratch suite and nothing else."""

import os
import sys
import traceback
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import pytest

from gent.engine.guards.limits import show_stuck_calls_on
from gent.tools.running import settings, summary
from gent.tools.running.measuring import Meter
from gent.tools.running.model import INCONCLUSIVE, Outcome, Plan, Record

# With one of these the user has said how failures are to be shown.
_OWN_STYLE = ("--tb", "--full-trace", "--pdb", "--showlocals", "-l")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--gent-plan", help="What `gent test` wants run.")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, args: list[str]
) -> Generator[None, None, None]:
    plan = Plan.load(early_config.known_args_namespace.gent_plan)
    sys.path[:0] = plan.import_path
    sys.dont_write_bytecode = True
    settings.drop_options(early_config, args)
    session = _Session(plan, is_brief=not settings.is_typed(early_config, *_OWN_STYLE))
    early_config.pluginmanager.register(session, "gent-session")
    show_stuck_calls_on(os.dup(2))  # Before pytest captures it.
    return (yield)


class _Home(pytest.Directory):
    """The project's test folder, with the suite in place of what it holds."""

    suite: Path

    def collect(self) -> Iterator[pytest.Collector]:
        # pytest finds the conftest.py hooks that apply from a path, which must exist.
        path = next(filter(Path.exists, [self.path / "conftest.py"]), self.path)
        nodeid = PurePosixPath(self.nodeid, self.suite.name).as_posix()
        module = _Suite.from_parent(self, path=path, name=self.suite.name, nodeid=nodeid)
        module.scratch = pytest.Module.from_parent(self, path=self.suite)
        yield module


class _Suite(pytest.Module):
    scratch: pytest.Module

    # The project's patterns for the names of tests are for its own files.
    def funcnamefilter(self, name: str) -> bool:
        return name.startswith("test_")

    def classnamefilter(self, name: str) -> bool:
        return False

    def _getobj(self) -> Any:
        sys.path.insert(0, str(self.scratch.path.parent))  # Whatever pytest's import mode is.
        pytest.register_assert_rewrite(self.scratch.path.stem)
        return self.scratch.obj


class _Session:
    def __init__(self, plan: Plan, is_brief: bool) -> None:
        self.plan, self.is_brief = plan, is_brief
        self.outcomes: dict[str, Outcome] = {}
        self.record = Record()
        self.meter = Meter(plan.measured) if plan.measured else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        settings.override_settings(config)
        if hasattr(config, "workerinput"):  # So that gent can stop xdist's workers.
            (self.plan.folder / f"{os.getpid()}.pid").touch()
        if self.plan.measured and getattr(config.option, "numprocesses", None):
            raise pytest.UsageError("coverage is measured in one process: leave out -n")
        if self.is_brief:
            config.option.tbstyle = "short"

    def pytest_unconfigure(self) -> None:
        (self.plan.folder / f"{os.getpid()}.pid").unlink(missing_ok=True)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> _Home | None:
        if path != Path(self.plan.home):
            return None
        home = _Home.from_parent(parent, path=path)
        home.suite = Path(self.plan.suite)
        return home

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        items[:] = [each for each in items if each.getparent(_Suite)]
        order = {item: at for at, item in enumerate(items)}
        yield
        items.sort(key=lambda item: order.get(item, 0))  # Simplest first, whatever shuffled them.

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        with pytest.MonkeyPatch.context() as patch:
            if self.is_brief:  # pytest's own way would parse the whole suite for each failure.
                patch.setattr(item, "repr_failure", partial(_in_brief, self.plan.folder))
            return (yield)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = report.nodeid.partition("::")[2]
        if name in self.outcomes and self.outcomes[name].verdict == "failed":
            return
        if report.failed:
            printed = [f"{title}:\n{text.rstrip()}" for title, text in report.sections]
            detail = "\n\n".join([report.longreprtext, *printed])
            detail = detail.replace(f"{self.plan.folder}{os.sep}", "")
            self.outcomes[name] = Outcome(name, "failed", detail)
        elif report.skipped:
            reason = (
                report.longrepr[2] if isinstance(report.longrepr, tuple) else "expected to fail"
            )
            reason = reason.removeprefix("Skipped: ")
            verdict = "inconclusive" if reason.startswith(INCONCLUSIVE) else "skipped"
            self.outcomes[name] = Outcome(name, verdict, reason.removeprefix(INCONCLUSIVE))
        elif report.when == "call":
            self.outcomes[name] = Outcome(name, "passed", "")

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.record.interrupted = excinfo.type is KeyboardInterrupt

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(session.config, "workerinput"):
            return
        self.record.outcomes = list(self.outcomes.values())
        self.record.coverage = self.meter.stop() if self.meter else []
        self.record.save(self.plan)
        if summary.nothing_checked(self.record.outcomes) and not session.exitstatus:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        reporter: Any = session.config.pluginmanager.get_plugin("terminalreporter")
        if reporter and self.is_brief and self.outcomes:
            session.config.option.tbstyle, reporter.reportchars = "no", "w"

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        outcomes = self.record.outcomes
        if self.is_brief:
            for failure in summary.simplest_by_culprit(outcomes):
                terminalreporter.write_sep("_", failure.test, red=True, bold=True)
                terminalreporter.write_line(f"{failure.detail}\n")
            for line in summary.other_failures(outcomes):
                terminalreporter.write_line(line)
        for line in summary.skips(outcomes):
            terminalreporter.write_line(line, yellow=True)
        if self.plan.measured is not None:
            for line in summary.coverage_lines(self.record.coverage):
                terminalreporter.write_line(line)


def _in_brief(scratch: Path, raised: pytest.ExceptionInfo[BaseException]) -> str:
    """The failure's own words, after the frames of the user's code that it came through."""
    failure = raised.value
    text = "".join(traceback.format_exception_only(failure)).rstrip()
    if isinstance(failure, AssertionError | pytest.fail.Exception):
        text = text.partition(": ")[2] or text  # Without the name of its class.
    if not getattr(failure, "pytrace", True):  # The engine has said it all.
        return text
    origin = failure.__cause__ or failure
    frames = traceback.extract_tb(origin.__traceback__)
    own = (at for at, each in enumerate(frames) if Path(each.filename).is_relative_to(scratch))
    last_own = max(own, default=-1)
    users = [each for each in frames[last_own + 1 :] if not _is_pytest(each.filename)]
    if not users:
        return text
    return f"{text}\n\nRaised at:\n{''.join(traceback.format_list(users[-5:])).rstrip()}"


def _is_pytest(file: str) -> bool:
    return not {"_pytest", "pluggy", "pytest_timeout.py"}.isdisjoint(Path(file).parts)

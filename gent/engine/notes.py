"""Lines for pytest's summary: what the tests covered, and what they left unchecked."""

from collections.abc import Sequence
from typing import Any
from warnings import WarningMessage

PROPERTY = "gent"  # Notes travel with a test's report, so they are in its JUnit XML too.
_PLUGIN = "gent-notes"


def publish(request: Any, notes: Sequence[str]) -> None:
    request.node.user_properties += [(PROPERTY, each) for each in dict.fromkeys(notes)]
    if hasattr(request.config, "workerinput"):
        # No plugin of a suite's reaches the process that prints for xdist, but a warning does.
        for gap in (each for each in dict.fromkeys(notes) if not each.startswith("covered:")):
            message = WarningMessage(UserWarning(gap), UserWarning, str(request.node.path), 0)
            details = {"nodeid": request.node.nodeid, "when": "runtest", "location": None}
            hook = request.config.hook.pytest_warning_recorded
            hook.call_historic(kwargs={"warning_message": message, **details})
    elif notes and not request.config.pluginmanager.has_plugin(_PLUGIN):
        request.config.pluginmanager.register(Summary(), _PLUGIN)


class Summary:
    """A plugin. A suite has no conftest.py, so the first test with a note puts it in."""

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        by_suite: dict[str, dict[str, None]] = {}
        for report in (each for group in terminalreporter.stats.values() for each in group):
            for name, note in getattr(report, "user_properties", ()):
                if name == PROPERTY:
                    by_suite.setdefault(report.nodeid.rpartition("::test_")[0], {})[note] = None
        for suite, notes in by_suite.items():
            for note in notes:
                terminalreporter.write_line(f"{suite}: {note}" if len(by_suite) > 1 else note)

"""Default suites on published libraries, and what their failures come down to."""

import re
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

from benchmarks.processes import Tested, compile_suite, installed, python, run_suite


@dataclass(frozen=True)
class Case:
    package: str  # Empty for the standard library.
    impl: str
    spec: str | Path
    binds: tuple[str, ...] = ()

    def test(self, version: str = "") -> Tested:
        path = self._path(version)
        with tempfile.TemporaryDirectory() as scratch:
            suite = Path(scratch, "test_suite.py")
            lines = [f"--bind={line}" for line in self.binds]
            compile_suite(self.spec, self.impl, suite, lines, path)
            return run_suite(suite, path)

    def methods_called(self) -> str:
        """As the summary's note has it. There is no note where the tests call them all."""
        with tempfile.TemporaryDirectory() as scratch:
            lines = [f"--bind={line}" for line in self.binds]
            suite = Path(scratch, "test_suite.py")
            summary = compile_suite(self.spec, self.impl, suite, lines, self._path()).output
        if note := re.search(r"call (\d+) of the (\d+) public methods", summary):
            return f"{note[1]} of {note[2]} ({int(note[1]) / int(note[2]):.0%})"
        return "all"

    def _path(self, version: str = "") -> list[Path]:
        if not self.package:
            return []
        return [installed(f"{self.package}=={version}" if version else self.package)]

    def reproduces(self, failure: str, version: str = "") -> bool:
        """Whether the failure's script fails by itself, with no gent and no suite."""
        path = self._path(version)
        finished = python("-c", script_of(failure), path=path)
        return finished.status != 0 and not re.search("NameError|SyntaxError", finished.output)


def script_of(failure: str) -> str:
    return textwrap.dedent(re.split(r"To reproduce:.*\n", failure)[-1])


def distinct(failures: list[str]) -> list[str]:
    """The shortest failure for each call that goes wrong."""
    by_call: dict[str, str] = {}
    for failure in sorted(failures, key=lambda each: len(script_of(each))):
        last = script_of(failure).splitlines()[-1]
        by_call.setdefault(" ".join(re.findall(r"\.\w+|[^\w\s.,()-]+", last)), failure)
    return list(by_call.values())

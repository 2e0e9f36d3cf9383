"""Line and branch coverage of the code under test."""

import inspect
import json
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from gent.tools.running.model import FileCoverage


def source_files(implementations: Iterable[Any]) -> list[str]:
    """Where classes, factories or modules are written, with bases from outside Python itself."""
    library = Path(sysconfig.get_path("stdlib"))
    found: list[Path] = []
    for implementation in implementations:
        own, *bases = getattr(implementation, "__mro__", [implementation])
        found += _source_file(own)
        for path in (path for base in bases for path in _source_file(base)):
            if "site-packages" in path.parts or not path.is_relative_to(library):
                found.append(path)
    return [str(path.resolve()) for path in dict.fromkeys(found)]


def _source_file(definition: Any) -> Iterator[Path]:
    with suppress(TypeError, OSError):
        if (path := inspect.getsourcefile(inspect.unwrap(definition))) and Path(path).is_file():
            yield Path(path)


class Meter:
    def __init__(self, files: list[str]) -> None:
        import coverage

        self.files = files
        # A project's settings are for its whole test run, and may omit these files or add others.
        patterns = [each.translate({ord(sign): "?" for sign in "[]*"}) for each in files]
        self.coverage = coverage.Coverage(None, branch=True, include=patterns, config_file=False)
        self.coverage.set_option("run:disable_warnings", ["no-data-collected"])
        self.coverage.start()

    def stop(self) -> list[FileCoverage]:
        self.coverage.stop()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "coverage.json")
            self.coverage.json_report(self.files, outfile=str(path))
            measured = json.loads(path.read_text(encoding="utf-8"))["files"]
        return [
            FileCoverage(
                name,
                # Older releases of coverage count a docstring among the lines that ran.
                sorted({*file["executed_lines"]} & {*self.coverage.analysis2(name)[1]}),
                file["missing_lines"],
                file["missing_branches"],
                file["summary"]["num_branches"],
            )
            for name, file in measured.items()
        ]

"""What gent tells its pytest plugin and what it hears back, through the scratch folder."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

INCONCLUSIVE = "inconclusive: "


@dataclass(frozen=True)
class Plan:
    suite: str  # The test file. What it imports of gent's lies beside it, in the scratch folder.
    home: str  # The project's folder whose conftest.py files and settings apply.
    import_path: list[str]
    measured: list[str] | None  # The source files whose coverage is wanted.

    @property
    def folder(self) -> Path:
        return Path(self.suite).parent

    def save(self) -> Path:
        path = self.folder / "plan.json"
        path.write_text(json.dumps(asdict(self)), encoding="utf-8")
        return path

    @classmethod
    def load(cls, path: str) -> "Plan":
        return cls(**json.loads(Path(path).read_text(encoding="utf-8")))


class Outcome(NamedTuple):
    test: str  # With its case: `test_peek[empty-A]`.
    verdict: str  # passed, failed, skipped or inconclusive
    detail: str  # The failure, or the reason for a skip.

    @property
    def function(self) -> str:
        return self.test.partition("[")[0]


class FileCoverage(NamedTuple):
    path: str
    run: list[int]
    missed: list[int]
    missed_branches: list[list[int]]  # From a line to a line; a negative one is a way out.
    branches: int


@dataclass
class Record:
    outcomes: list[Outcome] = field(default_factory=list)
    coverage: list[FileCoverage] = field(default_factory=list)
    interrupted: bool = False  # By Ctrl-C, which pytest's exit status does not tell from an error.

    def save(self, plan: Plan) -> None:
        _record_path(plan).write_text(json.dumps(vars(self)), encoding="utf-8")

    @classmethod
    def load(cls, plan: Plan) -> "Record":
        if not _record_path(plan).exists():
            return cls()
        saved = json.loads(_record_path(plan).read_text(encoding="utf-8"))
        outcomes = [Outcome(*each) for each in saved["outcomes"]]
        coverage = [FileCoverage(*each) for each in saved["coverage"]]
        return cls(outcomes, coverage, saved["interrupted"])


def _record_path(plan: Plan) -> Path:
    return plan.folder / "record.json"

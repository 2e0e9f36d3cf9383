"""What a caller asks for, and what comes back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gent.common.depths import DEPTHS
from gent.common.errors import Span, error
from gent.common.names import snake_case
from gent.common.paths import listed

if TYPE_CHECKING:
    from gent.analysis.goals.listed import ListedGoal


@dataclass(frozen=True)
class Job:
    """One suite, from a spec, a reference or both. `root` and its src/ are on the import path."""

    spec: str | Path | None = None
    impl: str | Sequence[str] = ()
    output: str | Path | None = None
    bind: str | Sequence[str] = ()
    refinement: str | Path | Sequence[str | Path] = ()
    depth: str = "normal"
    seed: int = 0
    root: Path = Path()
    threads: int | None = None
    tasks: int | None = None
    like: str | None = None  # A class or module that `impl` must behave like.

    @property
    def name(self) -> str:
        """The spec's, or with no spec, that of the code under test."""
        if self.spec is not None:
            return Path(self.spec).stem
        return "".join(listed(self.impl)[:1]).replace(":", ".").rpartition(".")[2] + "_like"


@dataclass(frozen=True)
class ContractsJob:
    """One suite to make from a module's icontract decorators."""

    module: str
    output: str | Path | None = None
    value: str | Sequence[str] = ()
    depth: str = "normal"
    seed: int = 0
    root: Path = Path()
    threads: int | None = None
    tasks: int | None = None


@dataclass(frozen=True)
class Result:
    path: Path
    text: str
    goals: list["ListedGoal"]
    tests: int
    not_run: dict[str, str]  # For each witnessed goal that has no test, the reason.
    notes: tuple[str, ...]
    changed: bool = False
    summary: tuple[str, ...] = ()  # Lines that say what was covered and what was not.
    tested_by: dict[str, str] = field(default_factory=dict)  # The test function of each goal.
    support: dict[Path, str] = field(default_factory=dict)  # The files that the tests stand on.

    @property
    def files(self) -> dict[Path, str]:
        return {self.path: self.text} | self.support


def check_depth(depth: object, span: Span | None = None) -> None:
    if depth not in DEPTHS:
        raise error(f"the depth is one of {', '.join(DEPTHS)}, not `{depth}`", span)


def check_oracle(job: Job) -> None:
    """A job needs something that says what is right."""
    impls = listed(job.impl)
    if job.like is None and job.spec is None:
        raise error("name a spec, or a reference with `--like`")
    if job.like is not None and (len(impls) != 1 or "=" in impls[0]):
        hint = f"Name the code that is to behave like `{job.like}`, with one `--impl`."
        raise error("`--like` needs one class or module to test", hint=hint)
    if job.like in impls:
        raise error(f"`{job.like}` is both the code under test and its reference")


def destination(job: Job | ContractsJob) -> Path:
    if job.output:
        return Path(job.output)
    name = job.name if isinstance(job, Job) else f"{job.module}_contracts"
    folder = Path(job.root, "tests")
    return (folder if folder.is_dir() else Path(job.root)) / f"test_{snake_case(name)}.py"

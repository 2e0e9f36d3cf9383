"""gent's jobs, for Python callers and for the command line.

Each job imports what it needs when it runs, so that `gent --help` and a syntax error stay quick.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from gent.errors import error
from gent.files import read_own, write_own

if TYPE_CHECKING:
    from gent.listing import ListedGoal
    from gent.pipeline import Compiled
    from gent.spec.model import Spec

DEPTHS = ("quick", "normal", "thorough")

Progress = Callable[[str, int, int], None]  # What is going on, how much is done, and of how much.


@dataclass(frozen=True)
class Job:
    """One suite to make. `root` and its src/ are on the import path."""

    spec: str | Path
    impl: Sequence[str] = ()
    output: Path | None = None
    bind: Sequence[str] = ()
    refinement: Sequence[Path] = ()
    depth: str = "normal"
    seed: int = 0
    root: Path = Path()


@dataclass(frozen=True)
class Result:
    path: Path
    text: str
    goals: list["ListedGoal"]
    tests: int
    not_run: dict[str, str]  # For each witnessed goal that has no test, the reason.
    notes: tuple[str, ...]
    changed: bool = False


def render(job: Job, progress: Progress | None = None) -> Result:
    """The suite's text, and where it would go. Nothing is written."""
    from gent.spec.checker import load

    spec = load(job.spec)
    path = job.output or _default_output(spec, job.root)
    compiled = _compile(spec, job, progress)

    from gent.emit.layout import lay_out
    from gent.listing import solved_goals

    suite = compiled.suite
    tests = sum(test.count for test in suite.tests) * suite.variants
    goals = list(solved_goals(compiled.analysis))
    return Result(path, lay_out(compiled.text, path), goals, tests, suite.not_run, suite.notes)


def compile(job: Job, progress: Progress | None = None) -> Result:
    """Write the suite, unless the file already has this text."""
    if job.output:
        read_own(job.output)
    result = render(job, progress)
    return replace(result, changed=write_own(result.path, result.text))


def test(
    job: Job, pytest_arguments: Sequence[str] = (), compiled: Callable[[Result], None] | None = None
) -> int:
    """Compile to a scratch folder and run pytest there. Returns pytest's exit status."""
    from gent.binding.imports import search_path

    with tempfile.TemporaryDirectory(prefix="gent-") as scratch:
        result = compile(replace(job, output=Path(scratch, "test_spec.py")))
        if compiled:
            compiled(result)
        paths = [*search_path(job.root), *filter(None, [os.environ.get("PYTHONPATH")])]
        command = [sys.executable, "-m", "pytest", str(result.path), *pytest_arguments]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
        return subprocess.run(command, env=environment, check=False).returncode


def goals(spec: str | Path, progress: Progress | None = None) -> list["ListedGoal"]:
    """Each goal of the spec, with its witness or its proof."""
    from gent.spec.checker import load

    checked = load(spec)

    from gent.analysis import analyse
    from gent.listing import list_goals

    return list_goals(analyse(checked, progress=progress))


def _compile(spec: "Spec", job: Job, progress: Progress | None) -> "Compiled":
    from gent.pipeline import compile_spec, extra_refinements

    if job.depth not in DEPTHS:
        raise error(f"the depth is one of {', '.join(DEPTHS)}, not `{job.depth}`")
    refinements = extra_refinements(spec, job.refinement, job.bind)
    return compile_spec(spec, job.impl, refinements, job.root, job.depth, job.seed, progress)


def _default_output(spec: "Spec", root: Path) -> Path:
    from gent.names import snake_case

    stem = snake_case(Path(spec.span.source.path).stem)
    folder = root / "tests"
    return (folder if folder.is_dir() else root) / f"test_{stem}.py"

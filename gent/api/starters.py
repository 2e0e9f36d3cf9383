"""Writing a first spec for a class."""

import os
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from gent.api.specs import show
from gent.common.errors import GentError, error
from gent.common.names import snake_case
from gent.common.paths import importable
from gent.common.progress import Progress

if TYPE_CHECKING:
    from gent.tools.init.extending import Extension
    from gent.tools.init.verdicts import Failure, Verdict

_CALL_SECONDS = 1


@dataclass(frozen=True)
class Starter:
    path: Path
    text: str
    extends: str | None  # The library spec that fits, or None if this is a draft.
    methods: dict[str, bool] = field(default_factory=dict)  # Whether its tests call each one.
    failures: list["Failure"] = field(default_factory=list)  # Of a brief run of those tests.
    # The failures of each other spec that was tried.
    passed_over: dict[str, list["Failure"]] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # The spec's calls that the class turns away.


def init(
    impl: str,
    output: str | Path | None = None,
    extends: str | None = None,
    root: Path = Path(),
    progress: Progress | None = None,
) -> Starter:
    """Try the library's specs on the class. Write one that extends the best, or else a draft."""
    folder = Path(root, "specs") if Path(root, "specs").is_dir() else Path(root)
    name = snake_case(impl.replace(":", ".").rpartition(".")[2])
    path = Path(output) if output else folder / f"{name}.congu"
    if os.path.lexists(path):
        raise error(f"{path} already exists", hint="Move it away, or name another file with -o.")
    if extends:
        show(extends)  # Refuses a name that the library does not have.
    with warnings.catch_warnings(action="ignore"):  # They would be of gent's own guesses.
        starter = _starter(impl, path, extends, Path(root), progress)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(starter.text)
    except OSError as failure:
        raise error(f"cannot write {path}: {failure.strerror}") from None
    return starter


def _starter(
    impl: str, path: Path, extends: str | None, root: Path, progress: Progress | None
) -> Starter:
    from gent.binding.guarding import loading
    from gent.tools.init.choosing import as_a_value, candidates, choose
    from gent.tools.init.drafting import Draft
    from gent.tools.init.extending import extend
    from gent.tools.init.subjects import Subject
    from gent.tools.init.tailoring import tailor
    from gent.tools.init.verdicts import Verdict

    def run(extension: "Extension", bearable_share: float) -> "Verdict | None":
        if extension.bindings.unfinished:  # It cannot be run, so only the class's word counts.
            return Verdict([], 0) if extension.is_claimed else None
        if progress:
            progress(f"trying {extension.parent}", 0, 0)
        with importable(root):
            tailor(extension, path)
        return _run_briefly(extension, root, bearable_share)

    with loading(root):
        subject = Subject(impl)
    # Binding calls the class only under limits of its own, and there are many specs to bind.
    with importable(root):
        found = [extend(extends, subject, path)] if extends else candidates(subject, path)
    if extends:
        verdict = run(found[0], 1)
        failures = verdict.failures if verdict else []
        return Starter(
            path, found[0].text, extends, found[0].methods, failures, {}, found[0].left_out
        )
    best, others = choose(found, run)
    if best is None:
        with importable(root):
            found = as_a_value(subject, path)
        best, failed = choose(found, run)
        others += failed
    passed_over = {each.extension.parent: each.verdict.failures for each in others}
    if best is None:
        with importable(root):
            return Starter(path, Draft(subject).text, None, passed_over=passed_over)
    chosen, failures = best.extension, best.verdict.failures
    return Starter(
        path, chosen.text, chosen.parent, chosen.methods, failures, passed_over, chosen.left_out
    )


def _run_briefly(extension: "Extension", root: Path, bearable_share: float) -> "Verdict | None":
    """None if the suite cannot be run. gent chose its calls, so they are made behind the wall."""
    from gent.api.suites import draft
    from gent.engine.guards.scratch import scratch_folder
    from gent.tools.init.verdicts import verdict_of
    from gent.tools.jobs import Job
    from gent.tools.running.scratch import Scratch

    with scratch_folder() as folder:
        spec = Path(folder, f"{snake_case(extension.subject.name)}.congu")
        spec.write_text(extension.text, encoding="utf-8")
        job = Job(spec, extension.subject.impl, depth="quick", root=root)
        try:
            result = draft(job)
        except GentError:
            return None
        walled = replace(result, text=f"{result.text}suite.needs_wall = True\n")
        stop = f"--maxfail={int(bearable_share * result.tests) + 1}"
        _, record = Scratch(job, walled, None).run_quietly([stop], _CALL_SECONDS)
    if not record.outcomes:
        return None
    return verdict_of(record.outcomes, result.tests, extension.bindings, extension.is_claimed)

"""The jobs that need a spec and no class."""

import re
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gent.common.errors import GentError, Problem, error, nearest
from gent.common.progress import Progress

if TYPE_CHECKING:
    from gent.analysis.goals.listed import ListedGoal
    from gent.tools.report.states import StateModel


class LibrarySpec(NamedTuple):
    name: str
    about: str
    path: Path


def check(spec: str | Path, root: Path = Path()) -> list[Problem]:
    """What is wrong with a spec and its refinement: errors, or else warnings."""
    from gent.language.spec.checker import load

    try:
        checked = load(spec)

        from gent.suite.pipeline import check_spec

        return check_spec(checked, Path(root))
    except GentError as found:
        return list(found.problems)


def goals(spec: str | Path, progress: Progress | None = None) -> list["ListedGoal"]:
    """Each goal of the spec, with its witness or its proof."""
    from gent.language.spec.checker import load

    checked = load(spec)

    from gent.analysis.analyse import analyse
    from gent.analysis.listing import list_goals

    return list_goals(analyse(checked, progress=progress))


def states(spec: str | Path, progress: Progress | None = None) -> "StateModel":
    """The spec's state charts with their matrices, and the monitors of its properties."""
    from gent.language.spec.checker import load

    checked = load(spec)

    from gent.analysis.analyse import analyse
    from gent.tools.report.states import state_model

    return state_model(analyse(checked, progress=progress))


def library() -> list[LibrarySpec]:
    """The specs that ship with gent."""
    from gent.language.spec import finder

    return [LibrarySpec(name, _about(path), path) for name, path in finder.library().items()]


def show(name: str) -> str:
    """The text of a library spec."""
    paths = {each.name: each.path for each in library()}
    if name not in paths:
        hint = nearest(name, paths, "`gent list` shows the library.")
        raise error(f"the library has no spec called `{name}`", hint=hint)
    return paths[name].read_text(encoding="utf-8")


def _about(path: Path) -> str:
    """The first sentence of the comment that opens the file."""
    lines = path.read_text(encoding="utf-8").splitlines()
    comment = " ".join(line[2:].strip() for line in takewhile(lambda e: e[:2] == "//", lines))
    return re.split(r"(?<=\.) ", comment)[0]

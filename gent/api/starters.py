"""Writing a first spec for a class."""

import os
from dataclasses import dataclass
from pathlib import Path

from gent.api.specs import show
from gent.common.errors import error
from gent.common.names import snake_case


@dataclass(frozen=True)
class Starter:
    path: Path
    text: str
    extends: str | None  # The library spec that fits, or None if this is a draft.


def init(
    impl: str, output: str | Path | None = None, extends: str | None = None, root: Path = Path()
) -> Starter:
    """Write a spec that extends the library spec that fits the class, or else a draft."""
    folder = Path(root, "specs") if Path(root, "specs").is_dir() else Path(root)
    name = snake_case(impl.replace(":", ".").rpartition(".")[2])
    path = Path(output) if output else folder / f"{name}.congu"
    if os.path.lexists(path):
        raise error(f"{path} already exists", hint="Move it away, or name another file with -o.")
    if extends:
        show(extends)  # Refuses a name that the library does not have.

    from gent.binding.guarding import loading
    from gent.tools.init.starting import first_spec

    with loading(Path(root)):
        text, parent = first_spec(impl, path, extends)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as failure:
        raise error(f"cannot write {path}: {failure.strerror}") from None
    return Starter(path, text, parent)

"""Writing files: whole or not at all, and never over someone's work."""

import os
from pathlib import Path

from gent.common.errors import error

MARKER = "# Written by gent. Change its source and run gent again; edits here will be lost."
# No linter's or formatter's release has a say in these files, so their bytes stay the same.
HEADER = f"{MARKER}\n# ruff: noqa: PGH004\n# ruff: noqa\n# fmt: off\n"
SUPPORT_FOLDER = "_gent"  # Beside the test files: the engine, and each suite's model.


def read_own(path: Path, marker: str = MARKER) -> str | None:
    """The file's text, or None if there is no file. It is an error if gent did not write it."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as failure:
        raise error(f"cannot write {path}: {failure.strerror}") from None
    if text and not text.startswith(marker.partition(". ")[0]):
        hint = "Move it away, or name another file with -o."
        raise error(f"{path} exists, and gent did not write it", hint=hint)
    return text


def is_own(path: Path) -> bool:
    return path.read_text(encoding="utf-8-sig", errors="replace").startswith(MARKER)


def write_own(path: Path, text: str, marker: str = MARKER) -> bool:
    """Write the file if its text has changed, and say whether it had."""
    if read_own(path, marker) == text:
        return False
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as failure:
        raise error(f"cannot write {path}: {failure.strerror}") from None
    return True

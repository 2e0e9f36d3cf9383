"""Where the user's code is imported from, and paths as a user would type them."""

import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


def search_path(root: Path) -> list[str]:
    return [str(each.absolute()) for each in (root, root / "src") if each.is_dir()]


@contextmanager
def importable(root: Path) -> Iterator[None]:
    """Importing the user's code in this block leaves no __pycache__ in the user's folders."""
    added = search_path(root)
    sys.path[:0] = added
    importlib.invalidate_caches()
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before
        for each in added:
            sys.path.remove(each)


def shortest(path: Path) -> Path:
    """An absolute path, or the way there from the current folder if that is shorter."""
    try:
        return Path(min(os.path.relpath(path), str(path), key=len))
    except ValueError:  # It is on another drive.
        return path


def listed(values: str | Path | Sequence[str | Path]) -> list[str]:
    """An option that may be given once or several times."""
    return [str(values)] if isinstance(values, str | Path) else [str(each) for each in values]

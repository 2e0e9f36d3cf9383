"""Paths as a user would type them."""

import os
from pathlib import Path


def shortest(path: Path) -> Path:
    """An absolute path, or the way there from the current folder if that is shorter."""
    try:
        return Path(min(os.path.relpath(path), str(path), key=len))
    except ValueError:  # It is on another drive.
        return path

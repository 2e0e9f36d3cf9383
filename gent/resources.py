"""The grammars, library specs and templates that ship with gent."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def folder(name: str) -> Path:
    packaged = PACKAGE / "data" / name
    # An editable install has them only at the top of the checkout.
    return packaged if packaged.is_dir() else PACKAGE.parent / name


def in_library(path: str) -> bool:
    return Path(path).parent == folder("specs")

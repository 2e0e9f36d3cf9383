"""The grammars, library specs and templates that ship with gent."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


@cache
def folder(name: str) -> Path:
    packaged = PACKAGE / "data" / name
    # An editable install has them only at the top of the checkout.
    return packaged if packaged.is_dir() else PACKAGE.parent / name


def cache_folder() -> Path:
    """Beside the bytecode, a cache is as trusted as the code is. The shared temp folder is not."""
    path = PACKAGE / "__pycache__"
    with suppress(OSError):
        path.mkdir(exist_ok=True)
    return path


@lru_cache(maxsize=256)
def in_library(path: str) -> bool:
    return Path(path).parent == folder("specs")

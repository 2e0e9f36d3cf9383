"""Suites that were compiled before, so that an unchanged one costs only reading and binding it.

The key holds everything that a suite is made from: gent's own files, the spec's texts, and the
bindings, which are what compiling has learnt of the user's code.
"""

import dataclasses
import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from gent.common import resources
from gent.common.errors import Source
from gent.suite.model import Suite

SWITCH = "GENT_CACHE"  # 0 turns the cache off.
_MOST_KEPT = 300


def cached(ingredients: object, make: Callable[[], Suite]) -> Suite:
    if os.environ.get(SWITCH) == "0":
        return make()
    folder = resources.cache_folder() / "suites"
    path = folder / f"{digest((ingredients, _stamp()))}.pickle"
    with suppress(Exception):  # A damaged one is written again.
        kept: Suite = pickle.loads(path.read_bytes())
        return kept
    suite = make()
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(suite))
        draft.replace(path)
        for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_MOST_KEPT]:
            old.unlink()
    return suite


def digest(value: object) -> str:
    return hashlib.sha256(_Text().of(value).encode(errors="backslashreplace")).hexdigest()[:32]


class _Text:
    """A value as text that is the same in every process, if the value is."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Any, str]] = {}

    def of(self, value: Any) -> str:
        if isinstance(value, tuple | list):
            return f"({','.join(map(self.of, value))})"
        if isinstance(value, Mapping):
            return self.of(list(value.items()))
        if isinstance(value, set | frozenset):
            return f"{{{','.join(sorted(map(self.of, value)))}}}"
        if not dataclasses.is_dataclass(value):
            return repr(value)
        if id(value) not in self._known:
            parts = [getattr(value, each.name) for each in dataclasses.fields(value)]
            if isinstance(value, Source):
                parts = [value.file_name, value.text]
            self._known[id(value)] = value, digest(self.of(parts))
        return self._known[id(value)][1]


@cache
def _stamp() -> object:
    changes = 0
    for folder, folders, names in os.walk(resources.PACKAGE):
        folders[:] = [each for each in folders if each != "__pycache__"]
        changes += sum(Path(folder, name).stat().st_mtime_ns for name in names)
    return changes, sys.version

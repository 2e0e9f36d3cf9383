"""What gent has worked out before, kept from one run to the next.

Each value is filed under all that it was made from, gent's own files and Python's version.
"""

import dataclasses
import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from gent.common import resources
from gent.common.errors import Source

Value = TypeVar("Value")

_PLAIN = {str, int, bool, type(None)}
SWITCH = "GENT_CACHE"  # 0 turns the cache off.
_MOST_KEPT = 900  # A suite takes up to three.


def cached(ingredients: object, make: Callable[[], Value]) -> Value:
    key = digest(ingredients)
    value: Value | None = fetch(key)
    if value is None:
        value = make()
        store(key, value)
    return value


def is_on() -> bool:
    return os.environ.get(SWITCH) != "0"


def fetch(key: str) -> Any:
    """None if nothing is kept under the key."""
    if is_on():
        with suppress(Exception):  # A damaged one is written again.
            return pickle.loads(_path(key).read_bytes())
    return None


def store(key: str, value: object) -> None:
    if not is_on():
        return
    path = _path(key)
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(value))
        draft.replace(path)
        if len(os.listdir(path.parent)) > _MOST_KEPT:
            for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[: _MOST_KEPT // 10]:
                old.unlink()


def _path(key: str) -> Path:
    return resources.cache_folder() / "suites" / f"{key}-{_stamp()}.pickle"


def digest(value: object) -> str:
    return _hash(_Text().of(value))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


class _Text:
    """A value as text that is the same in every process, if the value is."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Any, str]] = {}

    def of(self, value: Any) -> str:
        kind: type = type(value)
        if kind in _PLAIN:
            return repr(value)
        if known := self._known.get(id(value)):
            return known[1]
        if isinstance(value, tuple | list):
            return f"({','.join(map(self.of, value))})"
        if names := _fields(kind):
            parts = self.of([getattr(value, name) for name in names])
            self._known[id(value)] = value, _hash(parts)  # The value stays, and so does its id.
            return self._known[id(value)][1]
        if isinstance(value, Mapping):
            return self.of(list(value.items()))
        if isinstance(value, set | frozenset):
            return f"{{{','.join(sorted(map(self.of, value)))}}}"
        return repr(value)


@cache
def _fields(kind: type) -> list[str]:
    if kind is Source:  # Where it lies makes no difference.
        return ["file_name", "text"]
    if dataclasses.is_dataclass(kind):
        return [each.name for each in dataclasses.fields(kind)]
    return []


@cache
def _stamp() -> str:
    folders = [resources.PACKAGE, *map(resources.folder, ("grammar", "specs", "templates"))]
    return digest((sum(time for each in folders for time in _times(each)), sys.version))[:12]


def _times(folder: Path | str) -> Iterator[int]:
    for entry in list(os.scandir(folder)):
        if entry.is_file():
            yield entry.stat().st_mtime_ns
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _times(entry.path)

"""A file's tree. The library's are kept, since loading the parser takes longer than parsing."""

import os
import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path

from gent.common import resources
from gent.common.errors import Source
from gent.language.syntax import tree


def tree_of(source: Source) -> tree.File:
    if not resources.in_library(source.path):
        return _parse(source)
    path = resources.cache_folder() / f"{source.file_name}.pickle"
    key = source.path, source.text, _parser_stamp()
    with suppress(Exception), path.open("rb") as file:  # A damaged one is written again.
        if pickle.load(file) == key:
            kept: tree.File = pickle.load(file)
            return kept
    parsed = _parse(source)
    draft = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        draft.write_bytes(pickle.dumps(key) + pickle.dumps(parsed))
        draft.replace(path)
    return parsed


def _parse(source: Source) -> tree.File:
    from gent.language.syntax.parser import parse

    return parse(source)


@cache
def _parser_stamp() -> list[int]:
    code = [*Path(__file__).parent.glob("*.py"), resources.PACKAGE / "common" / "errors.py"]
    files = [*code, *resources.folder("grammar").iterdir()]
    return sorted(each.stat().st_mtime_ns for each in files)

"""Results kept between runs in a scratch folder, so that an interrupted run resumes."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


class Cache:
    """JSON values, one file each, found by everything that they depend on."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder

    def get(self, key: tuple[object, ...], compute: Callable[[], Any]) -> Any:
        path = self._folder / f"{digest(*key)}.json"
        if not path.exists():
            partial = path.with_suffix(".partial")
            partial.write_text(json.dumps(compute()), encoding="utf-8")
            partial.replace(path)
        return json.loads(path.read_text(encoding="utf-8"))

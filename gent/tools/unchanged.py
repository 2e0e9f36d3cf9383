"""The result of a job that was done before, if nothing that it read then has changed.

That spares reading the spec and importing the user's code. What a job reads is seen by an audit
hook: each file that it opens, and each folder that it lists, as an import does.
"""

import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from inspect import getattr_static
from pathlib import Path
from typing import Any

from gent.common import process
from gent.common.cache import digest, fetch, is_on, store
from gent.common.files import SUPPORT_FOLDER
from gent.common.paths import search_path
from gent.tools.jobs import ContractsJob, Job, Result, destination

_OF_THE_SHELL = ("_", "OLDPWD", "SHLVL")  # Variables that differ from one command to the next.
# After one of these, the result may depend on more than files.
_UNSEEN = ("subprocess.Popen", "os.system", "os.posix_spawn", "socket.connect", "sqlite3.connect")


@dataclass
class _Inputs:
    files: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    are_all_seen: bool = True
    are_watched: bool = True  # Python cannot remove a hook.

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.are_watched:
            return
        if event == "open":
            self._add(self.files, arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            self._add(self.folders, arguments[0] or os.curdir)
        elif event in _UNSEEN:
            self.are_all_seen = False

    def add_modules(self) -> None:
        """Importing one opens only its bytecode. A lazy one is not to be woken."""
        for module in list(sys.modules.values()):
            self._add(self.files, getattr_static(module, "__file__", None))

    def _add(self, paths: set[str], given: object) -> None:
        if not isinstance(given, str | bytes | os.PathLike):
            return
        with suppress(FileNotFoundError):  # The current folder is gone, as a scratch one may be.
            path = os.path.abspath(os.fsdecode(given))
            if "__pycache__" not in path and not path.startswith("/proc/"):
                paths.add(path)


def earlier_result(job: Job | ContractsJob) -> Result | None:
    kept = fetch(_key(job)) if process.is_gents_own else None
    if kept is None:
        return None
    result: Result
    files, folders, result = kept
    is_current = all(_status(path) == status for path, status in files.items())
    is_current = is_current and all(_names(path, job) == e for path, e in folders.items())
    return result if is_current else None


def remembering(job: Job | ContractsJob, make: Callable[[], Result]) -> Result:
    """Do the job, and keep its result with what it read."""
    if not (process.is_gents_own and is_on()):
        return make()
    key, started = _key(job), time.time_ns()
    inputs = _Inputs(folders={os.getcwd(), *search_path(Path(job.root))})
    sys.addaudithook(inputs.hear)
    try:
        result = make()
    finally:
        inputs.are_watched = False
    inputs.add_modules()
    files = {path: _status(path) for path in inputs.files}
    was_edited_meanwhile = any(each and each[0] >= started for each in files.values())
    if inputs.are_all_seen and not was_edited_meanwhile:
        store(key, (files, {path: _names(path, job) for path in inputs.folders}, result))
    return result


def _key(job: Job | ContractsJob) -> str:
    variables = sorted(each for each in os.environ.items() if each[0] not in _OF_THE_SHELL)
    return digest(repr((job, destination(job), os.getcwd(), sys.path, __debug__, variables)))


@cache
def _status(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


def _names(folder: str, job: Job | ContractsJob) -> str:
    """A new file may be a spec, or hide a module. What gent, pytest or git writes is neither."""
    written = ("__pycache__", SUPPORT_FOLDER, *destination(job).parts)
    return digest("/".join(each for each in _listing(folder) if each not in written))


@cache
def _listing(folder: str) -> list[str]:
    try:
        names = os.listdir(folder)
    except (OSError, ValueError):
        return []
    return sorted(each for each in names if not re.fullmatch(r"\..*|test_.*\.py", each))

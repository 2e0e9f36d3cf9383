"""Running the user's code while compiling, so that it cannot hang gent or fill the memory."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gent.common.errors import error
from gent.common.paths import importable, shortest
from gent.engine.guards.limits import (
    GIGABYTES_VARIABLE,
    SECONDS_VARIABLE,
    Overrun,
    call_seconds,
    limited,
)
from gent.engine.guards.swallowing import module_of
from gent.engine.guards.wall import Blocked


@contextmanager
def loading(root: Path) -> Iterator[None]:
    """The user's code can be imported in this block, and it is an error if it does not end."""
    try:
        seconds = 2 * call_seconds()  # A module may do more than a method.
    except ValueError as failure:
        raise error(str(failure)) from None
    try:
        with importable(root), limited(_modules_imported, seconds):
            yield
    except Overrun as overrun:
        variable = SECONDS_VARIABLE if overrun.kind == "time" else GIGABYTES_VARIABLE
        hint = f"If it is right to need more, raise {variable}."
        raise error(f"{_place(overrun)} {overrun}", hint=hint) from None


@contextmanager
def attempt() -> Iterator[None]:
    """For a call that gent makes only to learn something. If it fails, gent does without."""
    with suppress(Exception, SystemExit, Overrun, Blocked), limited(_modules_imported):
        yield


def _modules_imported() -> int:
    """A large library takes long to import, but shows progress all the while."""
    return len(sys.modules)


def _place(overrun: Overrun) -> str:
    for frame, line in reversed(list(traceback.walk_tb(overrun.__traceback__))):
        package, file = module_of(frame).partition(".")[0], Path(frame.f_code.co_filename)
        if package not in ("gent", *sys.stdlib_module_names) and file.is_file():
            return f"the code at {shortest(file)}:{line}"
    return "the code under test, or a line of its refinement,"

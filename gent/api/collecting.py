"""`gent.tests`: a suite inside an ordinary test file, with nothing to commit."""

import atexit
import importlib.util
import inspect
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from gent.api.suites import draft
from gent.binding.lending import importable_name
from gent.common.errors import GentError, error, nearest
from gent.common.files import write_own
from gent.common.paths import importable, listed
from gent.tools.jobs import Job

_numbers = count()


def tests(spec: str | Path | None = None, impl: Any = (), **keys: Any) -> type:
    """A pytest class with the suite's tests. Give it a name that starts with `Test`.

    `impl` is a class, a factory, a module or the name of one, or a list of them. The other keywords
    are the keys of a `[[tool.gent.suites]]` table. Paths are relative to the caller's file.
    """
    __tracebackhide__ = True
    caller = sys._getframe(1).f_globals
    home = Path(caller.get("__file__", "here")).absolute().parent
    known = [
        each.name for each in fields(Job) if each.name not in ("spec", "impl", "root", "output")
    ]
    if key := next((each for each in keys if each not in known), None):
        hint = nearest(key, known, f"The keywords are: {', '.join(known)}.")
        raise error(f"`gent.tests` has no keyword `{key}`", hint=hint)
    if spec is not None and (home / spec).is_file():
        spec = home / spec
    keys["refinement"] = [home / each for each in listed(keys.get("refinement", ()))]
    if keys.get("like") is not None:
        keys["like"] = importable_name(keys["like"])
    impls = impl if isinstance(impl, list | tuple) else [impl]
    output = _folder() / f"test_suite_{next(_numbers)}.py"
    try:
        result = draft(Job(spec, list(map(importable_name, impls)), output, root=home, **keys))
    except GentError as failure:  # The message says it all, and gent's own frames would bury it.
        raise failure.with_traceback(None) from None
    for path, text in result.files.items():
        write_own(path, text)
    members = _tests_in(output, home, result.summary[1:] if result.goals else result.summary)
    return type("Tests", (), {"__module__": caller.get("__name__"), **members})


@cache
def _folder() -> Path:
    """One for the process, so that its suites share one engine, and a failure can quote them."""
    folder = tempfile.mkdtemp(prefix="gent-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _tests_in(path: Path, home: Path, gaps: Sequence[str]) -> dict[str, Callable[..., None]]:
    found = importlib.util.spec_from_file_location(f"_gent_{path.stem}", path)
    assert found and found.loader
    module = sys.modules[found.name] = importlib.util.module_from_spec(found)
    with importable(home):
        found.loader.exec_module(module)
    module.suite.gaps = gaps
    return {
        name: _method(test)
        for name, test in vars(module).items()
        if name.startswith("test_") and inspect.isfunction(test)
    }


def _method(test: Any) -> Callable[..., None]:
    def method(self: object, **arguments: Any) -> None:
        __tracebackhide__ = True
        test(**arguments)

    signature = inspect.signature(test)
    itself = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    vars(method).update(
        __signature__=signature.replace(parameters=[itself, *signature.parameters.values()]),
        pytestmark=getattr(test, "pytestmark", []),
    )
    method.__name__, method.__doc__ = test.__name__, test.__doc__
    return method

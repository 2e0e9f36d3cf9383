"""Putting a monitor together, and asking it what it follows."""

import inspect
import sys
import types
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from gent.binding.binder import bind as bind_spec
from gent.binding.lines import gather
from gent.binding.model import Bindings, Spelling
from gent.common.errors import Problems, counted, error
from gent.common.names import Names
from gent.language.spec.checker import load
from gent.language.spec.model import Spec
from gent.monitoring.judge import Judge
from gent.monitoring.oracle import Oracle
from gent.monitoring.parameters import Parameters
from gent.monitoring.patterns import CannotFollow, Pattern, read_pattern
from gent.monitoring.subclass import extended, tracker_of
from gent.monitoring.tracker import Tracker
from gent.monitoring.violations import Unfollowed
from gent.suite.pipeline import extra_refinements
from gent.tools.jobs import listed

T = TypeVar("T")


def monitor(
    spec: str | Path,
    cls: type[T],
    bind: Sequence[str] = (),
    refinement: Sequence[str | Path] = (),
) -> type[T]:
    """A subclass of `cls` that checks each call against the spec.

    `spec` is a path or a library name. `bind` and `refinement` are as `--bind` and `--refinement`.
    """
    if not inspect.isclass(cls):
        raise error(f"the monitor needs a class to extend, and {cls!r} is not one")
    checked = load(spec)
    if checked.main is None or checked.main.kind != "data":
        raise error(f"`{checked.name}` describes no objects, so there is no state to follow")
    extra = extra_refinements(checked, list(map(Path, listed(refinement))), listed(bind))
    namespace: dict[str, Any] = {}
    with _named(cls) as dotted:
        bindings = bind_spec(checked, [dotted], extra, Names(), {})
        exec("\n".join(bindings.imports), namespace)  # noqa: S102
    lines = gather(checked, [*checked.refinements, *extra], Problems()).spellings
    oracle = Oracle(checked, bindings, Parameters(lines, namespace), namespace)
    tracker = Tracker(Judge(oracle, namespace), checked.main, cls)
    patterns = _patterns(checked, bindings, tracker, namespace)
    subclass: type[T] = extended(cls, tracker, patterns)
    tracker.subclass = subclass
    if tracker.unfollowed:
        listing = "".join(f"\n  {line}: {why}" for line, why in tracker.unfollowed.items())
        count = counted(len(tracker.unfollowed), "binding")
        warnings.warn(f"gent cannot follow {count} of {cls.__name__}:{listing}", Unfollowed, 2)
    return subclass


def unfollowed(monitored: type) -> dict[str, str]:
    """The bindings that a monitored class cannot follow, each with the reason."""
    return dict(tracker_of(monitored).unfollowed)


def why_lost(subject: object) -> str | None:
    """Why the calls on an object of a monitored class go unchecked. None while they are checked."""
    tracker = tracker_of(type(subject))
    track = tracker.tracks.get(id(subject))
    if track is None:
        return "it was not made by a call that the spec has a binding for"
    return None if track.is_busy or tracker.is_intact(subject, track) else track.lost


@contextmanager
def _named(cls: type) -> Iterator[str]:
    """A name that imports the class. One made inside a function is lent a module for a moment."""
    if getattr(sys.modules.get(cls.__module__), cls.__qualname__, None) is cls:
        yield f"{cls.__module__}.{cls.__qualname__}"
        return
    module = sys.modules["_monitored"] = types.ModuleType("_monitored")
    setattr(module, cls.__name__, cls)
    try:
        yield f"_monitored.{cls.__name__}"
    finally:
        del sys.modules["_monitored"]


def _patterns(
    spec: Spec, bindings: Bindings, tracker: Tracker, namespace: dict[str, Any]
) -> list[Pattern]:
    def read(spelling: Spelling) -> Pattern:
        operation = spelling.operation
        for sort in (*operation.arguments, operation.result):
            if sort in bindings.objects and sort != spec.main:
                raise CannotFollow(f"objects of `{sort.name}` are not monitored")
        pattern = read_pattern(spelling, tracker.base, namespace)
        if pattern.receiver is not None and operation.arguments[pattern.receiver] != spec.main:
            raise CannotFollow("it is not a single call on the object")
        return pattern

    patterns = []
    for operation, spellings in bindings.spellings.items():
        if operation in bindings.members.get(operation.result, ()):
            continue
        for spelling in spellings:
            try:
                patterns.append(read(spelling))
            except CannotFollow as reason:
                head = f"{operation.name}({', '.join(each.name for each in spelling.parameters)})"
                verb = "is" if spelling.style == "is" else "does"
                tracker.unfollowed[f"{head} {verb} {spelling.code.text}"] = str(reason)
    if not any(
        each.receiver is None and spec.main not in each.spelling.operation.arguments
        for each in patterns
    ):
        hint = "\n".join(f"{line}: {why}" for line, why in tracker.unfollowed.items())
        message = f"no creator is a plain call of `{tracker.base.__name__}`"
        raise error(f"{message}, so the monitor would follow no object", hint=hint)
    return patterns

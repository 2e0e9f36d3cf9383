"""Putting a monitor together, and asking it what it follows."""

import inspect
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from gent.analysis.model.expressions import model_names
from gent.binding.binder import bind as bind_spec
from gent.binding.lending import importable_name
from gent.binding.model import Bindings, Spelling
from gent.common.errors import counted, error
from gent.common.names import Names
from gent.common.paths import listed
from gent.engine.methods import Method
from gent.language.spec.checker import load_core
from gent.language.spec.model import Spec
from gent.monitoring.building import live_spec
from gent.monitoring.patterns import CannotFollow, Pattern, read_pattern
from gent.monitoring.subclass import extended, tracker_of
from gent.monitoring.tracker import Tracker
from gent.monitoring.tracks import NOT_MADE
from gent.monitoring.violations import Unfollowed
from gent.suite.model import OWN_NAMES
from gent.suite.pipeline import extra_refinements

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
    checked = load_core(spec)
    if checked.main is None or checked.main.kind != "data":
        raise error(f"`{checked.name}` describes no objects, so there is no state to follow")
    extra = extra_refinements(checked, list(map(Path, listed(refinement))), listed(bind))
    reserved = Names([*OWN_NAMES, *model_names(checked)[0].taken])
    bindings = bind_spec(checked, [importable_name(cls)], extra, reserved, {})
    namespace = bindings.run_imports()
    live, methods = live_spec(checked, extra, bindings, reserved, namespace)
    patterns, reasons = _patterns(checked, bindings, methods, cls, namespace)
    tracker = Tracker(live, patterns, cls)
    tracker.unfollowed = reasons
    subclass: type[T] = extended(cls, tracker, patterns)
    live.subclass = subclass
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
    tracks = tracker_of(type(subject)).tracks
    if (track := tracks.by_id.get(id(subject))) is None:
        return NOT_MADE
    if not track.is_busy:
        tracks.is_intact(subject, track)
        tracks.warn(1)
    return track.lost or None


def _patterns(
    spec: Spec,
    bindings: Bindings,
    methods: dict[Spelling, Method],
    cls: type,
    namespace: dict[str, Any],
) -> tuple[list[Pattern], dict[str, str]]:
    """The bindings that can be followed, and for each of the others the reason."""

    def read(spelling: Spelling) -> Pattern:
        operation = spelling.operation
        for sort in (*operation.arguments, operation.result):
            if sort in bindings.objects and sort != spec.main:
                raise CannotFollow(f"objects of `{sort.name}` are not monitored")
        pattern = read_pattern(spelling, methods[spelling], cls, namespace)
        if pattern.receiver is not None and operation.arguments[pattern.receiver] != spec.main:
            raise CannotFollow("it is not a single call on the object")
        return pattern

    patterns, reasons = [], {}
    for operation, spellings in bindings.spellings.items():
        if operation in bindings.members.get(operation.result, ()):
            continue
        for spelling in (each for each in spellings if not methods[each].is_wait):
            try:
                patterns.append(read(spelling))
            except CannotFollow as reason:
                head = f"{operation.name}({', '.join(each.name for each in spelling.parameters)})"
                verb = "is" if spelling.style == "is" else "does"
                reasons[f"{head} {verb} {spelling.code.text}"] = str(reason)
    if not any(each.receiver is None and not each.method.objects for each in patterns):
        hint = "\n".join(f"{line}: {why}" for line, why in reasons.items())
        message = f"no creator is a plain call of `{cls.__name__}`"
        raise error(f"{message}, so the monitor would follow no object", hint=hint)
    return patterns, reasons

"""Making the subclass whose methods report to a tracker."""

import inspect
import sys
import types
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

from gent.binding.binder import bind as bind_spec
from gent.binding.inspection import is_static
from gent.binding.lines import gather
from gent.binding.model import Bindings, Spelling
from gent.errors import Problems, counted, error
from gent.monitoring.judge import Judge
from gent.monitoring.oracle import Oracle
from gent.monitoring.parameters import Parameters
from gent.monitoring.patterns import CannotFollow, Pattern, positions, read_pattern
from gent.monitoring.tracker import Method, Tracker
from gent.monitoring.violations import Unfollowed
from gent.names import Names
from gent.pipeline import extra_refinements
from gent.spec.checker import load
from gent.spec.model import Spec

T = TypeVar("T")

_TRACKER = "__gent_tracker__"
_READING = (
    """len bool iter reversed contains repr str format eq ne lt le gt ge hash copy deepcopy"""
)
_MACHINERY = """new del class getattribute getattr setattr delattr dir sizeof init_subclass
    subclasshook class_getitem reduce reduce_ex getstate repr str format hash"""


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
    extra = extra_refinements(checked, list(map(Path, _listed(refinement))), _listed(bind))
    namespace: dict[str, Any] = {}
    with _named(cls) as dotted:
        bindings = bind_spec(checked, [dotted], extra, Names(), {})
        exec("\n".join(bindings.imports), namespace)  # noqa: S102
    lines = gather(checked, [*checked.refinements, *extra], Problems()).spellings
    oracle = Oracle(checked, bindings, Parameters(lines, namespace), namespace)
    tracker = Tracker(Judge(oracle, namespace), checked.main, cls)
    patterns = _patterns(checked, bindings, tracker, namespace)
    subclass: type[T] = _extended(cls, tracker, patterns)
    tracker.subclass = subclass
    if tracker.unfollowed:
        listing = "".join(f"\n  {line}: {why}" for line, why in tracker.unfollowed.items())
        count = counted(len(tracker.unfollowed), "binding")
        warnings.warn(f"gent cannot follow {count} of {cls.__name__}:{listing}", Unfollowed, 2)
    return subclass


def unfollowed(monitored: type) -> dict[str, str]:
    """The bindings that a monitored class cannot follow, each with the reason."""
    return dict(_tracker_of(monitored).unfollowed)


def why_lost(subject: object) -> str | None:
    """Why the calls on an object of a monitored class go unchecked. None while they are checked."""
    tracker = _tracker_of(type(subject))
    track = tracker.tracks.get(id(subject))
    if track is None:
        return "it was not made by a call that the spec has a binding for"
    return None if track.is_busy or tracker.is_intact(subject, track) else track.lost


def _tracker_of(kind: type) -> Tracker:
    tracker = getattr(kind, _TRACKER, None)
    if not isinstance(tracker, Tracker):
        raise error(f"{kind!r} does not come from `gent.monitor`")
    return tracker


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Path) else list(given)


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
        for spelling in (
            spellings if operation not in bindings.members.get(operation.result, ()) else ()
        ):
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


def _extended(cls: type, tracker: Tracker, patterns: list[Pattern]) -> Any:
    members: dict[str, Any] = {"__module__": cls.__module__, "__doc__": cls.__doc__}
    members |= {"__slots__": () if cls.__weakrefoffset__ else ("__weakref__",), _TRACKER: tracker}
    for name in dir(cls):
        own = [each for each in patterns if each.method == name]
        found = inspect.getattr_static(cls, name, None)
        word = name.strip("_") if name.startswith("__") else ""
        only_reads = word in _READING.split() or (
            bool(own) and all(each.spelling.style == "is" for each in own)
        )
        if own and own[0].is_property:
            read = _reporting(tracker, Method(name, found.__get__, own, {}, only_reads))
            members[name] = property(read, found.__set__, getattr(found, "__delete__", None))
        elif isinstance(found, property) and found.fset:
            members[name] = found.setter(
                _reporting(tracker, Method(name, found.fset, [], {}, False))
            )
        elif own or (_is_method(cls, name, found) and word not in _MACHINERY.split()):
            function = _initialiser(cls) if name == "__init__" else getattr(cls, name)
            method = Method(name, function, own, positions(cls, name), only_reads)
            members[name] = _reporting(tracker, method)
    members.setdefault("__hash__", cls.__hash__)  # A new `__eq__` would take it away.
    try:
        return types.new_class(cls.__name__, (cls,), exec_body=lambda body: body.update(members))
    except TypeError as failure:
        raise error(f"the monitor cannot extend `{cls.__name__}`: {failure}") from None


def _is_method(cls: type, name: str, found: Any) -> bool:
    if is_static(cls, name) or found is vars(object).get(name):
        return False
    return inspect.isfunction(found) or (inspect.ismethoddescriptor(found) and callable(found))


def _initialiser(cls: Any) -> Any:
    """`object.__init__` takes no arguments once it is overridden. `__new__` has had them."""
    if cls.__init__ is object.__init__ and cls.__new__ is not object.__new__:
        return lambda *_, **__: None
    return cls.__init__


def _reporting(tracker: Tracker, method: Method) -> Callable[..., Any]:
    @wraps(method.function)
    def call(self: Any, /, *args: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        return tracker.call(method, self, args, keywords)

    return call

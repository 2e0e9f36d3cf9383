"""Making the subclass whose methods report to a tracker."""

import copyreg
import inspect
import operator
import sys
import types
from collections.abc import Callable
from functools import cache, reduce, wraps
from typing import Any

from gent.binding.inspection import is_static
from gent.common.errors import error
from gent.monitoring.patterns import Pattern, positions
from gent.monitoring.readings import Member
from gent.monitoring.tracker import Tracker

_TRACKER = "__gent_tracker__"
# Special methods that change nothing, and those that are left as they are.
_READING = "len bool iter reversed contains repr str format eq ne lt le gt ge hash copy deepcopy"
_MACHINERY = """new del class getattribute getattr setattr delattr dir sizeof init_subclass
    subclasshook class_getitem reduce reduce_ex getstate repr str format hash"""


def tracker_of(kind: type) -> Tracker:
    tracker = getattr(kind, _TRACKER, None)
    if not isinstance(tracker, Tracker):
        raise error(f"{kind!r} does not come from `gent.monitor`")
    return tracker


def extended(cls: type, tracker: Tracker, patterns: list[Pattern]) -> Any:
    members: dict[str, Any] = {"__module__": cls.__module__, "__doc__": cls.__doc__}
    members["__qualname__"] = cls.__qualname__
    members |= {"__slots__": () if cls.__weakrefoffset__ else ("__weakref__",), _TRACKER: tracker}
    for name in dir(cls):
        own = [each for each in patterns if each.name == name]
        found = inspect.getattr_static(cls, name, None)
        word = name.strip("_") if name.startswith("__") else ""
        only_reads = word in _READING.split() or (
            bool(own) and all(each.method.style == "is" for each in own)
        )
        if own and own[0].is_property:
            read = _reporting(tracker, Member(name, found.__get__, own, {}, only_reads))
            members[name] = property(read, found.__set__, getattr(found, "__delete__", None))
        elif isinstance(found, property) and found.fset:
            members[name] = found.setter(
                _reporting(tracker, Member(name, found.fset, [], {}, False))
            )
        elif own or (_is_method(cls, name, found) and word not in _MACHINERY.split()):
            function = _initialiser(cls) if name == "__init__" else getattr(cls, name)
            member = Member(name, function, own, positions(cls, name), only_reads)
            members[name] = _reporting(tracker, member)
    members.setdefault("__hash__", cls.__hash__)  # A new `__eq__` would take it away.
    try:
        options = {"metaclass": _metaclass(type(cls))}
        return types.new_class(cls.__name__, (cls,), options, lambda body: body.update(members))
    except TypeError as failure:
        raise error(f"the monitor cannot extend `{cls.__name__}`: {failure}") from None


@cache
def _metaclass(base: type) -> type:
    """Pickle asks a class's metaclass how to save it. Nothing imports a monitored class."""
    if base in copyreg.dispatch_table:
        return base
    metaclass = type(base.__name__, (base,), {})
    copyreg.pickle(metaclass, _pickled)
    return metaclass


def _pickled(kind: Any) -> Any:
    """A monitored class is saved as the class that it extends, unless it has taken its name."""
    module = sys.modules.get(kind.__module__)
    named = reduce(lambda at, name: getattr(at, name, None), kind.__qualname__.split("."), module)
    if named is kind or _TRACKER not in vars(kind):
        return kind.__qualname__
    return operator.getitem, (kind.__bases__, 0)


def _is_method(cls: type, name: str, found: Any) -> bool:
    if is_static(cls, name) or found is vars(object).get(name):
        return False
    return inspect.isfunction(found) or (inspect.ismethoddescriptor(found) and callable(found))


def _initialiser(cls: Any) -> Any:
    """`object.__init__` takes no arguments once it is overridden. `__new__` has had them."""
    if cls.__init__ is object.__init__ and cls.__new__ is not object.__new__:
        return lambda *_, **__: None
    return cls.__init__


def _reporting(tracker: Tracker, member: Member) -> Callable[..., Any]:
    @wraps(member.function)
    def call(self: Any, /, *args: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        return tracker.call(member, self, args, keywords)

    return call

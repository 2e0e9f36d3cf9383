"""Counting the calls that change an object of a subject's class, whichever tool makes them.

Counting is slow, so a run that counts is never the one that is timed.
"""

import functools
import gc
import importlib
import inspect
import sys
from collections.abc import Callable
from typing import Any

from benchmarks.catalogue import Subject

COUNTING_FILES = (__file__, functools.__file__)  # What runs between a tool and the class.

# The special methods that can change an object. A cache's `__getitem__` is one.
OPERATORS = (
    *("__getitem__", "__setitem__", "__delitem__"),
    *("__iadd__", "__imul__", "__iand__", "__ior__", "__isub__", "__ixor__"),
)


class Changes:
    """Puts a counting subclass in the place of the subject's class, for good.

    A call counts once if the object holds something else afterwards, however much it changed.
    On a persistent class, it counts if it gives a new object. Making or copying an object does
    not count, nor do the calls that the class makes on itself.
    """

    def __init__(self, subject: Subject) -> None:
        self.count = 0
        self._is_persistent = subject.is_persistent
        own_modules = (subject.module, "collections.abc")
        module = importlib.import_module(subject.module)
        kind = getattr(module, subject.class_name)

        def counted(real: Any, method: Callable[..., Any], /, *given: Any, **named: Any) -> Any:
            if sys._getframe(1).f_globals.get("__name__") in own_modules:
                return method(real, *given, **named)
            return self._call(real, lambda: method(real, *given, **named))

        # gent's search reads a class's functions. It still finds the same ones in this subclass.
        members: dict[str, Any] = {
            name: functools.partialmethod(counted, method)
            for name, method in inspect.getmembers(kind, inspect.isfunction)
            if name in OPERATORS or not name.startswith("_")
        }
        members["__module__"] = subject.module
        setattr(module, subject.class_name, type(kind)(subject.class_name, (kind,), members))

    def _call(self, real: Any, call: Callable[[], Any]) -> Any:
        if self._is_persistent:
            result = call()
            has_changed = type(result) is type(real) and result is not real
        else:
            before = _contents(real)
            result = call()
            has_changed = _marks(before) != _marks(_contents(real))
        if has_changed:
            self.count += 1
        return result


def _contents(real: Any) -> list[Any]:
    """The sizes of the object's containers and nodes, and the values in them."""
    module = type(real).__module__
    contents: list[Any] = []
    pending, places = [real], {}
    for part in pending:
        kind = type(part)
        if kind not in (list, dict) and kind.__module__ != module:
            contents.append(part)
        elif id(part) in places:
            contents.append(places[id(part)])
        else:
            places[id(part)] = len(places)
            if kind is list:
                inner = part
            elif kind is dict:
                inner = [*part, *part.values()]
            else:
                # `vars` would give the object a dict, and gent's search would notice.
                inner = gc.get_referents(part)
            contents.append(len(inner))
            pending += inner
    return contents


def _marks(contents: list[Any]) -> list[int]:
    """Elements are told apart by identity, since a tool may watch their `==`."""
    return [each if type(each) is int else id(each) for each in contents]

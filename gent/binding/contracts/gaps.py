"""What a module's source shows that a contracts suite will not check, or may have to stop."""

import ast
import inspect
import re
import typing
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from gent.binding.contracts.routines import Routine, constructor_of
from gent.binding.contracts.sources import as_written, mentioned, nodes_of, resolved
from gent.engine.preconditions import checker_of

_WAITS = {"get", "wait", "join", "recv", "result"}
_WAITING_MODULES = {"queue", "threading", "multiprocessing", "asyncio", "concurrent", "socket"}


def unreached_contracts(module: ModuleType, live: Iterable[Any]) -> Iterator[str]:
    """The decorators in the module's source that are behind none of these contracts.

    icontract keeps nothing of one whose `enabled` is false.
    """
    # A cached module remembers the folder that it was first imported from.
    file = Path(getattr(module, "__file__", None) or "").name
    place = re.compile(rf"\b{re.escape(file)}, line (\d+)")
    lines = {int(line) for each in live for line in place.findall(each.location or "")}
    with suppress(OSError, TypeError):
        for node in ast.walk(ast.parse(inspect.getsource(module))):
            for call in getattr(node, "decorator_list", ()):
                is_live = not lines.isdisjoint(range(call.lineno, call.end_lineno + 1))
                if _is_contract(call, vars(module)) and not is_live:
                    reason = "gent cannot call what it is on"
                    if any(each.arg == "enabled" for each in call.keywords):
                        reason = "it is disabled"
                    yield f"a contract of {getattr(node, 'name', '')}: {reason}"


def _is_contract(decorator: ast.expr, scope: dict[str, Any]) -> bool:
    kind = resolved(decorator.func, scope) if isinstance(decorator, ast.Call) else None
    is_icontracts = inspect.isclass(kind) and kind.__module__.startswith("icontract")
    return is_icontracts and getattr(kind, "__name__", "") != "snapshot"


def guarded_callee(routine: Routine) -> str | None:
    """Something with a precondition that the routine names."""
    for each in mentioned(routine.body):
        function = constructor_of(each).function if inspect.isclass(each) else each
        if getattr(checker_of(function), "__preconditions__", None):
            return str(getattr(each, "__func__", each).__qualname__)
    return None


def endless_wait(routine: Routine) -> str | None:
    """A call with no timeout, of the kind that waits for another thread."""
    outer = getattr(routine.body, "__globals__", {}).values()
    homes = [each.__name__ for each in outer if inspect.ismodule(each)]
    homes += [each.__module__ for each in outer if inspect.isclass(each)]
    if _WAITING_MODULES.isdisjoint(each.partition(".")[0] for each in homes):
        return None
    for node in nodes_of(routine.body):
        match node:
            case ast.Call(ast.Attribute(attr=name), [], []) if name in _WAITS:
                return as_written(node, routine.body)
    return None


def makes_other_objects(constructor: Routine) -> bool:
    """Whether it is a `__new__` that never asks another `__new__` for an object."""
    names = {each.attr for each in nodes_of(constructor.body) if isinstance(each, ast.Attribute)}
    if constructor.name != "__new__" or not constructor.statements or "__new__" in names:
        return False
    others = [each for each in mentioned(constructor.body) if each is not typing.cast]
    subclasses = [each for each in others if constructor.owner in getattr(each, "__mro__", ())[1:]]
    return not subclasses and not any(map(inspect.isfunction, others))

"""The exceptions that a function declares. icontract has no way to, so its docstring does."""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator
from typing import Any

from gent.contracts.sources import definition, visible

_NAMES = r"[\w.`~]+(?:(?:, *| or )[\w.`~]+)*"
_FIELD = re.compile(rf"^ *[:@]?raises?(?::? +)(?::exc:)?({_NAMES})", re.MULTILINE | re.IGNORECASE)
_SECTION = re.compile(r"^Raises:?\n(?:-+\n)?((?:.+\n?|\n(?= ))+)", re.MULTILINE)
_ENTRY = re.compile(rf"^[ *-]*({_NAMES})", re.MULTILINE)

# Raising these is how the method answers.
_PROTOCOLS: dict[str, tuple[type[Exception], ...]] = {
    "__next__": (StopIteration,),
    "__getitem__": (LookupError,),
    "__delitem__": (LookupError,),
}


def declared(function: Any, docstring: str, has_contracts: bool) -> tuple[type[Exception], ...]:
    """A method with no contract of its own also declares what its `raise` statements name."""
    text = inspect.cleandoc(docstring)
    lists = _FIELD.findall(text) + [n for s in _SECTION.findall(text) for n in _ENTRY.findall(s)]
    names = [name for each in lists for name in re.findall(r"\w[\w.]*\w", each)]
    if has_contracts:
        return tuple(dict.fromkeys(_resolved(function, names)))
    raised = [k for k in _resolved(function, _raised(function)) if k is not AssertionError]
    protocol = _PROTOCOLS.get(getattr(function, "__name__", ""), ())
    return tuple(dict.fromkeys([*_resolved(function, names), *raised, *protocol]))


def _raised(function: Any) -> Iterator[str]:
    tree = definition(function)
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.Raise(ast.Call(kind) | (ast.Name() | ast.Attribute() as kind)):
                yield ast.unparse(kind)


def _resolved(function: Any, names: Iterable[str]) -> Iterator[type[Exception]]:
    scope = visible(function)
    for name in names:
        first, *rest = name.split(".")
        kind = scope.get(first)
        for attribute in rest:
            kind = getattr(kind, attribute, None)
        kind = kind or scope.get(name.rpartition(".")[2])
        if isinstance(kind, type) and issubclass(kind, Exception):
            yield kind

"""The exceptions that a function declares. icontract has no way to, so its docstring does."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from gent.binding.contracts.sources import resolved, visible

_NAMES = r"[\w.`~]+(?:(?:, *| or )[\w.`~]+)*"
_FIELD = re.compile(rf"^ *[:@]?raises?(?::? +)(?::exc:)?({_NAMES})", re.MULTILINE | re.IGNORECASE)
_SECTION = re.compile(r"^Raises:?\n(?:-+\n)?((?:.+\n?|\n(?= ))+)", re.MULTILINE)
_ENTRY = re.compile(rf"^[ *-]*({_NAMES})", re.MULTILINE)

# Raising these is how the method answers.
PROTOCOLS: dict[str, type[Exception]] = {
    "__next__": StopIteration,
    "__getitem__": LookupError,
    "__delitem__": LookupError,
}


def declared(function: Any, docstring: str) -> Iterator[type[Exception]]:
    scope = visible(function)
    entries = [entry for each in _SECTION.findall(docstring) for entry in _ENTRY.findall(each)]
    for name in re.findall(r"\w[\w.]*\w", " ".join([*_FIELD.findall(docstring), *entries])):
        first, *attributes = name.split(".")
        node: ast.expr = ast.Name(first)
        for attribute in attributes:
            node = ast.Attribute(node, attribute)
        kind = resolved(node, scope) or scope.get(name.rpartition(".")[2])
        if isinstance(kind, type) and issubclass(kind, Exception):
            yield kind

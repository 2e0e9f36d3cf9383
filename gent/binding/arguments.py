"""Arguments for `Impl(...)` in a line of the library, read from the constructor's signature."""

import inspect
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any

from gent.binding.fragments import Fragment
from gent.binding.inspection import signature

# Three values for each type. Some are alike in a way that a class may choose to ignore.
_VALUES: dict[str, tuple[Any, ...]] = {
    "int": (1, 2, 4),
    "str": ("a", "A", "b"),
    "float": (1.0, 2.0, 0.5),
    "bool": (False, True, True),
    "bytes": (b"a", b"A", b"b"),
}
_CONTAINERS = re.compile(r"(?i)\b(list|tuple|(?:frozen)?set|sequence|iterable|collection)\b")
_TEXTS = re.compile(r"name|text|word|title|label|currency|unit|code|host|path|string")


def filled_in(code: Fragment, factory: Any, numbers: Sequence[str]) -> Fragment:
    """`numbers` are the line's parameters. Each picks an argument's value."""
    if not code.text.endswith("(...)"):
        return code
    parameters: list[inspect.Parameter] = []
    with suppress(ValueError):
        parameters = list(signature(factory).parameters.values())
    arguments, picks = [], cycle(numbers)
    for each in parameters:
        if each.kind is each.VAR_KEYWORD or each.name.startswith("_"):
            continue
        if values := _values(each):
            is_named = each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
            prefix = f"{each.name}=" if is_named else ""
            arguments.append(f"{prefix}{list(values)!r}[{next(picks)} % 3]")
    return Fragment(f"{code.text.removesuffix('(...)')}({', '.join(arguments)})")


def _values(parameter: inspect.Parameter) -> tuple[Any, ...]:
    """Nothing for an optional parameter of a type that is not known."""
    is_required = parameter.default is parameter.empty
    if parameter.annotation is not parameter.empty:
        written = inspect.formatannotation(parameter.annotation)
    elif is_required:
        written = "str" if _TEXTS.search(parameter.name) else "int"
    else:
        written = type(parameter.default).__name__
    known = [word for word in re.findall(r"\w+", written) if word in _VALUES]
    if not known and not is_required:
        return ()
    a, b, c = _VALUES[known[0] if known else "int"]
    if container := _CONTAINERS.search(written):
        kinds = {"list": list, "set": set, "frozenset": frozenset}
        kind = kinds.get(container[1].lower(), tuple)
        if kind in (set, frozenset):  # Of one element, so that each is written one way.
            return kind([a]), kind([b]), kind([c])
        return kind([a, b]), kind([b, a]), kind([a, c])
    return (a, b, None) if parameter.default is None or "None" in written else (a, b, c)

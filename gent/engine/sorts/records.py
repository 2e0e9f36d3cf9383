"""Results that are records, such as dataclasses, where the spec has a tuple."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def fields_of(real: Any) -> Sequence[Any] | None:
    """The items of a sequence, or the fields of a record in their order."""
    kind = type(real)
    if isinstance(real, (tuple, Sequence)):
        return real
    if dataclasses.is_dataclass(kind):
        names = [each.name for each in dataclasses.fields(kind)]
    elif hasattr(kind, "__attrs_attrs__"):
        names = [each.name for each in kind.__attrs_attrs__]
    else:
        own = getattr(kind, "__match_args__", None) or getattr(real, "__dict__", None)
        names = [each for each in own or getattr(kind, "__slots__", ()) if each[0] != "_"]
    if not names or not all(hasattr(real, each) for each in names):
        return None
    return [getattr(real, each) for each in names]


def matches(result: Any, expected: Any) -> bool:
    """`==`, but at every depth the result may have any form that the spec's sort allows."""
    kind = type(expected)
    if kind is dict:
        return isinstance(result, Mapping) and _in_any_order(result.items(), expected.items())
    if kind in (set, frozenset):
        if kind is frozenset and isinstance(result, Mapping) and matches(result.items(), expected):
            return True  # As a key, or in a set, a dict is the set of its pairs.
        return isinstance(result, Iterable) and _in_any_order(result, expected)
    if kind in (list, tuple):
        if kind is tuple and (fields := fields_of(result)) and _in_order(fields, expected):
            return True
        return isinstance(result, Iterable) and _in_order(result, expected)
    if result is expected or result == expected:
        return True
    if kind is float:
        return hasattr(result, "__float__") and math.isclose(result, expected, abs_tol=1e-9)
    return kind is bool and bool(result) is expected


def _in_order(results: Iterable[Any], expected: Sequence[Any]) -> bool:
    found = list(results)
    return len(found) == len(expected) and all(map(matches, found, expected))


def _in_any_order(results: Iterable[Any], expected: Iterable[Any]) -> bool:
    left = list(expected)
    for result in results:
        at = next((at for at, each in enumerate(left) if matches(result, each)), None)
        if at is None:
            return False
        del left[at]
    return not left

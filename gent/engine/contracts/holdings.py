"""A sample of the values that an object holds, read without calling any of its code."""

from collections import deque
from itertools import islice
from typing import Any

SIZED = frozenset({str, bytes, bytearray, list, tuple, deque, set, frozenset, dict})
_ATOMS = frozenset({int, float, bool, str, bytes, bytearray, type(None)})
_MOST_VALUES = 80


def holdings(subject: Any) -> list[Any]:
    """The object and its parts, the nearest first. It costs the same however large they are."""
    found = [subject]
    for value in found:
        kind = type(value)
        if len(found) > _MOST_VALUES:
            break
        if kind in _ATOMS:
            continue
        if kind in (set, frozenset):  # In an order that is the same on every run.
            found += sorted((e for e in islice(value, 500) if type(e) in (int, str)), key=str)[:40]
        elif issubclass(kind, dict):
            found += [*islice(dict.keys(value), 20), *islice(dict.values(value), 20)]
        elif kind in SIZED:
            found += islice(value, 40)
        elif kind.__module__ != "builtins" and not issubclass(kind, type):
            found += _attributes(value)
    return found


def _attributes(value: Any) -> list[Any]:
    try:
        state = object.__getstate__(value)
    except TypeError:
        return []
    tables = state if isinstance(state, tuple) else [state]
    return [each for table in tables if isinstance(table, dict) for each in table.values()]


def bulk(values: list[Any]) -> int:
    """The items in the containers among these values, and the bits of the numbers."""
    return sum(
        each.bit_length() if type(each) is int else len(each)
        for each in values
        if type(each) is int or type(each) in SIZED
    )

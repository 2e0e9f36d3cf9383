"""Looking inside an object, to see what it holds and whether a call changed it."""

from collections import deque
from collections.abc import Iterator
from enum import Enum
from itertools import islice
from typing import Any

_SIZED = {str, bytes, bytearray, list, tuple, deque, set, frozenset, dict}


def contents(subject: Any) -> Iterator[Any]:
    """Some of what an object holds, read without calling any of its code."""
    pending = deque([subject])
    for _ in range(80):
        if not pending:
            return
        yield (value := pending.popleft())
        if type(value) in (set, frozenset):  # In an order that is the same on every run.
            pending += sorted((each for each in value if type(each) in (int, str)), key=repr)
        elif isinstance(value, dict):
            pending += [*islice(dict.keys(value), 20), *islice(dict.values(value), 20)]
        elif type(value) in (list, tuple, deque):
            pending += islice(value, 40)
        elif type(value).__module__ != "builtins" and not isinstance(value, type):
            state = object.__getstate__(value)
            for attributes in state if isinstance(state, tuple) else [state]:
                pending += attributes.values() if isinstance(attributes, dict) else ()


def bulk(subject: Any) -> int:
    """The length of the largest container that the object holds, or of its largest number."""
    return max(
        value.bit_length() if type(value) is int else len(value) if type(value) in _SIZED else 0
        for value in contents(subject)
    )


def picture(subject: Any) -> list[Any]:
    return list(map(_mark, contents(subject)))


def _mark(value: Any) -> Any:
    if type(value) in (int, float, str, bytes, bool) or isinstance(value, Enum):
        return str(value) if type(value) is float else value  # NaN equals nothing.
    return len(value) if type(value) in (list, tuple, deque, dict, set) else None

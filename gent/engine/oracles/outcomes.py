"""What came of one call, in a form that can be set beside what came of it on another class."""

from collections.abc import Iterator
from itertools import tee
from typing import Any, NamedTuple

from ..methods import Method, state_after
from ..snapshots import Shot, error_shot, show, snapshot
from .base import describe

_AN_OBJECT = Shot("object", ("its own class",), ("of",))


class Outcome(NamedTuple):
    result: Any = None
    error: Exception | None = None
    is_object: bool = False  # Whether the result is an object under test, which later calls judge.
    shot: Any = None  # Taken at once for an iterator, which would not give its items twice.

    def snapshot(self) -> Any:
        if self.error is not None:
            return error_shot(self.error)
        return _AN_OBJECT if self.is_object else self.shot or snapshot(self.result)

    def __str__(self) -> str:
        if self.error is not None:
            return f"raised {describe(self.error)}"
        if self.is_object:
            return "gave an object of its own class"
        text = describe(self.result)
        return f"gave {show(self.snapshot())[:300] if self.shot or ' at 0x' in text else text}"


def outcome_of(method: Method, receiver: Any, result: Any) -> Outcome:
    is_object = method.gives_object and method.style in ("is", "gives")
    if method.receiver is not None and not is_object:
        is_object = result is receiver and not isinstance(result, Iterator)
        is_object |= method.style == "either" and state_after(receiver, result) is result
    if is_object or not isinstance(result, Iterator):
        return Outcome(result, None, is_object)
    shot = snapshot(result) if type(result) is type(iter(set[Any]())) else None
    used, kept = tee(shot.parts if shot else result)
    return Outcome(kept, shot=shot or snapshot(used))

"""Room on Python's stack of frames, so that calls cost the same at any depth."""

from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


def with_room(function: Callable[..., Result], *arguments: Any, **keywords: Any) -> Result:
    """Call the function.

    Python keeps frames in blocks of 16 KB, and asks the system for a block and gives it back each
    time that a call crosses the end of one. A search that runs at such a depth is a third slower.
    This frame claims 264 KB, so Python makes it a block of 512 KB, and the rest is for its calls.
    """
    __tracebackhide__ = True
    return function(*arguments, **keywords)


with_room.__code__ = with_room.__code__.replace(co_stacksize=33_800)

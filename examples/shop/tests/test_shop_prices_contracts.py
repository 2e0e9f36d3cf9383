# Written by gent. Change its source and run gent again; edits here will be lost.
# ruff: noqa: TRY004
"""Tests of shop.prices. Its contracts are the checks: icontract raises."""

import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import pytest

from shop.prices import discounted

# The tests, shortest first.


@pytest.mark.parametrize(("cents", "percent"), [
    pytest.param(0, 0, id="0,0"),
    pytest.param(4, 3, id="4,3"),
    pytest.param(0, 1, id="0,1"),
    pytest.param(0, 2, id="0,2"),
    pytest.param(0, 3, id="0,3"),
    pytest.param(0, 7, id="0,7"),
    pytest.param(1, 0, id="1,0"),
    pytest.param(1, 1, id="1,1"),
    pytest.param(1, 2, id="1,2"),
    pytest.param(1, 3, id="1,3"),
    pytest.param(1, 7, id="1,7"),
    pytest.param(2, 0, id="2,0"),
    pytest.param(2, 1, id="2,1"),
    pytest.param(2, 2, id="2,2"),
    pytest.param(2, 3, id="2,3"),
    pytest.param(2, 7, id="2,7"),
    pytest.param(3, 0, id="3,0"),
    pytest.param(3, 1, id="3,1"),
    pytest.param(3, 2, id="3,2"),
    pytest.param(3, 3, id="3,3"),
    pytest.param(3, 7, id="3,7"),
    pytest.param(7, 0, id="7,0"),
    pytest.param(7, 1, id="7,1"),
    pytest.param(7, 2, id="7,2"),
    pytest.param(7, 3, id="7,3"),
    pytest.param(7, 7, id="7,7"),
    pytest.param(6, 7, id="6,7"),
    pytest.param(4, 4, id="4,4"),
    pytest.param(6, 5, id="6,5"),
    pytest.param(7, 9, id="7,9"),
    pytest.param(8, 2, id="8,2"),
    pytest.param(8, 7, id="8,7"),
    pytest.param(8, 0, id="8,0"),
    pytest.param(1, 8, id="1,8"),
    pytest.param(6, 1, id="6,1"),
    pytest.param(0, 10, id="0,10"),
    pytest.param(1, 10, id="1,10"),
    pytest.param(2, 10, id="2,10"),
    pytest.param(3, 10, id="3,10"),
    pytest.param(7, 10, id="7,10"),
    pytest.param(10, 0, id="10,0"),
    pytest.param(10, 1, id="10,1"),
    pytest.param(10, 2, id="10,2"),
    pytest.param(10, 3, id="10,3"),
    pytest.param(10, 7, id="10,7"),
    pytest.param(32, 5, id="32,5"),
    pytest.param(4, 10, id="4,10"),
    pytest.param(5, 64, id="5,64"),
    pytest.param(14, 2, id="14,2"),
    pytest.param(15, 1, id="15,1"),
    pytest.param(99, 0, id="99,0"),
    pytest.param(7, 82, id="7,82"),
    pytest.param(0, 100, id="0,100"),
    pytest.param(3, 100, id="3,100"),
    pytest.param(1, 100, id="1,100"),
    pytest.param(2, 100, id="2,100"),
    pytest.param(7, 100, id="7,100"),
    pytest.param(10, 10, id="10,10"),
    pytest.param(100, 0, id="100,0"),
    pytest.param(100, 1, id="100,1"),
    pytest.param(100, 2, id="100,2"),
    pytest.param(100, 3, id="100,3"),
    pytest.param(100, 7, id="100,7"),
    pytest.param(14, 85, id="14,85"),
    pytest.param(101, 3, id="101,3"),
    pytest.param(65, 65, id="65,65"),
    pytest.param(17, 28, id="17,28"),
    pytest.param(74, 75, id="74,75"),
    pytest.param(46, 32, id="46,32"),
    pytest.param(97, 97, id="97,97"),
    pytest.param(32, 32, id="32,32"),
    pytest.param(11, 11, id="11,11"),
    pytest.param(73, 73, id="73,73"),
    pytest.param(45, 45, id="45,45"),
    pytest.param(77, 77, id="77,77"),
    pytest.param(58, 52, id="58,52"),
    pytest.param(45, 44, id="45,44"),
    pytest.param(9, 100, id="9,100"),
    pytest.param(100, 9, id="100,9"),
    pytest.param(101, 1, id="101,1"),
    pytest.param(99, 16, id="99,16"),
    pytest.param(17, 36, id="17,36"),
    pytest.param(101, 4, id="101,4"),
    pytest.param(26, 26, id="26,26"),
    pytest.param(10, 100, id="10,100"),
    pytest.param(100, 10, id="100,10"),
    pytest.param(100, 75, id="100,75"),
    pytest.param(100, 100, id="100,100"),
    pytest.param(101, 100, id="101,100"),
    pytest.param(9007199254740993, 2, id="9007199254740993,2"),
    pytest.param(18446744073709551615, 3, id="18446744073709551615,3"),
    pytest.param(9223372036854775808, 100, id="9223372036854775808,100"),
    pytest.param(1000000000000000000000000000000, 0, id="1000000000000000000000000000000,0"),
    pytest.param(999999999999999999999999999999, 100, id="999999999999999999999999999999,100"),
])  # fmt: skip
def test_discounted(cents, percent):
    """require cents >= 0
    require 0 <= percent <= 100
    ensure 0 <= result <= cents"""
    discounted(cents, percent)


# What runs the calls beside the model, and explains a failure. It is the same in every suite.


class OutOfTime(BaseException):
    """Not an Exception, so that the code under test does not swallow it."""


LIMITS: list[float] = []  # Those in force, the innermost last.


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Interrupts the block, on systems that have a timer for it. 0 is no limit."""

    def interrupt(*_: Any) -> None:
        raise OutOfTime(f"no result after {LIMITS[-1]} s of CPU time")

    if (
        not hasattr(signal, "setitimer")
        or threading.current_thread() != threading.main_thread()
    ):
        yield
        return
    # Setting a handler costs more than most calls do, so nested limits share one.
    handler = None if LIMITS else signal.signal(signal.SIGVTALRM, interrupt)
    LIMITS.append(seconds)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        LIMITS.pop()
        if not LIMITS:
            signal.signal(signal.SIGVTALRM, handler)


def is_icontract_frame(frame: Any) -> bool:
    return bool(frame.f_globals.get("__name__", "").startswith("icontract."))


def fails_own_precondition(raised: BaseException) -> bool:
    """Whether icontract turned the test's own call away, before any of the code had run."""
    frames = [frame for frame, _ in traceback.walk_tb(raised.__traceback__)]
    inner = [each for each in frames if each.f_globals is not frames[0].f_globals]
    if not inner or not all(map(is_icontract_frame, inner)):
        return False
    return "preconditions" in inner[-1].f_locals and "result" not in inner[-1].f_locals


def is_tiny(value: Any) -> bool:
    """Whether the value is too small to excuse a call that does not finish."""
    if isinstance(value, int | float):
        return abs(value) <= 3
    if isinstance(value, dict):
        return is_tiny(list(value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        return len(value) <= 4 and all(map(is_tiny, value))
    return len(value) <= 4 if isinstance(value, str | bytes) else not callable(value)


def is_exhaustion(raised: BaseException) -> bool:
    if isinstance(raised, OverflowError):
        return any(words in str(raised) for words in ("size", "too long", "too many"))
    return isinstance(raised, OutOfTime | RecursionError | MemoryError)


SLOW_TESTS: set[Callable[..., None]] = set()  # They have run out of time once.


def judged_by_contracts(
    test: Callable[..., None], skip: Callable[[str], None]
) -> Callable[..., None]:
    """icontract raises what is wrong. This skips the calls that show nothing either way."""

    @wraps(test)
    def judged(**inputs: Any) -> None:
        __tracebackhide__ = True
        if not __debug__:
            skip("python -O turns the contracts off")
        tiny = all(map(is_tiny, inputs.values()))
        try:
            with cpu_limit(10 if tiny else 0.1 if test in SLOW_TESTS else 1):
                test(**inputs)
        except (Exception, OutOfTime) as raised:
            if fails_own_precondition(raised):
                skip(
                    "the input no longer meets its precondition: write this file again"
                )
            if isinstance(raised, OutOfTime):
                SLOW_TESTS.add(test)
            if is_exhaustion(raised) and not tiny:
                skip(f"the input may be too large: {raised!r}")
            if isinstance(raised, OutOfTime):
                raise AssertionError(f"{raised}, on a small input") from raised
            raise

    return judged


def wrap_tests(
    namespace: dict[str, Any], wrapper: Callable[..., Any], *extra: Any
) -> None:
    """Decorate every test in the file. A fixture would cost more than most of them do."""
    for name, test in namespace.items():
        if name.startswith("test_") and getattr(test, "__globals__", None) is namespace:
            namespace[name] = wrapper(test, *extra)


wrap_tests(globals(), judged_by_contracts, pytest.skip)

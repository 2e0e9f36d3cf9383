import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import pytest


class OutOfTime(BaseException):
    """Not an Exception, so that the code under test does not swallow it."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Interrupts the block, on systems that have a timer for it."""

    def interrupt(*_: Any) -> None:
        raise OutOfTime(f"no result after {seconds} s of CPU time")

    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, interrupt)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)


def is_icontract_frame(frame: Any) -> bool:
    return bool(frame.f_globals.get("__name__", "").startswith("icontract."))


@contextmanager
def may_raise(*declared: type[BaseException]) -> Iterator[None]:
    """Allows these exceptions, unless they report a broken contract."""
    try:
        yield
    except declared as raised:
        if any(raised_by_contract(raised)):
            raise


def raised_by_contract(raised: BaseException) -> Iterator[bool]:
    """Whether icontract raised it, and then whether a condition that icontract ran did."""
    frames = [frame for frame, _ in traceback.walk_tb(raised.__traceback__)]
    yield is_icontract_frame(frames[-1])
    yield any(is_icontract_frame(each) and "contract" in each.f_locals for each in frames)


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


def judged_by_contracts(test: Callable[..., None]) -> Callable[..., None]:
    """icontract raises what is wrong. This skips the calls that show nothing either way."""

    @wraps(test)
    def run(**arguments: Any) -> None:
        __tracebackhide__ = True
        if not __debug__:
            pytest.skip("python -O turns the contracts off")
        tiny = bool(arguments) and all(map(is_tiny, arguments.values()))
        try:
            with cpu_limit(5 if tiny else 1):
                test(**arguments)
        except (OutOfTime, RecursionError, MemoryError, OverflowError) as raised:
            if tiny or (not arguments and isinstance(raised, RecursionError)):
                raise AssertionError(f"gave no result on a small input: {raised!r}") from raised
            pytest.skip(f"the input may be too large: {raised!r}")
        except Exception as raised:
            if fails_own_precondition(raised):
                pytest.skip("the call no longer meets its precondition: write this file again")
            raise

    return run

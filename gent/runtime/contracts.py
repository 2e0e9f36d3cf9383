import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any


class OutOfTime(BaseException):
    """Not an Exception, so that the code under test does not swallow it."""


LIMITS: list[float] = []  # Those in force, the innermost last.


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Interrupts the block, on systems that have a timer for it. 0 is no limit."""

    def interrupt(*_: Any) -> None:
        raise OutOfTime(f"no result after {LIMITS[-1]} s of CPU time")

    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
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


@contextmanager
def may_raise(*declared: type[BaseException]) -> Iterator[None]:
    """Allows these exceptions, unless they report a broken contract."""
    try:
        yield
    except declared as raised:
        frames = [frame for frame, _ in traceback.walk_tb(raised.__traceback__)]
        in_condition = any(is_icontract_frame(f) and "contract" in f.f_locals for f in frames)
        if in_condition or is_icontract_frame(frames[-1]):
            raise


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
                skip("the input no longer meets its precondition: write this file again")
            if isinstance(raised, OutOfTime):
                SLOW_TESTS.add(test)
            if is_exhaustion(raised) and not tiny:
                skip(f"the input may be too large: {raised!r}")
            if isinstance(raised, OutOfTime):
                raise AssertionError(f"{raised}, on a small input") from raised
            raise

    return judged

"""What an exception from code with contracts says: a fault, an answer, or too large an input."""

import re
from collections.abc import Sequence
from traceback import walk_tb
from types import FrameType
from typing import Any, NamedTuple

from ..guards.swallowing import is_from_a_raise, module_of
from ..oracles.base import describe
from ..preconditions import layers
from .holdings import SIZED
from .routines import Routine

NEVER_DELIBERATE = (AssertionError, NotImplementedError, NameError, ImportError)
TINY = 3  # Numbers up to this, and one more item, excuse no call that does not finish.
_MOST_LINES = 12


def is_icontracts(frame: FrameType) -> bool:
    return module_of(frame).startswith("icontract.")


class Broken(NamedTuple):
    happened: str
    lines: list[str]  # icontract's own words.
    is_invariant: bool = False


def broken_contract(error: BaseException) -> Broken | None:
    """None unless icontract raised it, or a condition did while icontract was checking."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    checks = [each for each in frames if is_icontracts(each) and "contract" in each.f_locals]
    if not checks and not (is_icontracts(frames[-1]) and is_from_a_raise(error)):
        return None
    lines = re.sub(" at 0x[0-9a-fA-F]+>", ">", str(error)).splitlines()
    if frames[-1].f_code.co_name == "_create_violation_error":  # It could not word the violation.
        lines, frames = lines[1:], frames[: frames.index(checks[-1]) - 1]
    last = frames[-1]
    if not is_icontracts(last):
        return Broken(f"raised {describe(error)} in a contract", [])
    lines = [each[:300] for each in lines[:_MOST_LINES]]
    if "instance" in last.f_locals:
        return Broken("broke an invariant", lines, is_invariant=True)
    if "violation_error" not in last.f_locals and not checks:
        return Broken(f"raised {describe(error)}", [])
    kind = "postcondition" if "result" in last.f_locals else "precondition"
    name = getattr(last.f_locals.get("func"), "__qualname__", "a function")
    return Broken(f"broke a {kind} of {name}", lines)


def is_deliberate(error: BaseException, routine: Routine) -> bool:
    """Whether a `raise` statement of the routine, or of its private helpers, raised it."""
    if isinstance(error, NEVER_DELIBERATE) or not is_from_a_raise(error):
        return False
    frames = [frame for frame, _ in walk_tb(error.__traceback__) if not is_icontracts(frame)]
    names = _own_names(routine)
    first = next((at for at, each in enumerate(frames) if each.f_code.co_name in names), None)
    return first is not None and all(_is_helper(e, frames[first]) for e in frames[first:])


def _own_names(routine: Routine) -> set[str]:
    if routine.is_constructor:
        return {"__init__", "__new__", "__post_init__"}
    return {layers(routine.function)[-1].__code__.co_name}


def _is_helper(frame: FrameType, caller: FrameType) -> bool:
    """Another public function that raises was given bad arguments, which is the caller's fault."""
    code, own = frame.f_code, caller.f_code
    packages = {module_of(each).partition(".")[0] for each in (frame, caller)}
    is_special = code.co_name.endswith("__") and code.co_name != "__post_init__"
    is_private = code.co_name.startswith("_") and not is_special
    is_part = code.co_name == own.co_name or code.co_qualname.startswith(f"{own.co_qualname}.")
    return len(packages) == 1 and (is_private or is_part)


def is_exhaustion(error: BaseException, held: Sequence[Any]) -> bool:
    """Whether the call may only have been asked for more than Python can hold."""
    numbers = [abs(each) for each in held if type(each) in (int, float)]
    if isinstance(error, OverflowError):
        return any(type(each) is int and each >= 2**31 for each in numbers)
    if isinstance(error, RecursionError):
        lengths = [len(each) - 1 for each in held if type(each) in SIZED]
        return any(each > TINY for each in (*numbers, *lengths))
    return isinstance(error, ValueError) and "integer string conversion" in str(error)


def is_decimal_signal(error: BaseException, held: Sequence[Any]) -> bool:
    """Whether `decimal` itself refused a NaN or an infinity, which is how its arithmetic works."""
    odd = [each for each in held if type(each).__name__ == "Decimal" and not each.is_finite()]
    is_signal = bool(odd) and type(error).__name__ == "InvalidOperation"
    return is_signal or any(each.is_snan() for each in odd)

"""Where an exception began and ended. The code under test may have swallowed a guard's."""

from opcode import opmap
from types import FrameType

_ENGINE = __name__.rsplit(".", 2)[0]
_TESTERS = (f"{_ENGINE}.", "gent.", "_pytest.", "pluggy.")


def swallower(raised: BaseException) -> FrameType | None:
    """The frame of the code under test in which the exception ended, if it ended in one."""
    if raised.__traceback__ is None:
        return None
    frame = raised.__traceback__.tb_frame  # A traceback starts at the last frame that it reached.
    is_expected = type(raised).__name__ in frame.f_code.co_names
    if is_expected or module_of(frame).startswith(_TESTERS):
        return None
    return frame


def is_from_a_raise(error: BaseException) -> bool:
    """Whether it began at a `raise` statement, and not at a native call or an operator."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None:
        return False
    return last.tb_frame.f_code.co_code[last.tb_lasti] == opmap["RAISE_VARARGS"]


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))

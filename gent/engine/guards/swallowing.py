"""Telling whether a guard's exception reached the tester, or the code under test swallowed it."""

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


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))

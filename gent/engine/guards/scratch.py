"""A temporary folder that is removed even if the process is terminated."""

import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType
from typing import Any


@contextmanager
def scratch_folder() -> Iterator[str]:
    """The real path of a new, empty folder."""
    folder = tempfile.TemporaryDirectory(prefix="gent-", ignore_cleanup_errors=True)
    with before_termination(folder.cleanup), folder:
        yield os.path.realpath(folder.name)


@contextmanager
def before_termination(clean_up: Callable[[], object]) -> Iterator[None]:
    """On SIGTERM, cleans up and then does whatever the signal would have done."""
    previous = signal.getsignal(signal.SIGTERM)
    if threading.current_thread() is not threading.main_thread() or previous == signal.SIG_IGN:
        yield
        return
    signal.signal(signal.SIGTERM, partial(_answer_sigterm, clean_up, previous, os.getpid()))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def is_terminating(frame: FrameType | None) -> bool:
    """Whether the frame is part of the answer to SIGTERM, which an exception would cut short."""
    # By name, since the handler may be that of another copy of the engine.
    while frame and frame.f_code.co_name != _answer_sigterm.__name__:
        frame = frame.f_back
    return frame is not None


def _answer_sigterm(clean_up: Callable[[], object], previous: Any, owner: int, *_: object) -> None:
    try:
        if os.getpid() == owner:  # A forked child inherits the handler.
            clean_up()
    finally:
        signal.signal(signal.SIGTERM, previous)
        signal.raise_signal(signal.SIGTERM)

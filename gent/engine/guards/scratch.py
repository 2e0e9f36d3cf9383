"""A temporary folder that is removed even if the process is terminated."""

import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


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
    owner = os.getpid()

    def on_signal(number: int, frame: object) -> None:
        if os.getpid() == owner:  # A forked child inherits the handler.
            clean_up()
        signal.signal(signal.SIGTERM, previous)
        signal.raise_signal(signal.SIGTERM)

    signal.signal(signal.SIGTERM, on_signal)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)

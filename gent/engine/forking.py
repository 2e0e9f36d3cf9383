"""Starting a process that may be a fork of this one."""

import warnings
from typing import Any


def start(process: Any) -> None:
    """Python warns of any other thread, but gent's and pytest's hold no lock that a fork needs."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*multi-threaded, use of fork", DeprecationWarning)
        process.start()

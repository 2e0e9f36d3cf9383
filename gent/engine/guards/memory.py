"""Measuring this process's memory, and capping what native code can allocate at one go."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

if sys.platform != "win32":
    import resource

_RESIDENT, _DATA = 1, 5  # Columns of /proc/self/statm.
_PER_PROCESSOR = 2**26  # Numerical libraries reserve a buffer for each, and may never touch it.
_PROCESSORS = os.cpu_count() or 1


def resident() -> int:
    """Bytes in use. macOS gives only the most so far, and Windows nothing."""
    if sys.platform == "linux":
        return _statm(_RESIDENT)
    elif sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    else:
        return 0


@contextmanager
def capped(more: float) -> Iterator[None]:
    """On Linux, an allocation that would take the process `more` bytes further is a MemoryError."""
    if sys.platform != "linux" or more > sys.maxsize // 2:
        yield
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    cap = _statm(_DATA) + int(more) + _PER_PROCESSOR * _PROCESSORS
    if soft != resource.RLIM_INFINITY:
        cap = min(cap, soft)
    resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


@contextmanager
def collecting_young_garbage() -> Iterator[None]:
    """Dead objects soon give up their files, and the oracle's long-lived tables are seldom read."""
    before = gc.get_threshold()
    gc.set_threshold(2000, 100, 100)
    try:
        yield
    finally:
        gc.set_threshold(*before)


if sys.platform == "linux":
    # A fake file system replaces these in `os`, and in the globals of every module.
    _REAL_CALLS = os.open, os.read, os.close

    def _statm(column: int) -> int:
        open_file, read, close = _REAL_CALLS
        file = open_file("/proc/self/statm", os.O_RDONLY)
        try:
            return int(read(file, 256).split()[column]) * resource.getpagesize()
        finally:
            close(file)

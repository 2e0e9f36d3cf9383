"""What runs at test time. It needs only the standard library and pytest.

gent writes a copy of this package into each test folder, so every import in it is relative.
A test file knows it as `gent`.
"""

from .clocks import Clock, FakedTime, restore_time, run_by_the_clock
from .methods import state_after
from .sorts import Elements, IterationFailed, Mock, Opaque, Ordered, drawn_from, failing_after
from .sorts.records import matches

VERSION = "0.2.0"

__all__ = [
    "Clock",
    "FakedTime",
    "IterationFailed",
    "Opaque",
    "drawn_from",
    "failing_after",
    "VERSION",
    "Elements",
    "Mock",
    "Ordered",
    "matches",
    "restore_time",
    "run_by_the_clock",
    "state_after",
]

"""Checking the calls of a running program against a spec."""

from gent.monitoring.assembly import monitor, unfollowed, why_lost
from gent.monitoring.violations import CallerViolation, ClassViolation, Unfollowed, Violation

__all__ = [
    "CallerViolation",
    "ClassViolation",
    "Unfollowed",
    "Violation",
    "monitor",
    "unfollowed",
    "why_lost",
]

"""Checking the calls of a running program against a spec."""

from gent.monitoring.assembly import monitor, unfollowed, why_lost
from gent.monitoring.violations import (
    CallerViolation,
    ClassViolation,
    Unchecked,
    Unfollowed,
    Violation,
)

__all__ = [
    "CallerViolation",
    "ClassViolation",
    "Unchecked",
    "Unfollowed",
    "Violation",
    "monitor",
    "unfollowed",
    "why_lost",
]

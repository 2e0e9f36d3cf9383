"""gent compiles algebraic specifications into pytest suites. Its jobs are in `gent.api`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gent import api
    from gent.errors import GentError, Problem
    from gent.monitoring import monitor

__all__ = ["GentError", "Problem", "api", "monitor"]

_HOMES = {"GentError": "gent.errors", "Problem": "gent.errors", "monitor": "gent.monitoring"}

if not TYPE_CHECKING:  # Otherwise a type checker would accept any misspelt name.

    def __getattr__(name: str) -> Any:
        """Each name is imported when it is first used, so that importing gent costs nothing."""
        if name == "api":
            return import_module("gent.api")
        if name in _HOMES:
            return getattr(import_module(_HOMES[name]), name)
        raise AttributeError(f"module 'gent' has no attribute {name!r}")

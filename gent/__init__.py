"""gent compiles algebraic specifications into pytest suites. Its jobs are in `gent.api`."""

from typing import TYPE_CHECKING

from gent.common.lazy import exports

if TYPE_CHECKING:
    from gent import api
    from gent.api.collecting import tests
    from gent.common.errors import GentError, Problem
    from gent.monitoring import monitor
else:  # Otherwise a type checker would accept any misspelt name.
    __getattr__ = exports(
        __name__,
        {
            "gent.api": [],
            "gent.api.collecting": ["tests"],
            "gent.common.errors": ["GentError", "Problem"],
            "gent.monitoring": ["monitor"],
        },
    )

__all__ = ["GentError", "Problem", "api", "monitor", "tests"]

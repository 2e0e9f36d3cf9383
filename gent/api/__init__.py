"""gent's jobs, for Python callers and for the command line.

Each job imports what it needs when it runs, so that `gent --help` and a syntax error stay quick.
"""

from typing import TYPE_CHECKING

from gent.common.depths import DEPTHS
from gent.common.lazy import exports
from gent.common.progress import Progress

if TYPE_CHECKING:
    from gent.api.projects import Build, build, difference, verify
    from gent.api.reports import Report, report
    from gent.api.runs import test
    from gent.api.specs import LibrarySpec, check, goals, library, show, states
    from gent.api.starters import Starter, init
    from gent.api.suites import compile, render
    from gent.tools.jobs import ContractsJob, Job, Result
else:
    __getattr__ = exports(
        __name__,
        {
            "gent.api.projects": ["Build", "build", "difference", "verify"],
            "gent.api.reports": ["Report", "report"],
            "gent.api.runs": ["test"],
            "gent.api.specs": ["LibrarySpec", "check", "goals", "library", "show", "states"],
            "gent.api.starters": ["Starter", "init"],
            "gent.api.suites": ["compile", "render"],
            "gent.tools.jobs": ["ContractsJob", "Job", "Result"],
        },
    )

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "DEPTHS",
    "Build",
    "ContractsJob",
    "Job",
    "LibrarySpec",
    "Progress",
    "Report",
    "Result",
    "Starter",
    "build",
    "check",
    "compile",
    "difference",
    "goals",
    "init",
    "library",
    "render",
    "report",
    "show",
    "states",
    "test",
    "verify",
]

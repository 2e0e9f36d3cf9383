"""gent's jobs, for Python callers and for the command line.

Each job imports what it needs when it runs, so that `gent --help` and a syntax error stay quick.
"""

from gent.api.projects import Build, build, difference, verify
from gent.api.reports import Report, report
from gent.api.runs import test
from gent.api.specs import LibrarySpec, check, goals, library, show, states
from gent.api.starters import Starter, init
from gent.api.suites import compile, render
from gent.jobs import DEPTHS, ContractsJob, Job, Result
from gent.progress import Progress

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

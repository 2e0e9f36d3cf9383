"""Cutting a failure down: the fewest calls, and then the fewest preemptions."""

from collections.abc import Callable

from ..programs import Program, Step
from ..shrinking import shrink
from .executing import Execution
from .exploring import Explorer
from .scheduling import Fork
from .sections import Overlap

_WIDTHS = (40, 150, 300, 300)
_STEPS = 400  # To replay, for each that the program has.


def in_sequence(explorer: Explorer, failure: Execution) -> Execution | None:
    """The same calls, failing though none overlaps another, if they do."""
    failures = explorer.failures(failure.program, _WIDTHS[:1])
    return next((each for each in failures if each.scheduler.is_serial), None)


def shrunk(explorer: Explorer, failure: Execution) -> Execution:
    """It prefers a schedule that can happen under the GIL."""
    best = failure

    def failing(program: Program, admits: Callable[[Fork], bool]) -> Execution | None:
        failures = explorer.failures(program, _WIDTHS[: best.scheduler.preemptions + 1], admits)
        is_serial = failure.scheduler.is_serial
        return next((each for each in failures if each.scheduler.is_serial == is_serial), None)

    def replay(program: list[Step]) -> list[Step] | None:
        nonlocal best
        if not isinstance(program[-1], Overlap):
            return None
        sites = {None, *(note.site for note in best.scheduler.notes)}
        found = failing(program, lambda fork: fork.site in sites)
        if found is None or len(found.program) > len(best.program) or found.program == best.program:
            return None
        best = found
        return found.program

    shrink(failure.program, replay, budget=_STEPS * len(failure.program))
    program = _with_callers_in_order(best)
    with_gil = failing(program, lambda fork: fork.matters and not fork.needs_free_threading)
    return with_gil or failing(program, lambda fork: fork.matters) or best


def _with_callers_in_order(execution: Execution) -> Program:
    *prefix, section = execution.program
    order = dict.fromkeys(each.caller for each in execution.scheduler.events if each.caller)
    return [*prefix, section.with_callers([execution.calls_of(each) for each in order])]

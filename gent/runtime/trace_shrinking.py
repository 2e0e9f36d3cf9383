from contextlib import suppress

from gent.runtime.bindings import Step
from gent.runtime.calls import Mismatch, Refused
from gent.runtime.minimising import minimise
from gent.runtime.run import Run
from gent.runtime.trace_runs import TraceRun


def shrink_trace(trace: TraceRun, failure: Mismatch) -> Mismatch:
    """The failure with the fewest calls that still show it. Its calls become the run's log."""
    best = trace

    def failing(steps: list[Step]) -> list[Step] | None:
        nonlocal best, failure
        again = TraceRun(Run(trace.run.suite, trace.run.judge), trace.monitors)
        try:
            again.create(trace.history[0][0])
            for step in steps:
                again.offer(step)
        except Mismatch as found:
            if type(found) is type(failure):
                best, failure = again, found
                return [step for step, _ in again.history[1:]]
        except Refused:
            pass
        finally:
            with suppress(Exception):
                again.run.close()
        return None

    with suppress(Exception):
        trace.run.close()
    steps = [step for step, _ in trace.history[1:]]
    accepted = [step for step, ok in trace.history[1:-1] if ok]
    minimise(failing(accepted + steps[-1:]) or steps, failing, budget=3000)
    trace.run.log = best.run.log
    for action in trace.run.log:
        action.nested = True  # So that it is not shrunk again, without the monitors.
    return failure

from contextlib import suppress

from gent.runtime.bindings import Step
from gent.runtime.run import Mismatch, Refused, Run
from gent.runtime.trace_runs import TraceRun


def shrink_trace(trace: TraceRun, failure: Mismatch) -> Mismatch:
    """The failure with the fewest calls that still show it. Its calls become the run's log."""
    best, budget = trace, 300

    def fails(steps: list[Step]) -> bool:
        nonlocal best, failure, budget
        with suppress(Exception):
            best.run.close()
        budget -= 1
        again = TraceRun(Run(trace.run.suite, trace.run.judge), trace.monitors)
        try:
            again.create(trace.history[0][0])
            for step in steps:
                again.offer(step)
        except Mismatch as found:
            if type(found) is type(failure):
                best, failure = again, found
        except Refused:
            pass
        finally:
            with suppress(Exception):
                again.run.close()
        return best is again

    def shorter() -> list[list[Step]]:
        steps = [step for step, _ in best.history[1:]]
        widths = [width for width in (32, 16, 8, 4, 2, 1) if width < len(steps)]
        cuts = [range(at, at + w) for w in widths for at in range(0, len(steps) - w, w // 2 or 1)]
        pairs = [(i, j) for j in range(len(steps) - 1) for i in range(j - 1) if len(steps) < 14]
        drafts = [[s for at, s in enumerate(steps) if at not in cut] for cut in (*cuts, *pairs)]
        accepted = [step for step, ok in best.history[1:-1] if ok] + steps[-1:]
        return [accepted] * (len(accepted) < len(steps)) + drafts

    while any(budget > 0 and fails(steps) for steps in shorter()):
        pass
    trace.run.log = best.run.log
    for action in trace.run.log:
        action.nested = True  # So that it is not shrunk again, without the monitors.
    return failure

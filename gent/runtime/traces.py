from collections.abc import Sequence

import pytest

from gent.runtime.bindings import Step
from gent.runtime.calls import Mismatch, Refused
from gent.runtime.checks import RUNS
from gent.runtime.trace_monitors import TraceMonitor
from gent.runtime.trace_runs import HeldBack, TraceRun
from gent.runtime.trace_shrinking import shrink_trace


def check_trace(monitor: TraceMonitor, creation: Step, *steps: Step) -> None:
    """Attempt the calls on a new object. What it accepts must satisfy the property."""
    __tracebackhide__ = True
    trace = TraceRun(RUNS[-1], [monitor])
    try:
        trace.create(creation)
        doubt = follow_plan(trace, steps)
    except Refused as reason:
        doubt = str(reason)
    except Mismatch as failure:
        shortest = shrink_trace(trace, failure)
        raise shortest from shortest.__cause__
    if doubt:
        pytest.skip(f"inconclusive: {doubt}")


def follow_plan(trace: TraceRun, steps: Sequence[Step]) -> str:
    """Why the trace is inconclusive, if it is."""
    (monitor,) = trace.monitors
    named = {name for name, *_ in monitor.events.values()}
    missed: list[tuple[Step, bool, Refused]] = []
    withstood = False
    for step in steps:
        method, is_forbidden = step.method, {None} in trace.targets(step)
        moves = not trace.may_stay(step)
        # A trace shows nothing about an event that it names and that never happens.
        is_first = method.may_refuse and method.signature.name in named
        sets_up = not is_forbidden and (moves or (is_first and not trace.has_accepted(method)))
        accepted, reason = trace.offer(step), trace.refusal
        if sets_up and not accepted and (missed or not (accepted := insist_on(trace, step))):
            missed.append((step, moves, reason))
        withstood = is_forbidden or (withstood and not accepted)
        if is_forbidden and isinstance(reason, HeldBack):
            return f"{trace.describe(step)} could not be attempted: {reason}"
    for step, moves, reason in missed:
        if moves or not trace.has_accepted(step.method):
            answer = str(reason).split("refused it: ", 1)[-1]
            return f"{trace.describe(step)} was to set the test up, but was refused: {answer}"
    if trace.owing and not withstood:
        return f"{monitor.name} still owes something at the end of the trace"
    # A refusal counts only from an object that accepts something.
    is_idle = not (trace.has_events or withstood)
    if not trace.has_events or trace.refuses_everything:
        allowed = [each for each in monitor.calls if {None} not in trace.targets(each)]
        for step in allowed:
            if (step.method.may_refuse or step.method.signature.domain) and trace.offer(step):
                break
    return "the object refused every call that it could" * (is_idle or trace.refuses_everything)


def insist_on(trace: TraceRun, step: Step) -> bool:
    """The class may need other calls first. Try those that the property has no view on."""
    wanted = trace.sorted_values(step)
    calls = sorted(
        (each for each in trace.monitors[0].calls if each.method is not step.method),
        key=lambda each: sum(value not in wanted for value in trace.sorted_values(each)),
    )
    helpers: dict[str, Step] = {each.method.signature.name: each for each in reversed(calls)}
    order = dict.fromkeys(each.method.signature.name for each in trace.monitors[0].calls)
    for helper in [helpers[name] for name in order if name in helpers] * 2:
        if trace.may_stay(helper) and trace.offer(helper) and trace.offer(step):
            return True
    return False

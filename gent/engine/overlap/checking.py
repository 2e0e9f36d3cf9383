"""The test of overlapping calls: search each sort of object, then fail or say what was covered."""

from collections.abc import Collection, Sequence

import pytest

from ..guards.limits import limited
from ..programs import Program
from ..running import Session
from ..search.base import Budget, Search
from .exploring import Explorer, Trial
from .replaying import controlled
from .reporting import explain
from .scenarios import Scenarios
from .sections import Stage
from .sequential import Forbids, InSequence

_PAIRS = 50  # Of methods. A class with more gets a larger budget.


def check_overlap(
    session: Session,
    callers: int,
    budget: Budget,
    seed: int = 0,
    starts: Sequence[Program] = (),
    concurrent: Collection[str] = (),
    forbids: Forbids | None = None,
) -> None:
    """The callers are tasks if the system awaits. With `forbids`, the class is its own oracle."""
    system = session.system
    has_clock = any(each.is_wait for each in system.methods)
    with controlled(system.namespace, system.awaits, has_clock) as control:
        oracle = InSequence(system, control, forbids) if forbids else session.oracle
        stage = Stage(session, oracle, control)
        search = Search(stage, budget, seed, starts)
        with limited(lambda: search.work):
            failures = _search(search, stage, callers, concurrent)
        session.notes += [f"not controlled: {each}" for each in sorted(control.remarks)]
    if texts := [explain(session, each, control.noun) for each in failures]:
        pytest.fail("\n\nAnother failure:\n".join(texts), pytrace=False)


def _search(search: Search, stage: Stage, callers: int, concurrent: Collection[str]) -> list[Trial]:
    every = [Scenarios(stage, sort, concurrent, f"{search.seed} overlap") for sort in search.sorts]
    for scenarios in every:
        scenarios.prepare(search.starts)
    usable = [each for each in every if each.atomic]
    pairs = sum(len(each.distinct) ** 2 // 2 for each in usable)
    search.budget = search.budget.scaled(min(max(1, pairs / _PAIRS), 3))
    explorer = Explorer(search, stage)
    for number, scenarios in enumerate(usable, start=1):
        if failures := list(explorer.explore(scenarios, callers, share=number / len(usable))):
            return failures
    if not explorer.overlapped:
        pytest.fail(
            "No calls overlapped, so nothing was checked. An operation can overlap only if its "
            "line is one call on an object that stays the same object, as `x.put(e)` is.",
            pytrace=False,
        )
    covered = f"covered: {explorer.schedules:,} schedules of {explorer.scenarios:,} scenarios"
    covered += f" for {callers} {stage.control.noun}s"
    if search.ran_out_of_time:
        covered += f" (the class is slow, so this stopped after {search.budget.seconds:.2g} s)"
    elif explorer.has_given_up:
        covered += " (it stopped early, since it kept losing control)"
    stage.notes.append(covered)
    done = {each.operation for each in explorer.overlapped}
    left = [each.operation for each in stage.system.methods if each.objects]
    if left := [each for each in dict.fromkeys(left) if each not in done]:
        stage.notes.append(f"not overlapped: {', '.join(left)}")
    if native := sorted(each.code.text for each in explorer.overlapped - explorer.seen_inside):
        lines = ", ".join(f"`{each}`" for each in native)
        stage.notes.append(f"not looked into: {lines} ran as one step, in native code")
    return []

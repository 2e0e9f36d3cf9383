from contextlib import suppress
from typing import Any

from gent.runtime.bindings import Method
from gent.runtime.run import Action, Mismatch, Refused, Run, Subject


def shrink(run: Run, mismatch: Mismatch) -> tuple[Run, Mismatch]:
    """Replay the failed run with fewer and fewer calls, for as long as it fails."""
    budget = 60_000  # Calls.
    kept = [action for action in run.log if not action.nested]

    def fewer(actions: list[Action]) -> bool:
        nonlocal run, mismatch, kept, budget
        budget -= len(actions)
        attempt = Run(run.suite, run.judge)
        try:
            replay(attempt, actions)
        except Mismatch as again:
            run, mismatch, kept = attempt, again, [a for a in attempt.log if not a.nested]
            return True
        finally:
            with suppress(Exception):
                attempt.close()
        return False

    changes = [action for action in kept[:-1] if action.result]
    fewer([*changes, *kept[-1:]])
    width = len(kept) // 2
    while width and budget > 0:
        before, end = len(kept), len(kept) - 1
        while end > 0 and budget > 0:
            fewer(kept[: max(0, end - width)] + kept[end:])
            end = min(end - width, len(kept) - 1)
        if width < 3 and len(kept) < 40:  # Two calls far apart may only matter to each other.
            pairs = ((i, j) for i in range(len(kept) - 1) for j in range(i))
            any(fewer([a for at, a in enumerate(kept) if at not in pair]) for pair in pairs)
        width = width // 2 or int(len(kept) < before)
    return run, mismatch


def replay(run: Run, actions: list[Action]) -> None:
    """An object whose making was left out is stood in for by the one that it was made from."""
    now: dict[Subject, Subject] = {}

    def stand_in(subject: Any) -> Any:
        while isinstance(subject, Subject) and subject not in now and subject.sort:
            subject = subject.origin
        return now.get(subject, run.functions) if isinstance(subject, Subject) else subject

    for action in actions:
        args = [stand_in(each) for each in action.args]
        if None in args:
            continue
        with suppress(Refused):
            if not isinstance(action.doer, Method):
                action.doer(run, *args)
            elif isinstance(result := run.perform(action.doer, args), Subject) and action.result:
                now[action.result] = result

from contextlib import suppress
from typing import Any

from gent.runtime.bindings import Method
from gent.runtime.calls import Action, Mismatch, Refused, Subject
from gent.runtime.minimising import minimise
from gent.runtime.run import Run


def shrink(run: Run, mismatch: Mismatch) -> tuple[Run, Mismatch]:
    """Replay the failed run with fewer and fewer calls, for as long as it fails."""

    def failing(actions: list[Action]) -> list[Action] | None:
        nonlocal run, mismatch
        again = Run(run.suite, run.judge)
        try:
            replay(again, actions)
        except Mismatch as found:
            run, mismatch = again, found
            return [action for action in again.log if not action.nested]
        finally:
            with suppress(Exception):
                again.close()
        return None

    actions = [action for action in run.log if not action.nested]
    changes = [action for action in actions[:-1] if action.result]
    minimise(failing(changes + actions[-1:]) or actions, failing, budget=60_000)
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

"""Telling that a member with an observer's name means something else.

Only an answer that cannot be the operation's rules a guess out: a wrong answer is left for the
tests. Where a call fails, the guess stands.
"""

from collections.abc import Sequence
from contextlib import suppress
from numbers import Number
from typing import Any, NamedTuple

from gent.binding.guarding import attempt
from gent.binding.inspection import is_method, member
from gent.binding.model import Spelling
from gent.binding.trials import Trial
from gent.engine.guards.wall import walled
from gent.engine.search.insides import insides
from gent.language.spec.model import BOOL, INT, Operation


class _Reading(NamedTuple):
    value: Any
    changed_the_object: bool


def misfits_of(trial: Trial, operation: Operation) -> dict[str, str]:
    """The members that were guessed for an observer and cannot be it, each with the reason."""
    found = {}
    for spelling in trial.bindings.spellings.get(operation, ()):
        name = spelling.code.member
        if name and spelling.guessed and trial.can_call(spelling) and not operation.gives_state:
            if reason := _misfit(trial, spelling, name):
                found[name] = reason
    return found


def _misfit(trial: Trial, spelling: Spelling, name: str) -> str | None:
    operation = spelling.operation
    readings = _readings(trial, spelling)
    values = [each.value for each in readings if each]
    if not values:
        return None
    if any(e and e.changed_the_object and not _is_of(trial, operation, e.value) for e in readings):
        return f"`{name}` changes the object"
    if operation.result == INT and _stands_still(trial, operation, readings):
        return f"`{name}` is {values[0]} whatever the object holds"
    if operation.result == BOOL or any(_is_of(trial, operation, each) for each in values):
        return None
    # A method that gives nothing, or an unused slot of a table, is more likely wrong.
    is_called = is_method(member(trial.target.owners[0], name))
    odd = [e for e in values if e is not None and not (is_called and isinstance(e, Number))]
    if odd and operation.result.kind in ("int", "parameter"):
        return f"`{name}` gives a value of type `{type(odd[0]).__name__}`"
    return None


def _is_of(trial: Trial, operation: Operation, value: Any) -> bool:
    if operation.result == BOOL:
        return isinstance(value, bool)
    if operation.result == INT:
        return isinstance(value, Number) or hasattr(value, "__index__")
    with suppress(Exception):
        return value in trial.elements[operation.result]
    return True


def _readings(trial: Trial, spelling: Spelling) -> list[_Reading | None]:
    """One after each call of the history. None where the class raised."""
    readings: list[_Reading | None] = [None] * len(trial.history)
    for at in range(len(trial.history)):
        with attempt(), walled(), trial.object_after(at + 1, trial.elements) as subject:
            before = insides(subject).fingerprint
            value = trial.call(spelling, subject, trial.elements, 1)
            readings[at] = _Reading(value, insides(subject).fingerprint != before)
    return readings


def _stands_still(trial: Trial, operation: Operation, readings: Sequence[_Reading | None]) -> bool:
    """Whether it is one number throughout, wrong from the start, where the spec's changes."""
    values = [each.value for each in readings if each and type(each.value) is int]
    if len(values) < max(len(readings), 2) or len(set(values)) > 1 or not values[0]:
        return False
    from gent.analysis.model.evaluator import Evaluator
    from gent.analysis.witness.algebra import choose_algebra
    from gent.language.spec.rules import read_rules

    algebra = choose_algebra(trial.spec, trial.bindings.given)
    evaluator, state, expected = Evaluator(trial.spec, read_rules(trial.spec), algebra), None, []
    with suppress(Exception):  # The history may leave a domain.
        for turn, spelling in enumerate(trial.history):
            arguments = trial.arguments(spelling.operation, state, lambda _, at=turn: at)  # type: ignore[misc]
            state = evaluator.apply(spelling.operation, *arguments)
            arguments = trial.arguments(operation, state, lambda _: 1)
            expected.append(evaluator.apply(operation, *arguments))
    known = all(type(each) is int for each in expected)
    return known and len(set(expected)) > 1 and expected[0] != values[0]

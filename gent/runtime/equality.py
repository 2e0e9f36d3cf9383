from collections.abc import Callable
from typing import Any

from gent.engine.model.terms import Term
from gent.runtime.bindings import Method
from gent.runtime.calls import Action, Mismatch, Subject
from gent.runtime.run import Run, one_action


@one_action
def check_twin(run: Run, subject: Subject) -> None:
    """An object equals one that was built straight to the same state."""
    if has_equality(subject) and (twin := rebuild(run, subject.state)):
        check_equal(run, subject, twin)


def has_equality(subject: Subject) -> bool:
    return bool(subject.real.__class__.__eq__ is not object.__eq__)


def rebuild(run: Run, state: Term) -> Subject | None:
    pending: list[tuple[Method, Term]] = []
    while True:
        method = run.suite.methods.get(state[0], [None])[0]
        if method is None or not method.signature.constructor or method.may_refuse:
            return None
        pending.append((method, state))
        if method.at is None:
            break
        state = state[method.at + 1]
    built: Subject | None = None
    for method, state in reversed(pending):
        args = list(state[1:])
        for at, sort in enumerate(method.signature.arguments):
            if sort in run.suite.objects:
                args[at] = built if at == method.at else rebuild(run, args[at])
        built = None if None in args else run.perform(method, args, trusted=True)
    return built


def check_equal(run: Run, one: Subject, other: Subject) -> None:
    left, right = one.real, other.real
    expect(run, "{0} == {0}", lambda: left == one.real, one, other)
    expect(run, "{0} == {1}", lambda: left == right, one, other)
    expect(run, "{1} == {0}", lambda: right == left, one, other)
    expect(run, "not {0} != {1}", lambda: not bool(left != right), one, other)
    try:
        hashes = hash(left), hash(right)
    except TypeError:
        return
    expect(run, "hash({0}) == hash({1})", lambda: hashes[0] == hashes[1], one, other)


def expect(run: Run, text: str, holds: Callable[[], Any], *subjects: Subject) -> None:
    run.checks += 1
    cause = None
    try:
        if holds():
            return
    except Exception as raised:
        cause = raised
    run.log.append(Action(text, subjects, nested=True))
    raise Mismatch(f"raised {cause!r}" if cause else "is false", "assert {call}") from cause

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from gent.runtime.bindings import Law, Method
from gent.runtime.probes import Probes
from gent.runtime.run import Action, Mismatch, Refused, Run, Subject
from gent.runtime.terms import Term, attempt


def one_action(check: Callable[..., None]) -> Callable[..., None]:
    """Logs a check that makes calls of its own as one action, to be replayed as a whole."""

    @wraps(check)
    def logged(run: Run, *subjects: Subject) -> None:
        run.log.append(Action(logged, subjects, run.nested > 0))
        run.nested += 1
        try:
            check(run, *subjects)
        finally:
            run.nested -= 1

    return logged


def observe(run: Run, subject: Subject, sweep: bool = False, inner: bool = False) -> None:
    """Read every observer: with a few arguments, or in a sweep with all that could matter."""
    suite, model, probes = run.suite, run.model, Probes(run, subject, sweep)
    readers, size = suite.readers.get(subject.sort, ()), probes.size
    run.turn += 1
    few = min(4, max(1, (20 if size < 10 else 6) // (len(readers) or 1)))
    if size > 20 and len(readers) > 4 and not sweep:  # Each may walk the whole object.
        readers = readers[run.turn % 3 :: 3]
    for spellings in readers:
        signature, first = spellings[0].signature, (run.turn + run.turn // 3) % len(spellings)
        sorts, gives_object = signature.arguments, signature.result in suite.objects
        if (gives_object and inner) or size >= run.too_costly.get(signature.name, size + 1):
            continue
        if sorts.count(subject.sort) > 1 and not (sweep and size < 10):
            continue
        for index in range(len(spellings)) if sweep else (first,):
            most = 1 if gives_object else 40 // len(sorts) if sweep and index == first else few
            for args in probes.some(sorts, most) if len(sorts) > 1 else ((subject,),):
                effort = model.steps
                try:
                    result = run.perform(spellings[index], args)
                except Refused:
                    continue
                if size > 20 and model.steps - effort > 20 * size:
                    run.too_costly[signature.name] = size  # The model is far from linear here.
                    break
                if gives_object and result:
                    observe(run, result, sweep, inner=True)
                    if sweep and not any(part is result.state for _, part in probes.parts):
                        drain(run, result, 3, inner=True)
    if suite.watches:
        check_laws(run, subject)
    if subject.sort in suite.comparable and (sweep or (size < 10 and run.turn % 5 == 0)):
        check_twin(run, subject)


def drain(run: Run, subject: Subject, most: int, inner: bool = False) -> None:
    """Take elements out, to see those that the observers do not show."""
    drains = [
        method
        for spellings in run.suite.methods.values()
        for method in spellings
        if method.drains and method.signature.result == subject.sort
    ]
    readers = run.suite.readers.get(subject.sort, ())
    if any(len(spellings[0].signature.arguments) > 1 for spellings in readers) and len(readers) > 4:
        most //= 5  # Such observers can look anywhere.
    for _ in range(most if drains else 0):
        method, before = drains[run.turn // 7 % len(drains)], subject.state
        try:
            subject = run.perform(method, [subject]) or subject
        except Refused:
            return
        if subject.state is before:
            return
        observe(run, subject, inner=inner)


@one_action
def check_laws(run: Run, subject: Subject) -> None:
    run.focus([subject], subject.facts)
    judge_choices(run, subject)
    if subject.last:
        signature, values, before = subject.last
        run.focus([subject], before | subject.facts)
        for law in run.suite.laws:
            if law.after is signature.value and subject.sort not in law.sorts[len(values) :]:
                for others in Probes(run, subject).some(law.sorts[len(values) :], 12):
                    apply_law(run, law, [*values, *others])
        subject.facts |= {key: v for key, v in run.model.facts.items() if key not in before}


def judge_choices(run: Run, subject: Subject) -> None:
    """Hold what the class chose in its present state to the axioms."""
    probes = Probes(run, subject)
    for law in run.suite.laws:
        if law.always and law.after is None:
            for args in probes.some(law.sorts, 40 if probes.size < 10 else 10):
                apply_law(run, law, states_of(args))


def states_of(args: Sequence[Any]) -> list[Any]:
    return [each.state if type(each) is Subject else each for each in args]


def apply_law(run: Run, law: Law, values: Sequence[Any]) -> bool | None:
    verdict: bool | None = attempt(law.holds, *values)
    if verdict is False:
        names = law.holds.__code__.co_varnames
        given = [
            f"{name} = {run.show(sort, value)}"
            for name, sort, value in zip(names, law.sorts, values, strict=False)
            if not isinstance(value, Term)
        ]
        message = "broke an axiom" + (f" for {', '.join(given)}" if given else "")
        raise Mismatch(message, "", law.holds.__doc__)
    return verdict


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

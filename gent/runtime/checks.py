from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pytest

from gent.runtime.bindings import BACK, ITSELF, SWEEP, Law, Method, Step
from gent.runtime.calls import Refused, Subject
from gent.runtime.equality import check_equal, expect, has_equality
from gent.runtime.judging import apply_law, states_of
from gent.runtime.observing import drain, observe
from gent.runtime.run import Run

RUNS: list[Run] = []  # The run of the test in progress.


def build(*steps: Step) -> Any:
    """An object in the state that these calls lead to."""
    return construct(RUNS[-1], steps, trusted=True).real


def construct(run: Run, steps: Sequence[Step], trusted: bool) -> Subject:
    subject = run.functions
    for step in steps:
        subject = run.perform(step.method, arguments(run, step, subject), trusted) or subject
    return subject


def arguments(run: Run, step: Step, current: Subject) -> list[Any]:
    method, given = step.method, list(step.args)
    if method.at is not None:
        given.insert(method.at, ITSELF)
    args = []
    for sort, each in zip(method.signature.arguments, given, strict=True):
        if sort not in run.suite.objects:
            args.append(run.suite.abstract(sort, each))
            run.recent.append((sort, args[-1]))
        else:
            is_route = type(each) is list and bool(each) and isinstance(each[0], Step)
            if is_route:
                args.append(construct(run, each, trusted=False))
            else:
                args.append(current if each is ITSELF else subject_of(run, each))
    return args


def quietly(*steps: Step) -> list[Step]:
    """The steps with no observer read between them, since reading may mend what is wrong."""
    return [step._replace(observed=False) for step in steps]


def play(*steps: Any) -> None:
    """Make the calls, and after each one compare every observer with the model."""
    run = RUNS[-1]
    current, earlier, refusal = run.functions, list[Subject](), None
    parted = -2  # The step at which another object last came to be set aside.
    for index, step in enumerate(steps):
        if step is SWEEP:
            observe(run, current, sweep=True)
            for sibling in earlier[-2:-1] if steps[index - 1] is BACK else ():
                observe(run, sibling, sweep=True)
        elif step is BACK:
            if earlier and earlier[-1].sort == current.sort:
                current, earlier[-1], parted = earlier[-1], current, index
        elif not isinstance(step, Step):
            current = subject_of(run, step)
        elif step.method.at is None or current is not run.functions:
            args = arguments(run, step, current)
            try:
                result = run.perform(step.method, args)
            except Refused as reason:
                result, refusal = None, reason
            objects = [each for each in args if isinstance(each, Subject)]
            count = len(earlier)
            earlier += [each for each in objects if each is not current]
            if isinstance(result, Subject) and result is not current:
                earlier += [current] * (current.sort == result.sort)
                current = result
            parted = index if len(earlier) > count else parted
            if step.observed:
                observe(run, current)
                # They are as they were, whatever happens to the current object.
                most = 2 if index - parted == 1 else index == parted or run.turn % 4 == 0
                for other in earlier[::-1][:most]:
                    observe(run, other)
    for subject in dict.fromkeys([current, *earlier[-2:]]):
        observe(run, subject, sweep=subject is current)
        if subject.sort == current.sort:
            drain(run, subject, 16 if subject is current else 5)
    if not run.checks:
        pytest.skip(str(refusal or "the spec determines nothing that these calls show"))


def call(method: Method, *reals: Any) -> Any:
    """Make one call in the way that the refinement says, and check it against the model."""
    run = RUNS[-1]
    result = run.perform(method, abstracted(run, method.signature.arguments, reals))
    return result.real if isinstance(result, Subject) else result


def assert_accepted(method: Method, *reals: Any) -> None:
    """The call succeeds, and what the class chooses satisfies the axioms."""
    run = RUNS[-1]
    args = abstracted(run, method.signature.arguments, reals)
    result = run.perform(method, args)
    receiver = run.functions if method.at is None else args[method.at]
    observe(run, result if isinstance(result, Subject) else receiver)


def assert_refused(method: Method, *reals: Any) -> None:
    """The model knows that the call is outside its domain, and how it must be refused."""
    call(method, *reals)


def abstracted(run: Run, sorts: Sequence[str], reals: Sequence[Any]) -> list[Any]:
    return [
        subject_of(run, real) if sort in run.suite.objects else run.suite.abstract(sort, real)
        for sort, real in zip(sorts, reals, strict=True)
    ]


def subject_of(run: Run, real: Any) -> Subject:
    found: Subject = next(each for each, _ in reversed(run.made) if each.real is real)
    return found


@contextmanager
def checking() -> Iterator[Run]:
    """A check that passes leaves nothing in the log."""
    run = RUNS[-1]
    run.mark = len(run.log)
    yield run
    del run.log[run.mark :]


def assert_same(*objects: Any) -> None:
    """The objects behave like the last one, which has just been built."""
    with checking() as run:
        pattern = subject_of(run, objects[-1])
        subjects = []
        for real in objects[:-1]:
            known = next((each for each, _ in run.made if each.real is real), None)
            collaborators = known.collaborators if known else {}
            if known is None or known.state is not pattern.state:
                known = Subject(real, pattern.sort, pattern.state, collaborators)
            subjects.append(known)
            observe(run, known)
        if pattern.sort in run.suite.comparable and has_equality(pattern):
            for subject in subjects if run.model.is_closed(pattern.state) else ():
                check_equal(run, subject, pattern)
        for subject in subjects[:1]:
            drain(run, subject, 8)


def assert_unequal(left: Any, right: Any) -> None:
    with checking() as run:
        pair = Subject(left, "", None), Subject(right, "", None)
        expect(run, "not {0} == {1}", lambda: not bool(left == right), *pair)
        expect(run, "not {1} == {0}", lambda: not bool(right == left), *pair)
        expect(run, "{0} != {1}", lambda: left != right, *pair)


def assert_law(law: Law, *reals: Any, then: Sequence[Any] = ()) -> None:
    """The law holds for what the class chooses, before and after the steps in `then`."""
    run = RUNS[-1]
    args = abstracted(run, law.sorts, reals)
    live = [each for each in args if isinstance(each, Subject)]
    values = states_of(args)
    pairs = [pair for pair in zip(law.sorts, args, strict=True) if pair[1] not in live]
    current, facts, apart = run.functions, dict[Any, Any](), run.are_apart(live)
    starts, made = {each: each.state for each in live}, list[Subject]()
    visited = set(starts.values())
    for step in then:
        if isinstance(step, Step):
            current = run.perform(step.method, arguments(run, step, current)) or current
            facts |= current.last[2] if current.last else {}
            made.append(current)
        elif (current := subject_of(run, step)).state is not starts[current]:
            break  # An earlier chain has changed this object.
        run.recent += pairs
        observe(run, current, sweep=True)
        facts |= current.facts
        visited.add(current.state)
    # Choices are kept by state, and objects with a common past may have chosen differently there.
    own = {key: value for key, value in facts.items() if not visited.isdisjoint(key[1])}
    run.focus([*live, *made] if apart or not then else [], own if apart else {})
    if apply_law(run, law, values) is None and not (then and run.checks):
        pytest.skip("the spec leaves this open, and the class has no way to show its choice")

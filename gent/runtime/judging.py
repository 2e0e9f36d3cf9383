from collections.abc import Sequence
from typing import Any

from gent.engine.model.terms import Term, attempt
from gent.runtime.bindings import Law
from gent.runtime.calls import Mismatch, Subject
from gent.runtime.probes import Probes
from gent.runtime.run import Run, one_action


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

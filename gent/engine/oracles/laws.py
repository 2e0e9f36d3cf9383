"""Checking one instance of a law on the class, by making the calls that the law speaks of.

This is for laws about open values of several objects, or of one before and after a change.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ..model import attempt
from ..programs import Call, Gives, Raises
from ..running import Run
from .base import Question
from .choices import Facts, Law, facts_of, term_of

if TYPE_CHECKING:
    from ..search.walker import Walker
    from .spec import SpecOracle

_MOST_QUESTIONS = 12
_SCRATCH = -10  # Objects that a law makes are numbered from here down.


class CheckLaw(NamedTuple):
    law: Law
    args: tuple[Any, ...]
    oracle: "SpecOracle"

    @property
    def objects(self) -> list[int]:
        sorts = [self.oracle.sorts[name] for name in self.law.variables.values()]
        return [at for at, sort in enumerate(sorts) if sort.is_object]

    @property
    def uses(self) -> list[int]:
        return [self.args[at] for at in self.objects]

    def play(self, run: Run) -> bool | None:
        """Whether the law was seen to hold. None if the class had no way to show its choice."""
        choices = self.oracle.choices
        choices.heard = []
        try:
            return _Instance(self, run).check()
        finally:
            choices.heard = None
            for number in [each for each in run.objects if each <= _SCRATCH]:
                del run.objects[number]

    def renumbered(self, numbers: Mapping[int, int]) -> "CheckLaw":
        args = list(self.args)
        for at in self.objects:
            args[at] = numbers.get(args[at], args[at])
        return self._replace(args=tuple(args))

    def simpler(self) -> Iterator["CheckLaw"]:
        for at, name in enumerate(self.law.variables.values()):
            for value in self.oracle.sorts[name].shrink(self.args[at]):
                yield self._replace(args=(*self.args[:at], value, *self.args[at + 1 :]))


class _Instance:
    def __init__(self, step: CheckLaw, run: Run) -> None:
        self.law, self.run, self.oracle = step.law, run, step.oracle
        self.values, self.facts = list(step.args), Facts()
        # For each object in the law: its number, and the state that the law means.
        self.slots: dict[int, tuple[int, Any]] = {}
        for at in step.objects:
            state = run.objects[step.args[at]].state
            self.values[at] = term = term_of(state)
            self.slots[at] = step.args[at], term
            self.facts |= {key: each for key, each in facts_of(state).items() if term in key[1]}

    def check(self) -> bool | None:
        run, law = self.run, self.law
        for number, _ in self.slots.values() if law.calls else ():
            run.look(number)
        verdict = self._evaluate()
        for slot, (operation, makers) in enumerate(law.calls, start=len(self.values)):
            if verdict is None and self._make(slot, operation, makers):
                run.look(self.slots[slot][0])
                verdict = self._evaluate()
        if verdict is False:
            raise self.oracle.choices.broken(law, self.values, self._blame())
        return verdict

    def _make(self, slot: int, operation: str, makers: Any) -> bool:
        run, args = self.run, []
        for maker in makers:
            if callable(maker):
                self.oracle.model.believe(dict(self.facts))
                args.append(attempt(maker, *self.values))
            elif maker in self.slots:
                number, term = self.slots[maker]
                args.append(number if term_of(run.objects[number].state) is term else None)
            else:
                return False
        method, target = run.system.spellings[operation][0], _SCRATCH - slot
        if None in args or not run.call(method, tuple(args), target):
            return False
        self.slots[slot] = target, term_of(run.objects[target].state)
        return True

    def _evaluate(self) -> bool | None:
        """The law's value, after asking the objects as they are now for what it waits for."""
        numbers, asked = [number for number, _ in self.slots.values()], list[Question]()
        for _ in range(_MOST_QUESTIONS):
            for key, value in self.oracle.choices.heard or ():
                if self.facts.setdefault(key, value) != value:
                    return None  # Two objects in one state have chosen differently.
            asked.clear()
            self.oracle.model.believe(dict(self.facts), lambda *call: asked.append(Question(*call)))
            verdict: bool | None = attempt(self.law.holds, *self.values)
            askable = [each for each in asked if self.oracle.can_ask(each)]
            if verdict is not None or not any(self.run.answer(each, numbers) for each in askable):
                return verdict
        return None

    def _blame(self) -> Gives | Raises:
        """Cut the trace back to the last choice that the law needed, and rule that choice out."""
        trace: list[Any] = self.run.trace or []
        for (name, values), value in reversed(self.oracle.choices.heard or []):
            self.oracle.model.believe({k: v for k, v in self.facts.items() if k != (name, values)})
            if attempt(self.law.holds, *self.values) is not False:
                for at in reversed(range(len(trace))):
                    if _is_read_of(trace[at], name, values):
                        del trace[at + 1 :]
                        return Gives(trace[at].method.result, value, negated=True)
        while trace and not (isinstance(trace[-1], Call) and trace[-1].method.gives_object):
            trace.pop()
        return Raises(("Exception",))


def _is_read_of(step: Any, name: str, values: tuple[Any, ...]) -> bool:
    if not isinstance(step, Call) or step.method.operation != name:
        return False
    return all(a == values[at] for at, a in enumerate(step.args) if at not in step.method.objects)


def law_steps(oracle: "SpecOracle", walker: "Walker") -> Iterator[CheckLaw]:
    if not oracle.choices.watched:
        return
    law = walker.draws.pick(oracle.choices.watched)
    if all(name in oracle.sorts for name in law.variables.values()):
        sorts = [oracle.sorts[name] for name in law.variables.values()]
        if (args := walker.arguments(sorts)) is not None:
            yield CheckLaw(law, args, oracle)

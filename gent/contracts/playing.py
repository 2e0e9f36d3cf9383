"""Making calls on an object. This is the one place that runs a class's methods."""

import time
from dataclasses import dataclass, field
from itertools import groupby
from random import Random
from textwrap import indent
from typing import TYPE_CHECKING, Any, NamedTuple

from gent.common.names import snake_case
from gent.contracts.inputs import ITSELF, Inputs
from gent.contracts.insides import bulk
from gent.contracts.spelling import Row
from gent.runtime.contracts import OutOfTime, cpu_limit, is_exhaustion
from gent.runtime.minimising import minimise

if TYPE_CHECKING:
    from gent.contracts.catalogue import ModuleCatalogue

_MOST_REPLAYED_CALLS = 3000
_ROOM_TO_GROW = 10_000
_SLOW_SECONDS = 0.05


class Step(NamedTuple):
    method: Inputs
    row: Row
    rebinds: bool = False  # The call gives a new object, and the history goes on with that.

    @property
    def is_costly(self) -> bool:
        return not self.method.hints.sizes.isdisjoint(self.method.fields)


@dataclass
class History:
    start: Row
    steps: list[Step] = field(default_factory=list)
    subject: Any = None
    failure: BaseException | None = None  # What its last call raised.
    room: int = 0  # The bulk past which more calls might fill the memory, as doubling soon does.
    is_full: bool = False
    seconds: float = 0.0  # What the slowest call that finished took.

    @property
    def is_over(self) -> bool:
        return self.failure is not None or self.is_full

    @property
    def may_be_overtaxed(self) -> bool:
        """Whether the last call may only have been asked for too much. A hang comes suddenly."""
        if self.failure is None or not is_exhaustion(self.failure):
            return False
        is_heavy = isinstance(self.failure, MemoryError) or self.seconds > _SLOW_SECONDS
        return is_heavy or any(step.is_costly for step in self.steps)

    @property
    def cause(self) -> tuple[Inputs, type]:
        return self.steps[-1].method, type(self.failure)


class Player:
    def __init__(self, kind: type, constructor: Inputs, catalogue: "ModuleCatalogue") -> None:
        self.kind, self.constructor, self.speller = kind, constructor, catalogue.speller
        self.random = Random(f"{catalogue.seed} {kind.__qualname__}")
        self.class_name = self.speller.of_class(kind) or kind.__name__
        name = snake_case(kind.__name__)
        self.variable = self.speller.names.fresh(name, f"the_{name}")
        self._hung = False

    def creation(self, row: Row) -> str:
        maker = self.constructor
        return self.speller.call(maker.routine, maker.parameters, row, self.class_name)

    def statements(self, history: History) -> list[str]:
        first = f"{self.variable} = {self.creation(history.start)}"
        lines = [first]
        for text, run in groupby(map(self._statement, history.steps)):
            count = len(list(run))
            loop = f"for _ in range({count}):\n{indent(text, '    ')}"
            lines += [loop] if count > 3 else [text] * count
        return lines

    def _begin(self, start: Row) -> History:
        history = History(start)
        try:
            with cpu_limit(1):
                history.subject = self.speller.evaluate(self.creation(start))
            history.room = 4 * bulk(history.subject) + _ROOM_TO_GROW
        except (Exception, OutOfTime, SystemExit) as raised:
            history.failure = raised
        return history

    def _perform(self, history: History, step: Step, may_rebind: bool = False) -> None:
        routine = step.method.routine
        can_rebind = routine.kind == "method" and not routine.declared
        text = self._statement(step._replace(rebinds=False))
        scope = {self.variable: history.subject}
        result, start = None, time.process_time()
        try:
            with cpu_limit(1):
                result = self.speller.run(text, scope)
            history.seconds = max(history.seconds, time.process_time() - start)
        except (Exception, OutOfTime, SystemExit) as raised:
            history.failure = raised
        is_new = can_rebind and type(result) is self.kind and result is not history.subject
        if is_new and (step.rebinds or (may_rebind and self.random.random() < 0.8)):
            history.subject = result
        history.steps.append(step._replace(rebinds=is_new and history.subject is result))
        history.is_full = bulk(history.subject) > history.room
        if isinstance(history.failure, OutOfTime) and not history.may_be_overtaxed:
            self._hung = True

    def _replay(self, history: History) -> History:
        """The same calls on a new object, without those that have become meaningless."""
        again = self._begin(history.start)
        for step in history.steps:
            if not again.is_over and step.method.accepts(step.row, again.subject):
                self._perform(again, step)
        return again

    def _shrunk(self, history: History) -> History:
        def failing(steps: list[Step]) -> list[Step] | None:
            nonlocal history
            if self._hung:  # Each replay would wait for the limit again.
                return None
            again = self._replay(History(history.start, steps))
            if not (again.failure and again.steps and again.cause == history.cause):
                return None
            history = again
            return again.steps

        minimise(history.steps, failing, _MOST_REPLAYED_CALLS)
        return history

    def _statement(self, step: Step) -> str:
        routine = step.method.routine
        row = tuple(self.variable if each == ITSELF else each for each in step.row)
        text = self.speller.call(routine, step.method.parameters, row, self.variable)
        return self.speller.allowing(routine, f"{self.variable} = " * step.rebinds + text)

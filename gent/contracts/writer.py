"""Inputs and histories, as tests."""

import ast
import inspect
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from gent.common.errors import counted
from gent.common.names import Names, snake_case
from gent.contracts.catalogue import ModuleCatalogue
from gent.contracts.histories import Driver
from gent.contracts.inputs import Inputs, Tally
from gent.contracts.playing import History
from gent.contracts.routines import Routine, invariants_of, private_methods_of, static_methods_of
from gent.contracts.sources import sole_expression
from gent.contracts.spelling import Row
from gent.emit.harness import harness
from gent.planners.model import Case, Test
from gent.runtime.contracts import OutOfTime

_LONGEST_ID = 40


class Count(NamedTuple):
    title: str
    tally: Tally  # The calls in the file, and the inputs that the precondition turned away.
    pools_alone: Tally


class TestWriter:
    __test__ = False

    def __init__(self, catalogue: ModuleCatalogue) -> None:
        self.catalogue, self.speller = catalogue, catalogue.speller
        self.tests: list[Test] = []
        self.counts: list[Count] = []
        self.gaps: list[str] = []
        self.notes: list[str] = []

    def add_function(self, routine: Routine) -> None:
        inputs = self.catalogue.inputs(routine)
        if inspect.isasyncgenfunction(routine.body):
            self.gaps.append(f"{routine.title}: it is an asynchronous generator")
        elif self._can_call(inputs):
            # pytest would collect a function that is imported under a name like a test's.
            module = self.catalogue.module.__name__
            if routine.owner:
                target = f"{self.speller.of_class(routine.owner)}.{routine.name}"
            elif routine.name.startswith("test"):
                target = f"{self.speller.name(module)}.{routine.name}"
            else:
                target = self.speller.name(module, routine.name)
            self._add_calls(inputs, target, inputs.rows())

    def add_class(self, kind: type) -> None:
        if self.speller.of_class(kind) is None:
            self.gaps.append(f"{kind.__name__}: it cannot be imported by its name")
            return
        if inspect.isabstract(kind):
            self.notes.append(f"{kind.__name__} is abstract, so only its subclasses are tested")
            return
        for routine in static_methods_of(kind):
            self.add_function(routine)
        self.notes += [
            f"{each.title} is private, so it is checked only where other methods call it"
            for each in private_methods_of(kind)
        ]
        driver = self.catalogue.driver(kind)
        if not self._can_call(driver.constructor):
            return
        rows = list(driver.constructions)
        routine, refused = driver.constructor.routine, len(rows) - len(driver.starts)
        if refused and routine.only_stores and (driver.starts or routine.parameters):
            # There is no code to blame, so the invariant is all the precondition that it has.
            driver.constructor.tally.meaningless += refused
            self.notes.append(
                f"{kind.__name__} only stores its arguments, so the {refused} inputs that it "
                "refuses count as meaningless"
            )
            rows = driver.starts
        if rows or not driver.starts:
            self._add_calls(driver.constructor, driver.class_name, rows)
        if not driver.starts:
            self.gaps.append(f"the methods of {kind.__name__}: no call of its constructor succeeds")
            return
        self.catalogue.objects(kind)
        histories = driver.walks()
        for method in filter(self._can_call, driver.all_methods):
            in_histories = sum(step.method is method for each in histories for step in each.steps)
            self._add_method(driver, method, in_histories)
        self.tests += [self._history_test(driver, each) for each in histories]

    def _can_call(self, inputs: Inputs) -> bool:
        if inputs.lacking:
            self.gaps.append(f"{inputs.routine.title}: {inputs.lacking}")
        return not inputs.lacking

    def _add_calls(self, inputs: Inputs, target: str, rows: Sequence[Row]) -> None:
        self._count(inputs, len(rows), inputs.pools_alone())
        if rows:
            self._add_test(inputs, target, [("", row) for row in rows])

    def _add_method(self, driver: Driver, method: Inputs, in_histories: int) -> None:
        calls, alone = driver.calls(method)
        self._count(method, len(calls) + in_histories, alone)
        if calls:
            self._add_test(method, driver.variable, calls)

    def _count(self, inputs: Inputs, written: int, alone: Tally) -> None:
        title = inputs.routine.title + " (setter)" * (inputs.routine.kind == "setter")
        self.counts.append(Count(title, Tally(written, inputs.tally.meaningless), alone))
        if not written:
            self.gaps.append(f"{title}: no meaningful input was found; give one with --value")
        if kept_small := inputs.kept_small:
            names = ", ".join(f"`{name}`" for name in kept_small)
            self.notes.append(
                f"{title} seems to count up to {names}, so large values are left out; "
                "add any with --value"
            )
        for kind, count in inputs.errors.items():
            self.notes.append(
                f"the precondition of {title} raised {kind} {counted(count, 'time')}; "
                "those inputs count as meaningless"
            )

    def _add_test(self, inputs: Inputs, target: str, calls: list[tuple[str, Row]]) -> None:
        """Each call is a row, after what builds its receiver if there is one."""
        routine = inputs.routine
        # A parameter must not hide what the body calls.
        called = {target.partition(".")[0], "asyncio", *harness().names}
        local = Names(called | {kind.__name__ for kind in routine.declared})
        parameters = [local.fresh(each.name) for each in inputs.parameters]
        # An object is built inside its test, so that a broken constructor fails only that test.
        is_lazy = [
            any(self.speller.builds_object(row[at]) for _, row in calls)
            for at in range(len(parameters))
        ]
        used = tuple(name + "()" * lazy for name, lazy in zip(parameters, is_lazy, strict=True))
        receiver = f"{target}()" if routine.has_receiver else target
        body = self.speller.call(routine, inputs.parameters, used, receiver)
        ids = _ids(calls)
        cases = [
            Case(id_, (*filter(None, [state]), *map(_deferred, row, is_lazy)))
            for id_, (state, row) in zip(ids, calls, strict=True)
        ]
        parameters = [target] * routine.has_receiver + parameters
        name = snake_case(routine.title.replace(".", "_")) + "_setter" * (routine.kind == "setter")
        self.tests.append(
            Test(
                self.speller.names.fresh(f"test_{name}"),
                _about(routine),
                (self.speller.allowing(routine, body),),
                tuple(parameters),
                tuple(cases if parameters else ()),
            )
        )

    def _history_test(self, driver: Driver, history: History) -> Test:
        name = f"test_{snake_case(driver.kind.__name__)}_through_{len(history.steps)}_calls"
        about = _stated("invariant", invariants_of(driver.kind)) or [
            "Each call keeps its contract."
        ]
        if history.failure is not None:
            last = history.steps[-1].method.routine
            happened = "did not finish" if isinstance(history.failure, OutOfTime) else "failed"
            self.notes.append(f"{last.title} {happened} in a history, which is now a test")
            name = f"test_{snake_case(driver.kind.__name__)}_history_to_{snake_case(last.name)}"
        return Test(
            self.speller.names.fresh(name), "\n".join(about), (*driver.statements(history),)
        )


def _deferred(text: str, is_lazy: bool) -> str:
    if not is_lazy:
        return text
    return text[:-2] if re.fullmatch(r"\w+\(\)", text) else f"lambda: {text}"


def _ids(calls: list[tuple[str, Row]]) -> list[str]:
    ids: dict[str, None] = {}
    for number, (state, row) in enumerate(calls, start=1):
        text = ",".join(filter(None, [state.removeprefix("lambda: "), *row])).replace(", ", ",")
        is_plain = len(text) <= _LONGEST_ID and text.isascii() and "\\" not in text
        ids[text if is_plain and text not in ids and "::" not in text else f"case {number}"] = None
    return list(ids)


def _about(routine: Routine) -> str:
    lines = []
    for at, group in enumerate(routine.preconditions):
        lines += _stated("or require" if at else "require", group)
    lines += _stated("ensure", routine.postconditions)
    if not lines and routine.owner:
        lines = _stated("invariant", invariants_of(routine.owner))
    return "\n".join(lines) or "It raises nothing that it does not declare."


def _stated(word: str, contracts: Iterable[Any]) -> list[str]:
    def text(condition: Any) -> str:
        expression = sole_expression(condition)
        return ast.unparse(expression) if expression else getattr(condition, "__name__", "...")

    return [f"{word} {text(each.condition)}" for each in contracts][::-1]  # As written.

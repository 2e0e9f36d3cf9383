"""Binder's alpha-omega cycle: one object, and each operation once, as straight-line Python."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from gent.analysis.model.evaluator import Missing, State, Value
from gent.common.names import snake_case
from gent.engine.printing import filled, python, quoted
from gent.engine.programs import Call, Gives
from gent.engine.rendering import Renderer
from gent.language.spec.model import Operation, Sort
from gent.suite.checkers import Checker
from gent.suite.entries import opaque_in, result_of, returned, sole_outcome
from gent.suite.model import Test
from gent.suite.states import States, rows
from gent.suite.steps import Ask, Through

_TRIES = 12


def life_cycle(states: States, sort: Sort) -> Checker | None:
    context, cycle = states.context, _Cycle(states, sort)
    bound = context.bindings.spellings
    own = [
        each
        for each in bound
        if [s for s in each.arguments if s in context.bindings.objects] == [sort]
        and (each.result == sort or each.result not in context.bindings.objects)
    ]
    creators = [each for each in bound if each.result == sort and not context.first(each).objects]
    if not any(cycle.attempt(each, skipped) for skipped in (3, 0) for each in creators):
        return None
    growers = [each for each in own if each.constructor]
    left = [each for each in own if not each.constructor]
    for operation in growers[:1] * 2:
        cycle.attempt(operation, len(cycle.calls))
    for operation in sorted(left, key=lambda each: each.result == sort) + growers[1:]:
        if not cycle.attempt(operation, 0) and growers and cycle.attempt(growers[0], 0):
            cycle.attempt(operation, 0)
    if len(cycle.calls) < 2:
        return None
    renderer = Renderer(context.system, context.names.taken)
    steps: Iterable[Any] = cycle.calls if context.is_inline else map(Through, cycle.calls)
    ending: Any = Ask("assert_state", [(context.sort(sort), 0)])
    body = python(*renderer.render([*steps, ending]))
    several = len(context.bindings.objects) > 1
    name = context.names.fresh(
        f"test_{snake_case(sort.name)}_life_cycle" if several else "test_life_cycle"
    )
    items = [quoted(name), '""', *rows(context, cycle.calls), '("look", 0)']
    test = Test(name, "One object, and each operation once.", body)
    return Checker(test, [filled("suite.case(", items, ")", 4)], set())


class _Cycle:
    def __init__(self, states: States, sort: Sort) -> None:
        self.context, self.evaluator, self.sort = states.context, states.context.evaluator, sort
        self.calls: list[Call] = []
        self.state: State | None = None
        self.is_certain = True  # Whether the class has had no choice so far.

    def attempt(self, operation: Operation, skipped: int) -> bool:
        """Add a call whose outcome the spec determines. The least `skipped` arguments come last."""
        method = self.context.first(operation)
        others = [each for each in operation.arguments if each != self.sort]
        options = list(islice(self.context.analysis.samples.tuples(others), _TRIES))
        for option in options[skipped:] + options[:skipped]:
            rest = iter(option)
            values = [self.state if s == self.sort else next(rest) for s in operation.arguments]
            value = self.evaluator.apply(operation, *values)
            if isinstance(value, Missing) or not self._can_make(operation, values):
                continue
            if operation in self.context.spec.entries:
                self.is_certain &= sole_outcome(self.context, operation, values) is not None
            args = tuple(0 if at in method.objects else each for at, each in enumerate(values))
            if not method.gives_object:
                check = (
                    Gives(self.context.sort(operation.result), value) if self.is_certain else None
                )
                self.calls.append(Call(method, args, None, check))
                return True
            if self.evaluator.model.is_closed(value):
                self.calls.append(Call(method, args, 0, self._returned(operation, values)))
                self.state = value
                return True
        return False

    def _can_make(self, operation: Operation, values: list[Value]) -> bool:
        context, entry = self.context, self.context.spec.entries.get(operation)
        for sort, given, value in zip(
            operation.arguments, context.first(operation).sorts, values, strict=True
        ):
            if not given.allows(value) or not opaque_in(context, sort, value) <= returned(
                context, self.state
            ):
                return False
        outcomes: Any = entry and self.evaluator.outcomes(entry, *values)
        return not any(each.raises or each.blocks for each in outcomes or ())

    def _returned(self, operation: Operation, values: list[Value]) -> Gives | None:
        spelling = self.context.bindings.spellings[operation][0]
        if operation in self.context.spec.entries and not spelling.returns:
            return result_of(self.context, operation, values) if self.is_certain else None
        if len(spelling.returns) != 1:
            return None
        scope = dict(zip(spelling.parameters, values, strict=True))
        value = self.evaluator.value(spelling.returns[0], scope)
        sort = self.context.sort(spelling.returns[0].sort)
        return None if isinstance(value, Missing) else Gives(sort, value)

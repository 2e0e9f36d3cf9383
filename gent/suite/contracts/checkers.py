"""The tests: for each routine a checker at z3's points, and for each function or class a search."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from gent.binding.contracts.module import Binding, BoundUnit
from gent.binding.contracts.naming import Naming
from gent.binding.contracts.routines import Routine, invariants_of
from gent.binding.contracts.sources import as_written, sole_expression
from gent.common.errors import error
from gent.common.names import snake_case
from gent.engine.contracts.cases import case_id, is_built_late, least_rows, spelled
from gent.engine.contracts.routines import Unit
from gent.engine.printing import python, quoted
from gent.suite.model import Case, Test
from gent.suite.overlap import Callers

_MOST_CASES = 24
_LONGEST_CASE = 70  # The search starts from the other points too.


class ContractTests:
    def __init__(self, naming: Naming, seed: int) -> None:
        self.naming, self.seed = naming, seed
        self.tests: list[Test] = []

    def add(self, bound: BoundUnit) -> None:
        first = bound.bindings[0].source
        for binding in bound.bindings:
            self._add_checker(binding, bound.unit)
        name, about = "on_drawn_inputs", _about(first)
        if first.owner and bound.unit.kind:
            name = "in_histories"
            about = [f"Each call of {first.title} keeps its contracts, in any state."]
            about += _stated("invariant", invariants_of(first.owner))
        call = f"suite.search_calls({quoted(first.title)}, seed={self.seed})"
        self.tests.append(Test(self._name(f"{first.title} {name}"), _paragraph(about), call))

    def add_overlap(self, units: Iterable[Unit], callers: Callers, module: str) -> None:
        titles = [each.routines[0].title for each in units if _can_be_shared(each, callers)]
        if not titles:
            raise error(f"`{module}` has no class whose methods {callers.option} could overlap")
        for title in titles:
            arguments = f"{quoted(title)}, callers={callers.number}, seed={self.seed}"
            name = self._name(f"{title} overlapping_calls")
            self.tests.append(callers.test(name, f"suite.overlap_methods({arguments})"))

    def _add_checker(self, binding: Binding, unit: Unit) -> None:
        routine, cases = binding.routine, dict(_cases(binding, unit))
        if not cases:
            return
        routine.checker = self._name(routine.title)
        names = routine.argument_names(["request", "asyncio"])
        body = routine.call.format(*names)
        if body.startswith("await "):
            body = f"{self.naming.name('asyncio')}.run({body.removeprefix('await ')})"
        elif _is_bare_value(body):
            body = f"_ = {body}"
        about, statement = _paragraph(_about(binding.source)), python(ast.parse(body).body[0])
        listed = tuple(Case(*each) for each in cases.items())
        self.tests.append(Test(routine.checker, about, statement, tuple(names), listed))

    def _name(self, words: str) -> str:
        return self.naming.names.fresh(f"test_{snake_case(words)}")


def _can_be_shared(unit: Unit, callers: Callers) -> bool:
    """Whether it is a class with methods that such callers can call on one object."""
    methods = unit.routines[1:] if unit.kind else ()
    if any(each.awaits for each in methods) != (callers.option == "tasks"):
        return False
    return any(each.effect != "makes" for each in methods)


def _cases(binding: Binding, unit: Unit) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Only where z3 saw the whole precondition, since no case may be meaningless."""
    routine, source = binding.routine, binding.source
    has_arguments = len(routine.parameters) > (1 if source.has_receiver else 0)
    if not binding.is_whole or routine.call.startswith("async "):
        return
    if not has_arguments and not (source.has_receiver and source.contracts):
        return
    late = list(map(is_built_late, routine.sorts))
    for row in least_rows(routine)[:_MOST_CASES]:
        texts = spelled(routine, row)
        is_affordable = unit.can_afford(routine.parameters, zip(routine.sorts, row, strict=True))
        if is_affordable and sum(map(len, texts)) <= _LONGEST_CASE:
            values = (
                f"lambda: {e}" if is_late else e for e, is_late in zip(texts, late, strict=True)
            )
            yield case_id(routine, row), tuple(values)


def _is_bare_value(statement: str) -> bool:
    node = ast.parse(statement).body[0]
    return isinstance(node, ast.Expr) and not isinstance(node.value, ast.Call)


def _paragraph(lines: list[str]) -> str:
    return lines[0] if len(lines) == 1 else "\n    ".join([*lines, ""])


def _about(routine: Routine) -> list[str]:
    lines = []
    for at, group in enumerate(routine.preconditions):
        lines += _stated("or require" if at else "require", group)
    lines += _stated("ensure", routine.postconditions)
    if not lines and routine.owner:
        lines = _stated("invariant", invariants_of(routine.owner))
    return lines or ["It raises nothing that it does not declare."]


def _stated(word: str, contracts: Iterable[Any]) -> list[str]:
    def text(condition: Any) -> str:
        if expression := sole_expression(condition):
            return as_written(expression, condition)
        return str(getattr(condition, "__name__", "..."))

    return [f"{word} {text(each.condition)}" for each in contracts][::-1]  # As written.

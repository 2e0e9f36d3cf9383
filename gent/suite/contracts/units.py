"""The model file: Python that builds each function's or class's sorts and routines again."""

from collections.abc import Iterator

from gent.binding.contracts.module import Binding, BoundUnit
from gent.common.names import Names
from gent.engine.printing import filled
from gent.suite.annotated import SortWriter

_FLAGS = ("gives_value", "only_stores", "only_raises", "bounds", "effect", "checker")


class UnitWriter(SortWriter):
    def __init__(self, bound: BoundUnit, names: Names) -> None:
        super().__init__(names)
        self.bound = bound

    def statements(self) -> list[str]:
        unit = self.bound.unit
        self.define(unit.sorts)
        self.lines += ["suite.unit(", f"    {unit.routines[0].title!a},"]
        for binding in self.bound.bindings:
            self.lines += ["    suite.routine(", *_indented(self._routine(binding)), "    ),"]
        for name in ("counts", "largest"):
            if value := getattr(unit, name):
                self.lines.append(f"    {name}={value!a},")
        return [*self.lines, ")"]

    def _routine(self, binding: Binding) -> Iterator[str]:
        routine = binding.routine
        yield f"{routine.title!a}, {routine.call!a}, {binding.function},"
        yield f"{self.table(routine.parameters, routine.sorts)},"
        if binding.raises:
            yield f"raises=({', '.join(binding.raises)},),"
        for name in _FLAGS:
            if value := getattr(routine, name):
                yield f"{name}={value!a},"
        if routine.points:
            yield from filled("points=[", map(ascii, routine.points), "],", 12).splitlines()


def _indented(lines: Iterator[str]) -> list[str]:
    return [f"        {each}" for each in lines]

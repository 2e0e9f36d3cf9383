"""Python that builds the sorts of annotations again, for suites from contracts or a reference."""

from collections.abc import Sequence
from typing import Any

from gent.common.names import Names, snake_case
from gent.engine.printing import filled
from gent.engine.sorts import Sort, annotated

_SHARED = {annotated.NONE: "NONE", annotated.BOOL: "BOOL", annotated.ABSENT: "ABSENT"}


class SortWriter:
    """Statements that define sorts. `namespace` is Python for the names that values use."""

    def __init__(self, names: Names, namespace: str = "globals()") -> None:
        self.names, self.namespace = names.inner(), namespace
        self.lines: list[str] = []
        self.named: dict[Sort, str] = {sort: f"sorts.{name}" for sort, name in _SHARED.items()}
        self._by_source: dict[str, str] = {}

    def define(self, sorts: Sequence[Sort]) -> None:
        """Each must come after its parts."""
        for sort in sorts:
            if sort not in self.named:
                self._define(sort)

    def _define(self, sort: Sort) -> None:
        kind, arguments = type(sort).__name__, self._arguments(sort)
        source = f"{kind}({arguments})"
        if source not in self._by_source:
            wish = sort.name if isinstance(sort, annotated.Invocations | annotated.Used) else kind
            if isinstance(sort, annotated.Collections):
                wish = f"{sort.display.__name__}s"
            name = self._by_source[source] = self.names.fresh(snake_case(wish))
            self.lines.append(filled(f"{name} = sorts.{kind}(", arguments, ")", 4))
        self.named[sort] = self._by_source[source]

    def _arguments(self, sort: Sort) -> list[str]:
        constants = list(map(ascii, sort.constants))
        match sort:
            case annotated.Samples():
                return [*map(ascii, sort.expressions), f"namespace={self.namespace}"]
            case annotated.Decimals() | annotated.Moments():
                return [sort.name, ascii(sort.name), *constants]
            case annotated.Texts():
                patterns = [f"patterns={list(sort.patterns)!a}"] if sort.patterns else []
                return [sort.name, *constants, *patterns]
            case annotated.Collections():
                wrapper = [f"({sort.wrapper[1]}, {sort.wrapper[1]!a})"] if sort.wrapper else []
                return [sort.display.__name__, self.named[sort.item], *wrapper]
            case annotated.Constructed():
                return [sort.name, ascii(sort.name), self.table(sort.parameters, sort.fields)]
            case annotated.Invocations():
                return [ascii(sort.name), self.table(sort.parameters, sort.fields)]
            case annotated.TypedDicts():
                return [self.table(sort.keys, sort.fields)]
            case annotated.Records():
                return [self.named[each] for each in sort.fields]
            case annotated.Unions():
                return [self.named[each] for each in sort.options]
        return constants

    def table(self, keys: Any, sorts: Sequence[Sort]) -> str:
        pairs = zip(keys, sorts, strict=True)
        return "{" + ", ".join(f"{key!a}: {self.named[sort]}" for key, sort in pairs) + "}"

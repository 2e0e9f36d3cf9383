"""The operations of a parameter, such as an order, on the program's own values."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gent.binding.convention import by_convention, protocols_for
from gent.binding.fragments import read_fragment
from gent.language.spec.model import Operation
from gent.language.syntax import tree

# Python sorts with `<` alone, so many values have nothing else.
_FROM_LESS = {
    "__ge__": lambda a, b: not a < b,
    "__le__": lambda a, b: not b < a,
    "__gt__": lambda a, b: b < a,
}


class Parameters:
    def __init__(
        self, lines: Mapping[Operation, Sequence[tree.Spelling]], namespace: dict[str, Any]
    ) -> None:
        self._lines, self._namespace = lines, namespace
        self._functions: dict[tuple[Operation, type], Callable[..., Any]] = {}

    def apply(self, operation: Operation, values: Sequence[Any]) -> Any:
        key = operation, type(values[0])
        if key not in self._functions:
            self._functions[key] = self._function(*key)
        return self._functions[key](*values)

    def _function(self, operation: Operation, kind: type) -> Callable[..., Any]:
        for line in self._lines.get(operation, ()):
            names = [each.text for each in line.parameters]
            return self._compiled(names, read_fragment(line.code).text, kind)
        for spelling in by_convention(operation, kind, kind):
            return self._compiled(
                [each.name for each in spelling.parameters], spelling.code.text, kind
            )
        return next(_FROM_LESS[special] for special, _ in protocols_for(operation))

    def _compiled(self, names: list[str], code: str, kind: type) -> Callable[..., Any]:
        source = f"lambda {', '.join(names)}: {code}"
        function: Callable[..., Any] = eval(source, self._namespace | {"Impl": kind})
        return function

"""What the sorts of annotations have in common, and the one whose values are simply listed."""

import ast
from collections.abc import Iterable, Sequence
from typing import Any

from ..base import Draws, Sort


class AnnotatedSort(Sort):
    """A value with parts is a tuple that starts with them, so that any one can be replaced."""

    def borderline(self, value: Any) -> Sequence[Any]:
        """Values that often go wrong, to put in this one's place."""
        return self.small(40)


class Samples(AnnotatedSort):
    """Values given as Python: an enumeration's members, a literal's, or the user's own.

    A value is the number of its expression, which is evaluated anew for each call.
    """

    def __init__(self, *expressions: str, namespace: dict[str, Any] | None = None) -> None:
        super().__init__(" | ".join(expressions[:3]))
        self.expressions, self.namespace, self.count = expressions, namespace, len(expressions)
        self._codes = [compile(each, "<value>", "eval") for each in expressions]

    def small(self, count: int) -> Sequence[Any]:
        return range(min(len(self.expressions), count + 2))

    def borderline(self, value: Any) -> Sequence[Any]:
        return range(len(self.expressions))

    def draw(self, draws: Draws) -> Any:
        return draws.below(len(self.expressions))

    def shrink(self, value: Any) -> Iterable[Any]:
        return range(min(value, 8))

    def measure(self, value: Any) -> int:
        return int(value)

    def to_python(self, value: Any) -> Any:
        return eval(self._codes[value], self.namespace or {})

    def to_ast(self, value: Any) -> ast.expr:
        text: str = self.expressions[value]
        return ast.parse(text, mode="eval").body


class Given(Samples):
    """The user's own values."""


NONE = Samples("None")
BOOL = Samples("False", "True")
ABSENT = Samples("...")  # In a TypedDict, the value of a key that is left out.

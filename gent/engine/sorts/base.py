"""What every sort can do, and the seeded source that values are drawn from.

A value has two forms. The model's form is immutable and hashable, and is what programs hold.
The Python form is what the class is given, and is made afresh for each call.
"""

import ast
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")


class NotOfSort(Exception):
    """A Python value stands for no value of the sort."""


class Sort:
    is_object = False
    is_plain = False  # Whether the two forms of a value are the same.
    has_text = False  # Whether gent invents text for it, which a class may take for a path.
    is_restricted = False  # Whether some of its values may not be given to the class.
    has_other_forms = False  # Whether results may have forms that `comparison` does not allow.
    symmetric = False  # Whether values differ only in being unequal, so that renaming is free.
    count: int | None = None  # How many values there are, if that is a small number.

    def __init__(self, name: str, listed: Iterable[Any] = (), constants: Iterable[Any] = ()):
        self.name = name
        self.listed = list(listed)  # The user's values. Each must reach every operation.
        self.constants = list(constants)  # Those that the spec or the code mentions.

    def __repr__(self) -> str:
        return self.name

    def small(self, count: int) -> Sequence[Any]:
        """About so many of the least values, the least first."""
        raise NotImplementedError

    def draw(self, draws: "Draws") -> Any:
        raise NotImplementedError

    def near(self, value: Any, draws: "Draws") -> Any:
        """A value that is related to this one: the same, or a close neighbour."""
        return value

    def shrink(self, value: Any) -> Iterable[Any]:
        """Values that measure less than this one, the boldest step first."""
        return ()

    def measure(self, value: Any) -> int:
        """How far the value is from the simplest one."""
        return 0

    def parts(self, value: Any) -> Iterable[tuple["Sort", Any]]:
        """The values inside this one, with their sorts."""
        return ()

    def allows(self, value: Any) -> bool:
        """Whether a test may give this value to the class."""
        return not self.is_restricted or all(sort.allows(each) for sort, each in self.parts(value))

    def to_python(self, value: Any) -> Any:
        return value

    def from_python(self, real: Any) -> Any:
        """The model's form of a result. Raises NotOfSort."""
        raise NotImplementedError

    def matches(self, real: Any, value: Any) -> bool:
        """Whether a result is the value that was expected."""
        try:
            return bool(self.from_python(real) == value)
        except NotOfSort:
            return False

    def to_ast(self, value: Any) -> ast.expr:
        """Python that gives the value's Python form."""
        return ast.Constant(self.to_python(value))

    def comparison(self, result: ast.expr, expected: ast.expr) -> ast.expr:
        """Python that is true where `matches` is."""
        return ast.Compare(result, [ast.Eq()], [expected])


class Objects(Sort):
    """Objects under test. In a program, a value is the number of an object that it has made."""

    is_object = True

    def __init__(self, name: str, comparable: bool = False) -> None:
        super().__init__(name)
        self.comparable = comparable  # Whether the class's `==` is used.


class Draws:
    """Seeded choices. `spread` says about how many different values of a sort are in play."""

    def __init__(self, seed: str, spread: int = 4) -> None:
        # Of a generator's methods, only random() gives the same numbers on every Python.
        self.random = Random(seed).random
        self.spread = spread
        self.offset = 0  # Moves the elements in play to another part of their sort.
        self.letters: Sequence[str] = ()  # If any, texts are short and have only these.
        self.size = 3  # About how many items a container has, or how far an index reaches.
        self.related: Mapping[Sort, Sequence[Any]] = {}  # Values that matter at this point.
        self.affinity = 0.5  # How often a value comes from `related`.

    def below(self, bound: int) -> int:
        return int(self.random() * bound)

    def chance(self, share: float) -> bool:
        return self.random() < share

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self.random())

    def value(self, sort: Sort) -> Any:
        share = self.random()
        if share < self.affinity and (related := self.related.get(sort)):
            return sort.near(self.pick(related), self)
        if share > 0.93 and sort.listed:
            return self.pick(sort.listed)
        if share > 0.85 and sort.constants:
            return sort.near(self.pick(sort.constants), self)
        return sort.draw(self)


def call_of(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.parse(function, mode="eval").body, list(arguments), [])

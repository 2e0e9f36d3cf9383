"""The functions and classes under test, as the bindings of a contracts suite describe them."""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..preconditions import Precondition, checker_of, constructor_preconditions, layers
from ..sorts import Sort
from ..sorts.annotated import Constructed, Ints, Invocations, inner_sorts
from ..sorts.annotated.points import Point

LARGEST_COUNT = 1100  # Of the code's constants, the largest that a history goes past.


@dataclass(eq=False)
class Routine:
    """A function, a constructor or a method, whose first parameter is then the object."""

    title: str
    call: str  # Python, with `{0}`, `{1}` and so on for the arguments.
    function: Any  # With its decorators. For a constructor, the class.
    parameters: Mapping[str, Sort]
    raises: tuple[type[Exception], ...] = ()  # What it declares.
    gives_value: bool = False  # Whether it is annotated to return something other than None.
    only_stores: bool = False  # A constructor that has no code to blame for a broken invariant.
    only_raises: bool = False  # It is written never to return.
    bounds: Sequence[str] = ()  # What its precondition compares arguments with, in terms of `self`.
    effect: str = ""  # A method `changes` its object or `makes` a new one, or seems only to read.
    checker: str = ""  # The test that calls it at the points.
    points: Sequence[Point] = ()

    @cached_property
    def sorts(self) -> list[Sort]:
        return list(self.parameters.values())

    @cached_property
    def has_precondition(self) -> bool:
        return bool(self._preconditions)

    @property
    def has_contracts(self) -> bool:
        return self.has_precondition or checker_of(self.function) is not None

    def argument_names(self, taken: Collection[str]) -> list[str]:
        """The parameters' names, changed where they would hide something that the call needs."""
        used = {*re.findall(r"(?<![.\w])\w+(?=[(.])", self.call), *taken}
        names = [each.strip("*=") for each in self.parameters]
        for at, name in enumerate(names):
            while names[at] in used or (names[at] != name and names.count(names[at]) > 1):
                names[at] += "_"
        return names

    @property
    def awaits(self) -> bool:
        return self.call.startswith(("await ", "async "))

    @property
    def is_constructor(self) -> bool:
        return isinstance(self.function, type)

    @cached_property
    def _preconditions(self) -> list[Precondition]:
        if self.is_constructor:
            found = constructor_preconditions(self.function)
        else:
            found = [Precondition(self.function)]
        return [each for each in found if each.groups]

    @cached_property
    def _bounds(self) -> list[Callable[[Any], Any]]:
        names = layers(self.function)[-1].__globals__
        return [eval(f"lambda self: ({each})", names) for each in self.bounds]

    def bounds_of(self, real: Any) -> Iterator[Any]:
        """What the precondition compares the arguments with, in this object's state."""
        for bound in self._bounds:
            with suppress(Exception):
                yield bound(real)

    def accepts(self, arguments: Sequence[Any]) -> bool:
        return all(each.holds(self.parameters, arguments) for each in self._preconditions)


@dataclass(eq=False)
class Unit:
    """What one search tests: a function, or a class with its constructor first."""

    routines: Sequence[Routine]
    counts: Sequence[int] = ()  # The code's constants that a length might be compared with.
    largest: Mapping[str, int] = field(default_factory=dict)  # For what the code counts up to.

    @property
    def kind(self) -> type | None:
        first = self.routines[0]
        return first.function if first.is_constructor else None

    @cached_property
    def sorts(self) -> list[Sort]:
        return inner_sorts(*(sort for each in self.routines for sort in each.sorts))

    @property
    def hidden_folders(self) -> tuple[str, ...]:
        """Their frames say nothing about a failure."""
        return tuple(f"{each}{os.sep}" for each in sys.modules["icontract"].__path__)

    def reset(self) -> None:
        for sort in self.sorts:
            if isinstance(sort, Constructed):
                sort.forget()

    def can_afford(self, parameters: Iterable[str], parts: Iterable[tuple[Sort, Any]]) -> bool:
        """Whether the numbers that the code counts up to, or allocates, are small."""
        if not self.largest:
            return True
        return all(
            self._is_small(sort, value, self.largest.get(name.strip("*=")))
            for name, (sort, value) in zip(parameters, parts, strict=True)
        )

    def _is_small(self, sort: Sort, value: Any, largest: int | None) -> bool:
        if type(sort) is Ints:
            return largest is None or abs(value) <= largest
        if isinstance(sort, Invocations) and not self.can_afford(
            sort.parameters, sort.parts(value)
        ):
            return False
        return all(self._is_small(*each, largest) for each in sort.parts(value))

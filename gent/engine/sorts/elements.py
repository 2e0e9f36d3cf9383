"""The values of a spec's parameters, which are known by number, and of its enumerations."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from .base import Draws, NotOfSort, Sort
from .listed import spelled
from .opaque import Seen

_LITERALS = (str, bytes, int, bool, type(None))
FIRST_EXTRA = 2  # Values that the user adds beside the mocks are numbered from here.


class Mock:
    """An element that is sometimes falsy, and whose hash sometimes collides."""

    label = "E"

    def __init__(self, rank: int) -> None:
        self.rank = rank

    def __eq__(self, other: Any) -> Any:
        return self.rank == other.rank if other.__class__ is self.__class__ else NotImplemented

    def __hash__(self) -> int:
        rank = self.rank
        if rank % (4 if rank < 32 else 16) < 2:  # In pairs, and all in the last slot of a table.
            return rank // 4 * 64 + 63
        return rank // 2 if rank % 2 == 0 else (rank * 2654435761 >> 7) % 2**32 - 2**31

    def __bool__(self) -> bool:
        return self.rank % 3 != 1

    def __repr__(self) -> str:
        return f"{self.label}[{self.rank}]"


class Ordered(Mock):
    """The other comparisons, from a subclass's `>=`."""

    def __ge__(self, other: Any) -> Any:
        raise NotImplementedError

    def __le__(self, other: Any) -> Any:
        return other >= self if type(other) is type(self) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self >= other and not other >= self if type(other) is type(self) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return other > self if type(other) is type(self) else NotImplemented


class Elements(Sort):
    """`E[3]` is element number 3. A mock is new each time: equal, but not identical."""

    def __init__(
        self, label: str, mock: Any = None, given: Iterable[Any] = (), count: int | None = None
    ) -> None:
        self.label, self.mock, self.noun = label, mock, label  # A suite knows the sort's full name.
        first, seen = FIRST_EXTRA if mock else 0, Seen()
        self.twins: list[Any] = []  # Values that equal an earlier one, as 1.0 does 1.
        listed = []
        for each in given:
            number = seen.number(each)
            if seen.values[number] is each:
                listed.append(first + number)
            else:
                listed.append(spelled(first + number, each, len(self.twins)))
                self.twins.append(each)
        self.given = dict(enumerate(seen.values, start=first))
        super().__init__(label, listed)
        self.count = count if mock else len(self.given)
        # A mock with methods of its own is more than an identity.
        self.symmetric = mock is not None and not any(map(callable, vars(mock).values()))

    def __getitem__(self, rank: int) -> Any:
        if self.twins and hasattr(rank, "python"):
            return rank.python
        return self.given[rank] if rank in self.given else self.mock(rank)

    to_python = __getitem__  # type: ignore[assignment]

    def small(self, count: int) -> Sequence[Any]:
        return range(min(count, self.count or count))

    def draw(self, draws: Draws) -> Any:
        if self.twins and draws.chance(0.3):
            return draws.pick(self.listed)
        rank = draws.offset + draws.below(draws.spread)
        return rank % self.count if self.count else rank

    def shrink(self, value: Any) -> Iterator[Any]:
        for option in dict.fromkeys((0, 1, 2, 3, value // 2, value - 1)):
            if 0 <= option < value:
                yield option

    def measure(self, value: Any) -> int:
        return int(value)

    def from_python(self, real: Any) -> Any:
        if type(real) is self.mock:
            return real.rank
        for rank, each in self.given.items():
            if each is real or each == real:
                return rank
        raise NotOfSort

    def matches(self, real: Any, value: Any) -> bool:
        if type(real) is self.mock:
            return bool(real.rank == value)
        expected = self[value]
        return real is expected or bool(real == expected)

    def to_ast(self, value: Any) -> ast.expr:
        if value in self.given and type(self[value]) in _LITERALS:
            return ast.parse(repr(self[value]), mode="eval").body
        if hasattr(value, "place"):
            return ast.parse(f"{self.label}.twins[{value.place}]", mode="eval").body
        return ast.Subscript(ast.Name(self.label), ast.Constant(value))


class Members(Sort):
    """An enumeration. For each of the model's values: its Python form, and Python that gives it."""

    def __init__(self, name: str, members: Mapping[Any, tuple[Any, str]]) -> None:
        super().__init__(name)
        self.members, self.values, self.count = members, list(members), len(members)

    def small(self, count: int) -> Sequence[Any]:
        return self.values

    def draw(self, draws: Draws) -> Any:
        return draws.pick(self.values)

    def shrink(self, value: Any) -> Iterable[Any]:
        return self.values[: self.measure(value)]

    def measure(self, value: Any) -> int:
        return self.values.index(value)

    def to_python(self, value: Any) -> Any:
        return self.members[value][0]

    def from_python(self, real: Any) -> Any:
        for value, (each, _) in self.members.items():
            if each == real:
                return value
        raise NotOfSort

    def matches(self, real: Any, value: Any) -> bool:
        return bool(real == self.members[value][0])

    def to_ast(self, value: Any) -> ast.expr:
        return ast.parse(self.members[value][1], mode="eval").body

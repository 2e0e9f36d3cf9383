from collections.abc import Iterable
from typing import Any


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


class Elements:
    """The values of one sort, by number. A mock is new each time: equal, but not identical."""

    def __init__(self, label: str, mock: Any = None, given: Iterable[Any] = ()) -> None:
        self.label, self.mock = label, mock
        self.given = dict(enumerate(given, start=2 if mock else 0))

    def __getitem__(self, rank: int) -> Any:
        return self.given[rank] if rank in self.given else self.mock(rank)

    def rank(self, value: Any) -> int | None:
        if type(value) is self.mock:
            return int(value.rank)
        return next((rank for rank, each in self.given.items() if each == value), None)

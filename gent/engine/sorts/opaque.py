"""Values that only the class can make, such as tickets, handles and encodings."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .base import Draws, Sort

_MOST_FIELDS = 20


class Seen:
    """The different values that one run has been given, numbered in order."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._numbers: dict[Any, int] = {}

    def number(self, real: Any) -> int:
        try:
            number = self._numbers.setdefault(real, len(self.values))
        except TypeError:
            equal = (at for at, each in enumerate(self.values) if each is real or each == real)
            number = next(equal, len(self.values))
        if number == len(self.values):
            self.values.append(real)
        return number


class Opaque(Sort):
    """`T[0]` is the first value that the class has returned in the run in progress."""

    def __init__(self, label: str) -> None:
        super().__init__(label)
        self.label, self.noun, self.seen = label, label, Seen()

    def __getitem__(self, number: int) -> Any:
        return (
            self.seen.values[number] if number < len(self.seen.values) else _New(self.noun, number)
        )

    to_python = __getitem__  # type: ignore[assignment]

    def small(self, count: int) -> Sequence[Any]:
        return range(count)

    def draw(self, draws: Draws) -> Any:
        return draws.below(len(self.seen.values))

    def shrink(self, value: Any) -> Iterable[Any]:
        return [each for each in dict.fromkeys((0, 1, value - 1)) if 0 <= each < value]

    def measure(self, value: Any) -> int:
        return int(value)

    def from_python(self, real: Any) -> Any:
        return real.number if type(real) is _New else self.seen.number(real)

    def to_ast(self, value: Any) -> ast.expr:
        return ast.Subscript(ast.Name(self.label), ast.Constant(value))


class _New(NamedTuple):
    """Stands for a value that the class has not returned yet. No call is made with one."""

    noun: str
    number: int

    def __repr__(self) -> str:
        return f"a new {self.noun}"


def is_known(sort: Sort, value: Any) -> bool:
    """Whether the class has returned every opaque value in this one."""
    if isinstance(sort, Opaque):
        return bool(value < len(sort.seen.values))
    return all(is_known(*part) for part in sort.parts(value))


def paths_to(wanted: Any, whole: Any, path: str = "{}", depth: int = 4) -> Iterator[str]:
    """Python that picks a part out of a result, with `{}` for the result."""
    if whole is wanted or (type(whole) is type(wanted) and whole == wanted):
        yield path
    elif depth and isinstance(whole, Mapping):
        yield from paths_to(wanted, list(whole), f"list({path})", depth)
        yield from paths_to(wanted, list(whole.values()), f"list({path}.values())", depth)
    elif depth and isinstance(whole, Iterable) and not isinstance(whole, str | bytes):
        indexed = path if isinstance(whole, list | tuple) else f"list({path})"
        for at, part in enumerate(whole):
            yield from paths_to(wanted, part, f"{indexed}[{at}]", depth - 1)
    elif depth:
        for step, part in fields_of(whole):
            yield from paths_to(wanted, part, step.format(path), depth - 1)


def fields_of(result: Any) -> list[tuple[str, Any]]:
    """The path to each item of a short tuple or dict, or each public attribute, with its value."""
    if isinstance(result, dict):
        keys = (each for each in result if type(each) is str and each.isidentifier())
        return [(f"{{}}[{key!r}]", result[key]) for key in keys][:_MOST_FIELDS]
    if isinstance(result, tuple):
        return [(f"{{}}[{at}]", each) for at, each in enumerate(result[:_MOST_FIELDS])]
    names = [*getattr(result, "__dict__", ()), *getattr(result, "__dataclass_fields__", ())]
    public = (each for each in dict.fromkeys(names) if not each.startswith("_"))
    return [(f"{{}}.{name}", getattr(result, name, None)) for name in public][:_MOST_FIELDS]


def picked(result: Any, path: str) -> Any:
    """None if the result has nothing there."""
    return result if path == "{}" else dict(fields_of(result)).get(path)

"""Annotations that are made of others: collections, tuples, unions and callables."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, groupby, zip_longest
from typing import Any

from ..base import Draws, NotOfSort, Sort, call_of
from ..containers import ListOf, TupleOf
from .samples import AnnotatedSort

LONGEST_DISPLAY = 20  # Past this, a value that repeats itself is written as a product.

_PLACES = [(), (0,), (1,), (1, 1), (1, 2), (2, 1), (0, 1, 3), (4, 3, 1), (3, 1, 2, 1), range(9)]


def length(draws: Draws) -> int:
    """`draws.size` is often beside a constant of the code, so it is often taken as it is."""
    most = min(draws.size, 300)
    return most if draws.chance(0.4) else draws.below(min(most, 12) + 2)


class Collections(AnnotatedSort, ListOf):
    """`display` is list, tuple, set or dict. A dict's items are pairs, and keep their order.

    `wrapper` is called on the display, as `deque` is, and comes with Python for its name.
    """

    def __init__(
        self, display: type, item: Sort, wrapper: tuple[Callable[..., Any], str] | None = None
    ) -> None:
        super().__init__(item, f"{display.__name__}[{item.name}]")
        self.display, self.wrapper = display, wrapper
        self.is_sequence = display in (list, tuple)

    def of(self, items: Iterable[Any]) -> Any:
        if self.display is dict:
            return tuple(dict(items).items())
        return tuple(dict.fromkeys(items) if self.display is set else items)

    def small(self, count: int) -> Sequence[Any]:
        pool = self.item.small(9)
        lists = ([pool[at % len(pool)] for at in places] for places in _PLACES[: count + 1])
        return list(dict.fromkeys(map(self.of, lists)))

    def draw(self, draws: Draws) -> Any:
        count, size, spread = length(draws), draws.size, draws.spread
        draws.size = 3 if size > 3 else size // 2  # So that nested collections stay small.
        if not self.is_sequence or draws.chance(0.3):
            draws.spread = max(spread, 2 * count)
        items = [draws.value(self.item) for _ in range(count)]
        draws.size, draws.spread = size, spread
        if draws.chance(0.3):
            items = list(dict.fromkeys(items))
        return self.of(self._sorted(items, draws) if draws.chance(0.4) else items)

    def _sorted(self, items: list[Any], draws: Draws) -> list[Any]:
        key = self.item.to_python if self.item.name == "float" else None
        try:
            return sorted(items, key=key, reverse=draws.chance(0.15))
        except TypeError:  # The options of a union may not compare.
            return items

    def near(self, value: Any, draws: Draws) -> Any:
        if not value or draws.chance(0.5):
            return super().near(value, draws)
        if draws.chance(0.3):  # As long as it was, since a precondition may fix the length.
            items = [draws.value(self.item) for _ in value]
            return self.of(self._sorted(items, draws) if draws.chance(0.5) else items)
        return self.of(_changed(self, value, draws.below(len(value)), draws))

    def to_python(self, value: Any) -> Any:
        items = [self.item.to_python(each) for each in value]
        try:
            made = self.display(items)
        except TypeError:  # An item cannot be hashed.
            raise NotOfSort from None
        return self.wrapper[0](made) if self.wrapper else made

    def to_ast(self, value: Any) -> ast.expr:
        display = self._display(value)
        return call_of(self.wrapper[1], display) if self.wrapper else display

    def _display(self, value: Any) -> ast.expr:
        items: list[Any] = []
        for each, run in groupby(value):
            item, count = self.item.to_ast(each), len(list(run))
            if count > LONGEST_DISPLAY:
                turns = call_of("range", ast.Constant(count))
                loop = ast.comprehension(ast.Name("_"), turns, [], 0)
                items.append(ast.Starred(ast.ListComp(item, [loop])))
            else:
                items += [item] * count
        if self.display is dict:
            return ast.Dict([each.elts[0] for each in items], [each.elts[1] for each in items])
        if self.display is set:
            return ast.Set(items) if items else call_of("set")
        return ast.List(items) if self.display is list else ast.Tuple(items)


class Records(AnnotatedSort, TupleOf):
    """A tuple of fixed length."""

    def __init__(self, *fields: Sort) -> None:
        super().__init__(*fields)
        self.name = self.name[:80]  # It would double with each level of a recursive type.

    def small(self, count: int) -> Sequence[Any]:
        return self._pool[: count + 1]

    @cached_property
    def _pool(self) -> list[Any]:
        pools = [each.small(9) for each in self.fields]
        steps = [(0, 0), (1, 0), (0, 1), (1, 1), (2, -1), (3, 1), (4, -1), (2, 2), (5, 3)]
        rows = (
            tuple(pool[(first + at * step) % len(pool)] for at, pool in enumerate(pools))
            for first, step in steps
        )
        return list(dict.fromkeys(rows))

    def near(self, value: Any, draws: Draws) -> Any:
        if not value or draws.chance(0.3):
            return value
        return _changed(self, value, draws.below(len(value)), draws)


class TypedDicts(Records):
    def __init__(self, fields: Mapping[str, Sort]) -> None:
        super().__init__(*fields.values())
        self.keys = list(fields)

    def to_python(self, value: Any) -> Any:
        pairs = zip(self.keys, super().to_python(value), strict=True)
        return {key: each for key, each in pairs if each is not ...}

    def to_ast(self, value: Any) -> ast.expr:
        made = ast.Dict([], [])
        for key, (sort, each) in zip(self.keys, self.parts(value), strict=True):
            node = sort.to_ast(each)
            if getattr(node, "value", None) is not ...:
                made.keys.append(ast.Constant(key))
                made.values.append(node)
        return made


class Callbacks(Records):
    """Functions that give one value, whatever their arguments."""

    def to_python(self, value: Any) -> Any:
        (result,) = super().to_python(value)
        return lambda *_: result

    def to_ast(self, value: Any) -> ast.expr:
        function: Any = ast.parse("lambda *_: None", mode="eval").body
        return ast.Lambda(function.args, self.fields[0].to_ast(value[0]))


class Unions(AnnotatedSort):
    """A value is one of an option's values, and the number of that option."""

    def __init__(self, *options: AnnotatedSort) -> None:
        super().__init__(" | ".join(each.name for each in options)[:80])
        self.options, self.has_text = options, any(each.has_text for each in options)
        self._least = [each.small(0)[0] for each in options]

    @staticmethod
    def of(*sorts: AnnotatedSort) -> AnnotatedSort:
        """With no union inside it, and no option twice."""
        nested = (each.options if isinstance(each, Unions) else [each] for each in sorts)
        options = list(dict.fromkeys(chain.from_iterable(nested)))
        return Unions(*options) if len(options) > 1 else options[0]

    def small(self, count: int) -> Sequence[Any]:
        pools = ([(each, at) for each in sort.small(count)] for at, sort in enumerate(self.options))
        turns = filter(None, chain.from_iterable(zip_longest(*pools)))
        return list(turns)[: count + len(self.options)]

    def borderline(self, value: Any) -> Sequence[Any]:
        return [
            (each, at)
            for at, sort in enumerate(self.options)
            for each in sort.borderline(self._least[at])
        ]

    def draw(self, draws: Draws) -> Any:
        at = draws.below(len(self.options))
        if self.options[at].count == 1 and draws.chance(0.4):  # None, say, needs few turns.
            at = draws.below(len(self.options))
        return draws.value(self.options[at]), at

    def near(self, value: Any, draws: Draws) -> Any:
        return self._option(value).near(value[0], draws), value[1]

    def shrink(self, value: Any) -> Iterator[Any]:
        yield from ((self._least[at], at) for at in range(value[1]))
        yield from ((each, value[1]) for each in self._option(value).shrink(value[0]))

    def measure(self, value: Any) -> int:
        earlier = zip(self.options[: value[1]], self._least, strict=False)
        floor = sum(1 + sort.measure(least) for sort, least in earlier)
        return floor + self._option(value).measure(value[0])

    def parts(self, value: Any) -> Iterable[tuple[Sort, Any]]:
        return [(self._option(value), value[0])]

    def to_python(self, value: Any) -> Any:
        return self._option(value).to_python(value[0])

    def to_ast(self, value: Any) -> ast.expr:
        return self._option(value).to_ast(value[0])

    def _option(self, value: tuple[Any, int]) -> AnnotatedSort:
        return self.options[value[1]]


def inner_sorts(*sorts: Sort) -> list[Sort]:
    """These sorts and those inside them, each once, and each after its own parts."""
    found: dict[Sort, None] = {}

    def visit(sort: Sort) -> None:
        if sort not in found:
            parts = getattr(sort, "fields", ()) or getattr(sort, "options", ())
            for each in [sort.item] if isinstance(sort, Collections) else parts:
                visit(each)
            found[sort] = None

    for sort in sorts:
        visit(sort)
    return list(found)


def _changed(sort: Sort, value: Any, at: int, draws: Draws) -> Any:
    """The value with another part at this place."""
    inner, part = list(sort.parts(value))[at]
    other = inner.near(part, draws) if draws.chance(0.5) else draws.value(inner)
    return (*value[:at], other, *value[at + 1 :])

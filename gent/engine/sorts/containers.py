"""Sorts that are made of other sorts: lists, sets, dicts, tuples and optionals."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from itertools import islice, product
from typing import Any

from .base import Draws, NotOfSort, Sort, call_of
from .freezing import frozen, frozen_ast
from .records import fields_of


class Nothing(Enum):
    NOTHING = "None"

    __hash__ = object.__hash__  # Enum's own is slow.


NOTHING = Nothing.NOTHING  # An optional's None. In the model, None means "no value".


class FrozenDict(dict[Any, Any]):
    """A dict that is never changed once it is made."""

    __slots__ = ("_hash",)
    _hash: int

    def __hash__(self) -> int:  # type: ignore[override]
        try:
            return self._hash
        except AttributeError:
            self._hash = hash(frozenset(self.items()))
            return self._hash


def order_key(value: Any) -> Any:
    """Sorts any values of one sort, in the same order on every run."""
    if type(value) is int:
        return (1, value)
    if value is NOTHING:
        return (0,)
    if isinstance(value, frozenset | dict):
        return (1, sorted(map(order_key, value.items() if isinstance(value, dict) else value)))
    if isinstance(value, tuple):
        return (1, [order_key(each) for each in value])
    return (1, Fraction(value) if isinstance(value, Fraction) else value)


class Unknown(Sort):
    """The items of a `[]`, or what a `None` is instead of. No value has this sort."""

    def small(self, count: int) -> Sequence[Any]:
        return ()

    def from_python(self, real: Any) -> Any:
        raise NotOfSort


class ListOf(Sort):
    """A tuple in the model. Sets and dicts differ only in how items are put together."""

    def __init__(self, item: Sort, name: str = "") -> None:
        super().__init__(name or f"list[{item.name}]")
        self.item, self.has_text, self.is_restricted = item, item.has_text, item.is_restricted
        self.listed = [self.of([each]) for each in item.listed]

    def of(self, items: Iterable[Any]) -> Any:
        return tuple(items)

    def items(self, value: Any) -> list[Any]:
        """In an order that is the same on every run."""
        return list(value)

    def small(self, count: int) -> Sequence[Any]:
        least = self.item.small(3)
        if not least:
            return [self.of(())]
        a, b, c = (least[at % len(least)] for at in range(3))
        shapes = [(), (a,), (b, a), (a, a), (b,), (a, b, c), (c, a, b, a)]
        return list(dict.fromkeys(map(self.of, shapes)))[: count + 1]

    def draw(self, draws: Draws) -> Any:
        length = draws.below(min(draws.size, 8) + 2)
        return self.of([draws.value(self.item) for _ in range(length)])

    def near(self, value: Any, draws: Draws) -> Any:
        items = self.items(value)
        cut = draws.below(len(items) + 1)
        longer = [*items[:cut], draws.value(self.item), *items[cut:]]
        return self.of(draws.pick((items, items, items[:cut], items[::-1], longer)))

    def shrink(self, value: Any) -> Iterator[Any]:
        items = self.items(value)
        if len(items) > 2:
            yield from (self.of(items[: len(items) // 2]), self.of(items[len(items) // 2 :]))
        for at in range(len(items)):
            yield self.of(items[:at] + items[at + 1 :])
        for at, item in enumerate(items):
            for simpler in self.item.shrink(item):
                yield self.of([*items[:at], simpler, *items[at + 1 :]])

    def measure(self, value: Any) -> int:
        return sum(1 + self.item.measure(each) for each in self.items(value))

    def parts(self, value: Any) -> Iterable[tuple[Sort, Any]]:
        return [(self.item, each) for each in self.items(value)]

    def to_python(self, value: Any) -> Any:
        return [self.item.to_python(each) for each in self.items(value)]

    def from_python(self, real: Any) -> Any:
        return self.of(map(self.item.from_python, _iterated(real)))

    def matches(self, real: Any, value: Any) -> bool:
        try:
            found = list(islice(_iterated(real), len(value) + 1))
        except NotOfSort:
            return False
        return len(found) == len(value) and all(map(self.item.matches, found, value))

    def to_ast(self, value: Any) -> ast.expr:
        return ast.List([self.item.to_ast(each) for each in self.items(value)])

    def comparison(self, result: ast.expr, expected: ast.expr) -> ast.expr:
        return super().comparison(call_of("list", result), expected)


class SetOf(ListOf):
    def __init__(self, item: Sort) -> None:
        super().__init__(item, f"set[{item.name}]")

    def of(self, items: Iterable[Any]) -> Any:
        return frozenset(items)

    def items(self, value: Any) -> list[Any]:
        return sorted(value, key=lambda each: (self.item.measure(each), order_key(each)))

    def to_python(self, value: Any) -> Any:
        return _hashed(set, map(frozen, super().to_python(value)))

    def from_python(self, real: Any) -> Any:
        items = list(map(self.item.from_python, _iterated(real)))
        if len(set(items)) < len(items):
            raise NotOfSort
        return frozenset(items)

    matches = Sort.matches

    def to_ast(self, value: Any) -> ast.expr:
        items = [frozen_ast(self.item.to_ast(each)) for each in self.items(value)]
        return ast.Set(items) if items else call_of("set")

    def comparison(self, result: ast.expr, expected: ast.expr) -> ast.expr:
        # Either may be a mapping, which stands for its keys.
        items = [e if isinstance(e, ast.Set) else call_of("iter", e) for e in (result, expected)]
        if isinstance(self.item, ListOf | TupleOf):  # A named tuple may have a hash of its own.
            items[0] = call_of("map", ast.parse(_freezer(self.item), mode="eval").body, result)
        counts = [call_of("collections.Counter", each) for each in items]
        return Sort.comparison(self, *counts)


class DictOf(ListOf):
    def __init__(self, key: Sort, value: Sort) -> None:
        super().__init__(TupleOf(key, value), f"dict[{key.name}, {value.name}]")
        self.key, self.value = key, value

    def of(self, items: Iterable[Any]) -> Any:
        return FrozenDict(items)

    def items(self, value: Any) -> list[Any]:
        return sorted(
            value.items(), key=lambda pair: (self.key.measure(pair[0]), order_key(pair[0]))
        )

    def to_python(self, value: Any) -> Any:
        return _hashed(dict, [(frozen(key), each) for key, each in super().to_python(value)])

    def from_python(self, real: Any) -> Any:
        if not isinstance(real, Mapping):
            raise NotOfSort
        return super().from_python(real.items())

    def matches(self, real: Any, value: Any) -> bool:
        if not isinstance(real, Mapping) or len(real) != len(value):
            return False
        try:
            found = {self.key.from_python(key): each for key, each in real.items()}
        except NotOfSort:
            return False
        return found.keys() == value.keys() and all(
            self.value.matches(each, value[key]) for key, each in found.items()
        )

    def to_ast(self, value: Any) -> ast.expr:
        pairs = self.items(value)
        keys: list[Any] = [frozen_ast(self.key.to_ast(key)) for key, _ in pairs]
        return ast.Dict(keys, [self.value.to_ast(each) for _, each in pairs])

    def comparison(self, result: ast.expr, expected: ast.expr) -> ast.expr:
        return Sort.comparison(self, call_of("dict", result), expected)


class TupleOf(Sort):
    def __init__(self, *fields: Sort) -> None:
        super().__init__(f"tuple[{', '.join(each.name for each in fields)}]")
        self.fields, self.has_text = fields, any(each.has_text for each in fields)
        self.is_restricted = any(each.is_restricted for each in fields)
        least = [next(iter(each.small(1)), None) for each in fields]
        for at, sort in enumerate(fields):
            self.listed += [(*least[:at], each, *least[at + 1 :]) for each in sort.listed]

    def small(self, count: int) -> Sequence[Any]:
        options = islice(product(*(each.small(3) for each in self.fields)), 200)
        return sorted(options, key=self.measure)[: count + 1]

    def draw(self, draws: Draws) -> Any:
        return tuple([draws.value(each) for each in self.fields])

    def near(self, value: Any, draws: Draws) -> Any:
        return tuple([sort.near(each, draws) for sort, each in self.parts(value)])

    def shrink(self, value: Any) -> Iterator[Any]:
        for at, sort in enumerate(self.fields):
            for simpler in sort.shrink(value[at]):
                yield (*value[:at], simpler, *value[at + 1 :])

    def measure(self, value: Any) -> int:
        return sum(sort.measure(each) for sort, each in self.parts(value))

    def parts(self, value: Any) -> Iterable[tuple[Sort, Any]]:
        return zip(self.fields, value, strict=True)

    def to_python(self, value: Any) -> Any:
        return tuple([sort.to_python(each) for sort, each in self.parts(value)])

    def from_python(self, real: Any) -> Any:
        if (items := self._items(real)) is None:
            raise NotOfSort
        return tuple([sort.from_python(each) for sort, each in self.parts(items)])

    def matches(self, real: Any, value: Any) -> bool:
        items = self._items(real)
        return items is not None and all(
            sort.matches(items[at], value[at]) for at, sort in enumerate(self.fields)
        )

    def _items(self, real: Any) -> Sequence[Any] | None:
        items = fields_of(real)
        if items is not None and items is not real:
            self.has_other_forms = True
        return items if items is not None and len(items) == len(self.fields) else None

    def to_ast(self, value: Any) -> ast.expr:
        return ast.Tuple([sort.to_ast(each) for sort, each in self.parts(value)])

    def comparison(self, result: ast.expr, expected: ast.expr) -> ast.expr:
        return super().comparison(call_of("tuple", result), expected)


class OptionalOf(Sort):
    def __init__(self, inner: Sort) -> None:
        super().__init__(f"optional[{inner.name}]")
        self.inner, self.has_text, self.is_restricted = inner, inner.has_text, inner.is_restricted
        self.listed = inner.listed

    def small(self, count: int) -> Sequence[Any]:
        return [NOTHING, *self.inner.small(count)]

    def draw(self, draws: Draws) -> Any:
        return NOTHING if draws.chance(0.25) else draws.value(self.inner)

    def shrink(self, value: Any) -> Iterable[Any]:
        return () if value is NOTHING else [NOTHING, *self.inner.shrink(value)]

    def measure(self, value: Any) -> int:
        return 0 if value is NOTHING else 1 + self.inner.measure(value)

    def parts(self, value: Any) -> Iterable[tuple[Sort, Any]]:
        return () if value is NOTHING else [(self.inner, value)]

    def to_python(self, value: Any) -> Any:
        return None if value is NOTHING else self.inner.to_python(value)

    def from_python(self, real: Any) -> Any:
        return NOTHING if real is None else self.inner.from_python(real)

    def matches(self, real: Any, value: Any) -> bool:
        if value is NOTHING:
            return real is None
        return self.inner.matches(real, value)

    def to_ast(self, value: Any) -> ast.expr:
        return ast.Constant(None) if value is NOTHING else self.inner.to_ast(value)


def with_parts(sorts: Iterable[Any]) -> Iterator[Any]:
    for sort in sorts:
        yield sort
        inner = [getattr(sort, name) for name in ("item", "inner") if hasattr(sort, name)]
        yield from with_parts([*inner, *getattr(sort, "fields", ())])


def _iterated(real: Iterable[Any]) -> Iterator[Any]:
    try:
        return iter(real)
    except TypeError:
        raise NotOfSort from None


def _freezer(sort: Sort) -> str:
    """Python for a function that gives the frozen form of a result, if it needs one."""
    if isinstance(sort, TupleOf):
        inner = [_freezer(each) for each in sort.fields]
        parts = [f"({each})(t[{at}])" if each else f"t[{at}]" for at, each in enumerate(inner)]
        return f"lambda t: ({', '.join(parts)},)" if any(inner) else "tuple"
    if not isinstance(sort, ListOf):
        return ""
    kind = "frozenset" if isinstance(sort, SetOf | DictOf) else "tuple"
    items = "s.items()" if isinstance(sort, DictOf) else "s"
    return f"lambda s: {kind}(map({item}, {items}))" if (item := _freezer(sort.item)) else kind


def _hashed(kind: type, items: Iterable[Any]) -> Any:
    try:
        return kind(items)
    except TypeError:  # The user has listed a value that cannot be hashed.
        raise NotOfSort from None

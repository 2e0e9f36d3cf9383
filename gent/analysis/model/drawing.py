"""Values for a spec's sorts, from the engine's: the least ones, and drawn ones that are related."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import Any

from gent.analysis.model.evaluator import Evaluator, Missing, Value
from gent.analysis.model.mentions import constants_among, spec_terms
from gent.common import limits
from gent.engine import sorts as engine
from gent.engine.model import order_key
from gent.engine.sorts.numbers import TICK
from gent.language.spec.model import Const, Prim, Term
from gent.language.spec.sorts import INT, REAL, TEXT, Sort

Related = dict[engine.Sort, list[Value]]

_LEAST = 8
_MOST_PARTS, _MOST_ITEMS = 80, 8  # Of a state's values, and of one container's, that are reused.
FINEST = Fraction(1, 4096)  # A product of a few reals in such steps is still exact as a float.
_LONGEST = 5_000


class NoValue(Exception):
    """No state of a sort has been built, so nothing that holds one can be."""


class _Built(engine.Sort):
    """A sort with constructors. Its values are those that calls have made."""

    def __init__(self, name: str, made: Callable[[], Sequence[Value]]) -> None:
        super().__init__(name)
        self._made = made

    def small(self, count: int) -> Sequence[Any]:
        if not (made := self._made()):
            raise NoValue
        return made[:count]

    def draw(self, draws: engine.Draws) -> Any:
        return draws.pick(self.small(_LEAST))


class Drawer:
    def __init__(self, evaluator: Evaluator, made: Callable[[Sort], Sequence[Value]]) -> None:
        self.evaluator, self.spec, self._made = evaluator, evaluator.spec, made
        self.terms = spec_terms(self.spec)
        self.terms += self._folded(self.terms)
        self._sorts: dict[Sort, engine.Sort] = {}

    def sort(self, sort: Sort) -> engine.Sort:
        if sort not in self._sorts:
            defined, pool = self._define(sort), self.evaluator.algebra.pools.get(sort)
            self._sorts[sort] = engine.only_these(defined, pool) if pool else defined
        return self._sorts[sort]

    def least(self, sort: Sort) -> list[Value]:
        """The smallest values, and then those that the spec's constants suggest."""
        defined = self.sort(sort)
        try:
            small = defined.small(_LEAST)
        except NoValue:
            empty = [defined.of(())] if isinstance(defined, engine.ListOf) else []
            return [engine.NOTHING] if sort.kind == "optional" else empty
        named = defined.constants
        if sort == REAL:
            named = [each + step for each in named for step in (0, TICK, -TICK)]
        return list(dict.fromkeys([*small[:4], *named[:2], *small[4:], *named[2:]]))

    def draw(self, sorts: Iterable[Sort], draws: engine.Draws, related: Related) -> list[Value]:
        """A value of each sort, often like a related one or like one of the others."""
        values: list[Value] = []
        pairs: list[tuple[Sort, Value]] = []
        for sort in sorts:
            draws.related = related
            if pairs and draws.chance(0.3):
                draws.related = related | self.related(pairs)
            value = draws.value(self.sort(sort))
            values.append(-value if sort == REAL and draws.chance(0.1) else value)
            pairs.append((sort, values[-1]))
        return values

    def related(self, values: Iterable[tuple[Sort, Value]]) -> Related:
        """The values, all that they hold, and their lengths, by sort."""
        pending = list(values)
        found: dict[Sort, dict[Value, None]] = {}
        most = len(pending) + _MOST_PARTS
        for sort, value in pending:
            found.setdefault(sort, {})[value] = None
            if len(pending) < most:
                pending += self._parts(sort, value)
        if REAL in found or INT in found:
            numbers = [*found.get(REAL, ()), *found.get(INT, ())]
            found[REAL] = dict.fromkeys(near for each in numbers for near in _exact(each))
        return {self.sort(sort): list(held) for sort, held in found.items()}

    def resized(self, sort: Sort, value: Value, length: int) -> Value | None:
        """Text or a container of this length, as like the value as it can be."""
        defined = self.sort(sort)
        if not 0 <= length <= _LONGEST:
            return None
        if isinstance(defined, engine.Strings):
            return value[:length].ljust(length, defined.of("a"))
        if not isinstance(defined, engine.ListOf):
            return None
        items = dict.fromkeys(defined.items(value)[:length])
        try:
            if sort.kind == "list":
                return (*value, *[defined.item.small(1)[0]] * length)[:length]
            for rank in range(2 * length):
                if len(items) < length and (key := self.nth(sort.parts[0], rank)) not in value:
                    rest = [self.sort(each).small(1)[0] for each in sort.parts[1:]]
                    items[(key, *rest) if rest else key] = None
        except NoValue:
            return None
        return defined.of(list(items))

    def nth(self, sort: Sort, rank: int) -> Value:
        """A value that differs from those of other ranks, as far as the sort allows."""
        defined = self.sort(sort)
        if isinstance(defined, engine.Strings):
            return defined.of(f"a{rank}")
        if sort.kind == "tuple":
            return tuple([self.nth(each, rank) for each in sort.parts])
        if sort.kind in ("int", "real", "parameter"):
            return rank % defined.count if defined.count else rank
        small = defined.small(_LEAST)
        return small[(rank + 1) % len(small)]

    def _folded(self, terms: Iterable[Term]) -> list[Term]:
        """The numbers that the spec writes as arithmetic, such as `24 * 3600`."""
        found: list[Term] = []
        for term in terms:
            if isinstance(term, Prim) and term.sort in (INT, REAL) and _is_arithmetic(term):
                value = self.evaluator.value(term, {})
                if not isinstance(value, Missing) and abs(value) <= 10**limits.DIGITS:
                    found.append(Const(value, term.sort))
        return found

    def _parts(self, sort: Sort, value: Value) -> list[tuple[Sort, Value]]:
        match sort.kind:
            case "data" if sort in self.spec.machines:
                held = [each.result for each in self.spec.machines[sort].variables]
                return list(zip(held, value[1:], strict=True))
            case "data":
                operation, arguments = self.evaluator.unpack(value)
                return list(zip(operation.arguments, arguments, strict=True))
            case "tuple":
                return list(zip(sort.parts, value, strict=True))
            case "optional" if value is not engine.NOTHING:
                return [(sort.parts[0], value)]
            case "str" | "bytes":
                return [(INT, len(value))]
            case "list" | "set" | "dict":
                items = value if sort.kind == "list" else sorted(value, key=order_key)
                if len(items) > _MOST_ITEMS:
                    items = [*items[: _MOST_ITEMS // 2], *items[-_MOST_ITEMS // 2 :]]
                parts = [(sort.parts[0], each) for each in items]
                if sort.kind == "dict":
                    parts += [(sort.parts[1], value[key]) for key in items]
                return [(INT, len(value)), *parts]
        return []

    def _define(self, sort: Sort) -> engine.Sort:
        if sort.kind == "parameter":
            count = self.evaluator.algebra.sizes.get(sort)
            return engine.Elements(sort.name, engine.Mock, count=count)
        if sort.kind == "data":
            return _Built(sort.name, lambda: self._made(sort))
        if sort.kind in ("unknown", "braces", "bag"):  # No argument has these, so any will do.
            defined: engine.Sort = engine.Integers(sort.name)
        else:
            parts: list[Any] = [self.sort(each) for each in sort.parts]
            defined = engine.BUILT_IN[sort.kind](*(parts or [sort.name]))
        self._sorts[sort] = defined
        defined.constants = self._constants(sort, defined)
        return defined

    def _constants(self, sort: Sort, defined: engine.Sort) -> list[Value]:
        named = constants_among(self.terms, sort)
        if sort == REAL:
            return [near for each in named for near in _exact(each)]
        if sort.kind == "optional":
            return self.sort(sort.parts[0]).constants
        if isinstance(defined, engine.Strings):
            empty = defined.of("")
        elif isinstance(defined, engine.ListOf):
            empty = defined.of(())
            if sort.parts[0].kind in TEXT and sort.kind != "dict":
                named = [defined.of([each]) for each in defined.item.constants]
        else:
            return named
        lengths = [each for each in constants_among(self.terms, INT) if each > 2][-3:]
        long = [self.resized(sort, empty, each + step) for each in lengths for step in (0, 1, -1)]
        return [*named, *filter(None, long)]


def _is_arithmetic(term: Term) -> bool:
    if isinstance(term, Prim) and term.symbol in ("+", "-", "*", "/", "**", "<<", "widen"):
        return all(map(_is_arithmetic, term.operands))
    return isinstance(term, Const)


def _exact(number: Any) -> list[Fraction]:
    """The number, or its two neighbours if a float would round it."""
    number = Fraction(number)
    if number % FINEST == 0:
        return [number]
    return [floor(number / TICK) * TICK, ceil(number / TICK) * TICK]

"""The calls that traces are made of, and the values that variables range over."""

from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from itertools import chain, islice, product
from string import ascii_lowercase
from typing import NamedTuple

from gent.analysis.analyse import Analysis
from gent.analysis.model.evaluator import Missing, State, Value
from gent.analysis.model.mentions import constants
from gent.analysis.temporal.alphabet import Valuation
from gent.analysis.temporal.atoms import Plain, event_operations, is_plain, other_sorts
from gent.analysis.temporal.properties import Property
from gent.engine.sorts import NOTHING, FrozenDict
from gent.language.spec.model import INT, Operation, Sort

_CALLS_OF_AN_OPERATION = 27
_CREATIONS_TRIED, _CREATIONS_KEPT = 99, 5
_SAMPLED = ("int", "bool", "data", "parameter")  # The kinds of sort that `Samples` has values of.


class Call(NamedTuple):
    """An operation, and its arguments but for the object."""

    operation: Operation
    values: tuple[Value, ...]

    def on(self, state: Value) -> tuple[Value, ...]:
        at = self.operation.receiver
        return self.values if at is None else (*self.values[:at], state, *self.values[at:])


class Inputs:
    """Few values of each sort, so that calls meet with equal and with different arguments."""

    def __init__(
        self,
        analysis: Analysis,
        formulas: Sequence[Property],
        usable: Callable[[Call], bool] = lambda _: True,
        unchecked: Collection[Operation] = (),
    ) -> None:
        self.analysis, self.spec, self.evaluator = analysis, analysis.spec, analysis.evaluator
        self.formulas, self.sort = formulas, formulas[0].sort
        self.unchecked = unchecked  # Never to be called outside their domains.
        self.calls: list[Call] = []
        for operation in event_operations(self.spec, self.sort):
            self.calls += filter(usable, self._calls(operation))
        creators = self._creators(self.sort)
        firsts = (next(filter(usable, self._creations(each)), None) for each in creators)
        self.creations = [call for call in firsts if call]

    def values(self, sort: Sort) -> list[Value]:
        samples = self.analysis.samples
        if sort in self.spec.machines:
            creations = [e for each in self._creators(sort) for e in self._creations(each)]
            return [self.evaluator.apply(each.operation, *each.values) for each in creations[:1]]
        if sort.kind == "data" and not is_plain(self.spec, sort):
            return samples.values(sort, 2)
        variables = (
            [each.sort for each in formula.alphabet.variables] for formula in self.formulas
        )
        needed = max(2, *(sorts.count(sort) for sorts in variables))
        if sort.kind not in _SAMPLED:
            return self._built_in(sort, needed)
        if sort == INT:
            named = [value for each in self.formulas for value in each.alphabet.literals(sort)]
            edges = [number + step for number in constants(self.spec)[-2:] for step in (0, 1)]
            plain = [number for number in range(1, len(named) + needed + 1) if number not in named]
            return list(dict.fromkeys([*plain[:needed], *named, *edges]))
        return samples.scalars(sort)[: needed if sort.kind == "parameter" else None]

    def plain(self, value: Value) -> Plain:
        """The value as a formula writes it."""
        return self.evaluator.unpack(value)[0].key if isinstance(value, State) else value

    def range_of(self, sort: Sort) -> list[Value]:
        """What "for every" comes to: the values in use, and one more that stands for the rest."""
        values = self.values(sort)
        if sort == INT or sort.kind == "parameter":
            spare, size = max(values) + 1, self.evaluator.algebra.sizes.get(sort)
            if size is None or spare < size:
                return [*values, spare]
        elif sort.kind not in ("bool", "data"):
            return self._built_in(sort, len(values) + 1)
        return values

    def valuations(self, formula: Property) -> list[Valuation]:
        variables = formula.alphabet.variables
        ranges = [list(map(self.plain, self.range_of(each.sort))) for each in variables]
        return [dict(zip(variables, chosen, strict=True)) for chosen in product(*ranges)]

    def show(self, call: Call) -> str:
        sorts = other_sorts(call.operation)
        values = ", ".join(map(self.evaluator.show, call.values, sorts))
        return f"{call.operation.name}({values})" if values else call.operation.name

    def _built_in(self, sort: Sort, count: int) -> list[Value]:
        """Up to so many different values of a sort such as `str` or `list[int]`."""
        if pool := self.analysis.given.pools.get(sort):
            return list(pool[:count])
        rows = list(zip(*map(self.values, sort.parts), strict=False))
        found: list[Value]
        match sort.kind:
            case "real":
                found = [Fraction(number + 1) for number in range(count)]
            case "str":
                found = list(ascii_lowercase)
            case "bytes":
                found = [each.encode() for each in ascii_lowercase]
            case "optional":
                found = [*(value for (value,) in rows), NOTHING]
            case "tuple":
                found = rows
            case "set":
                found = [*map(frozenset, rows), frozenset()]
            case "dict":
                found = [*(FrozenDict([each]) for each in rows), FrozenDict()]
            case _:
                found = [*rows, ()]
        return found[:count]

    def _creators(self, sort: Sort) -> list[Operation]:
        return [e for e in self.spec.operations if e.result == sort and e.receiver is None]

    def _calls(self, operation: Operation) -> list[Call]:
        """Every combination of values; or, of too many, those that differ least from the first."""
        pools = [self.values(sort) for sort in other_sorts(operation)]
        if not all(pools):
            return []
        first = tuple(pool[0] for pool in pools)
        varied = [(*first[:at], v, *first[at + 1 :]) for at, pool in enumerate(pools) for v in pool]
        named = [
            tuple(
                next((value for value in pool if self.plain(value) == pattern), pool[0])
                for pattern, pool in zip(atom.patterns, pools, strict=True)
            )
            for formula in self.formulas
            for atom in formula.alphabet.events
            if atom.operation is operation
        ]
        rest = islice(product(*pools), _CALLS_OF_AN_OPERATION)
        return [Call(operation, each) for each in dict.fromkeys([first, *varied, *named, *rest])]

    def _creations(self, creator: Operation) -> list[Call]:
        # A capacity of 2 leaves room to move, and is soon reached.
        pools = [[2] if sort == INT else self.values(sort)[:1] for sort in creator.arguments]
        others: Iterable[tuple[Value, ...]] = self.analysis.samples.tuples(creator.arguments)
        if any(each.kind not in _SAMPLED for each in creator.arguments):
            others = product(*map(self.values, creator.arguments))
        defined = (
            Call(creator, values)
            for values in chain(product(*pools), islice(others, _CREATIONS_TRIED))
            if not isinstance(self.evaluator.apply(creator, *values), Missing)
        )
        return list(islice(defined, _CREATIONS_KEPT))

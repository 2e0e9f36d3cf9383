"""What the source of a function or a class suggests about the values to call it with."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from gent.binding.contracts.constants import Constants
from gent.binding.contracts.routines import Routine, constructor_of, invariants_of, members_of
from gent.binding.contracts.sizes import counted_names, recurses_twice
from gent.binding.contracts.sources import with_helpers
from gent.binding.inspection import definition
from gent.engine.sorts import Sort, annotated

_LARGEST, _LARGEST_IF_EXPONENTIAL = 10_000, 20


class Hints:
    """It reads the routines, their contracts and helpers, and the classes of their arguments."""

    def __init__(self, parameters: Mapping[Routine, Mapping[str, Sort]]) -> None:
        self._sorts = annotated.inner_sorts(*(s for e in parameters.values() for s in e.values()))
        owner = next(iter(parameters)).owner
        attributes = [
            value
            for base in (owner.__mro__[:-1] if owner else ())
            for name, value in sorted(vars(base).items())
            if "__" not in name
        ]
        functions = with_helpers(*self._functions(list(parameters), owner), *attributes)
        self._constants = Constants(functions, attributes)
        self.integers: list[int] = self._constants.of(int)
        trees = list(filter(None, map(definition, functions)))
        inner = [each.parameters for each in self._sorts if isinstance(each, annotated.Invocations)]
        names = {name.strip("*=") for each in (*parameters.values(), *inner) for name in each}
        most = _LARGEST_IF_EXPONENTIAL if any(map(recurses_twice, trees)) else _LARGEST
        self.largest = dict.fromkeys(sorted(counted_names(trees) & names), most)

    def share_constants(self) -> None:
        share_constants(self._constants, self._sorts)

    def _functions(self, routines: list[Routine], owner: type | None) -> list[Any]:
        kinds = [each.kind for each in self._sorts if isinstance(each, annotated.Constructed)]
        routines += map(constructor_of, kinds)
        for sort in self._sorts:
            if isinstance(sort, annotated.Used):
                called = {each.name for each in sort.methods}
                routines += [each for each in members_of(sort.new.kind) if each.name in called]
        if owner:
            kinds.append(owner)
        contracts = [contract for each in routines for contract in each.contracts]
        contracts += [contract for each in kinds for contract in invariants_of(each)]
        checks = [vars(each).get("__post_init__") for each in kinds]
        return [*(each.condition for each in contracts), *(each.body for each in routines), *checks]


def share_constants(constants: Constants, sorts: Iterable[Sort]) -> None:
    """Tell each sort of those that it could take."""
    for sort in sorts:
        if isinstance(sort, annotated.Moments):
            sort.constants = list(map(sort.count_of, constants.of(sort.kind)))
        elif isinstance(sort, annotated.Ints):
            sort.constants = constants.of(int)
        elif isinstance(sort, annotated.Floats):
            numbers = constants.of(float, int, Decimal, Fraction)
            sort.constants = list(dict.fromkeys(sort.of(e) for e in numbers if abs(e) < 1e300))
        elif isinstance(sort, annotated.Texts):
            sort.constants, sort.patterns = constants.of(sort.kind), constants.patterns

"""Everything that a contracts suite needs to know of one module."""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from types import ModuleType
from typing import Any

from gent.analysis.solver.points import PointFinder
from gent.binding.contracts import calls, gaps, routines
from gent.binding.contracts.annotations import SortReader
from gent.binding.contracts.constants import Constants
from gent.binding.contracts.naming import Naming
from gent.binding.contracts.own_values import GivenValues
from gent.binding.contracts.points.goals import Precondition
from gent.binding.contracts.routines import Routine, constructor_of, invariants_of
from gent.binding.contracts.scopes import NoValues, promises_a_value
from gent.binding.contracts.sizes import counted_names, recurses_twice
from gent.binding.contracts.sources import with_helpers
from gent.binding.inspection import definition
from gent.engine.contracts import routines as engine
from gent.engine.sorts import Sort
from gent.engine.sorts.annotated import Constructed, Floats, Ints, Moments, Texts, inner_sorts

_LARGEST, _LARGEST_IF_EXPONENTIAL = 10_000, 20


@dataclass(frozen=True)
class Binding:
    """A routine as it was read, and as the engine is to call it."""

    source: Routine
    routine: engine.Routine
    function: str  # Python for the function, as `raises` is for the exceptions.
    raises: list[str]
    is_whole: bool  # Whether z3 saw all of the precondition, so that its points meet it.


@dataclass(frozen=True)
class BoundUnit:
    unit: engine.Unit
    bindings: list[Binding]


class ModuleReader:
    def __init__(self, module: ModuleType, values: Sequence[str], naming: Naming, goals: int):
        self.module, self.naming, self.goals = module, naming, goals
        self.given = GivenValues(values, module, naming)
        self.units: list[BoundUnit] = []
        self.gaps: list[str] = []  # What is not tested, and why.
        self.notes: list[str] = []
        self.functions = list(routines.functions_of(module))
        self.classes = [e for e in routines.classes_of(module) if routines.has_contracts(e)]
        self._finder = PointFinder()

    @property
    def has_contracts(self) -> bool:
        return bool(self.classes) or any(each.contracts for each in self.functions)

    def read(self) -> None:
        for function in self.functions:
            if function.contracts:
                self._add_unit([function])
        for kind in self.classes:
            self._add_class(kind)
        self.gaps += self._unchecked()

    def _unchecked(self) -> Iterator[str]:
        every = list(self.functions)
        tested = {each.source.title for unit in self.units for each in unit.bindings}
        for kind in routines.classes_of(self.module):
            every += [constructor_of(kind), *routines.members_of(kind)]
        for each in every:
            is_left = not each.contracts and each.title not in tested and routines.is_public(each)
            if is_left and (callee := gaps.guarded_callee(each)):
                yield f"{each.title}: it has no contract, and uses {callee}, which has one"
        live = [contract for each in every for contract in each.contracts]
        live += [contract for each in self.classes for contract in invariants_of(each)]
        yield from gaps.disabled_contracts(self.module, live)

    def _add_class(self, kind: type) -> None:
        name, constructor = kind.__name__, constructor_of(kind)
        if self.naming.of_class(kind) is None:
            self.gaps.append(f"{name}: it cannot be imported by its name")
            return
        if inspect.isabstract(kind):
            self.notes.append(f"{name} is abstract, so only its subclasses are tested")
            return
        methods = []
        for each in routines.members_of(kind):
            if not each.has_receiver:
                if each.contracts:
                    self._add_unit([each])
            elif routines.is_public(each):
                methods.append(each)
            elif each.contracts:
                self.notes.append(
                    f"{each.title} is private, so it is checked only where other methods call it"
                )
        if gaps.makes_other_objects(constructor):
            reason = f"`{name}(...)` gives an object of another class"
            self.gaps += [f"{each.title}: {reason}" for each in methods]
            methods = []
        # A function that takes such an object gets it in later states too.
        clients = [e for e in self.functions if e.contracts and methods]
        self._add_unit([constructor, *methods], clients)

    def _add_unit(self, members: list[Routine], clients: Sequence[Routine] = ()) -> None:
        reader, first = SortReader(self.naming, self.given), members[0]
        parameters: dict[Routine, dict[str, Sort]] = {}
        receiver = None
        for each in members:
            try:
                parameters[each] = self._parameters(each, reader, receiver)
                if each.kind == "constructor" and each.owner:
                    receiver = reader.constructed(each.owner)
            except NoValues as lack:
                self.gaps.append(f"{each.title}: {lack}")
                if each is first:
                    return
        for each in clients:
            try:
                found = self._parameters(each, reader, None)
            except NoValues:
                continue
            if any(isinstance(s, Constructed) and s.kind is first.owner for s in found.values()):
                parameters[each] = found
        sorts = inner_sorts(*(sort for each in parameters.values() for sort in each.values()))
        kinds = [each.kind for each in sorts if isinstance(each, Constructed)]
        owners = first.owner.__mro__[:-1] if first.owner else ()
        functions = _functions([*parameters, *map(constructor_of, kinds)], [*kinds, *owners[:1]])
        attributes = [v for o in owners for n, v in sorted(vars(o).items()) if "__" not in n]
        functions = with_helpers(*functions, *attributes)
        constants = Constants(functions, attributes)
        _share(constants, sorts)
        trees = list(filter(None, map(definition, functions)))
        names = [name for each in parameters.values() for name in each]
        names += [name for e in sorts if isinstance(e, Constructed) for name in e.parameters]
        most = _LARGEST_IF_EXPONENTIAL if any(map(recurses_twice, trees)) else _LARGEST
        counted = sorted(counted_names(trees) & {name.strip("*=") for name in names})
        largest, integers = dict.fromkeys(counted, most), constants.of(int)
        bindings = [self._bind(*each, integers, largest) for each in parameters.items()]
        counts = [each for each in integers if 2 < each <= engine.LARGEST_COUNT]
        unit = engine.Unit([each.routine for each in bindings], counts, largest)
        self.units.append(BoundUnit(unit, bindings))

    def _parameters(
        self, routine: Routine, reader: SortReader, receiver: Sort | None
    ) -> dict[str, Sort]:
        is_stream = inspect.isasyncgenfunction(routine.body)
        if is_stream and "asynccontextmanager" not in calls.other_decorators(routine):
            raise NoValues("it is an asynchronous generator")
        first = {routine.implicit or "self": receiver} if receiver and routine.has_receiver else {}
        return {**first, **reader.parameters(routine)}

    def _bind(
        self, source: Routine, sorts: dict[str, Sort], integers: list[int], largest: dict[str, int]
    ) -> Binding:
        function = calls.function_text(source, self.module.__name__, self.naming)
        call = calls.call_text(source, list(sorts), function, self.naming)
        precondition = Precondition(source, sorts, integers, self._finder)
        routine = engine.Routine(
            f"{source.title} (setter)" if source.kind == "setter" else source.title,
            call,
            source.owner if source.kind == "constructor" else source.function,
            sorts,
            gives_value=calls.gives_its_result(source, call) and promises_a_value(source),
            only_stores=source.only_stores and bool(sorts),
            only_raises=source.only_raises,
            bounds=list(dict.fromkeys(calls.bounds(source))),
            effect=calls.effect(source),
            points=precondition.points(self.goals),
        )
        for name, most in largest.items():
            is_missed = any(each.get(name, 0) > most for each in routine.points)
            if source.kind == "function" and type(sorts.get(name)) is Ints:
                is_missed = precondition.allows_past(name, most)
            if is_missed:
                self._note(
                    f"{source.title} seems to count up to `{name}`, so large values are left out; "
                    "add any with --value"
                )
        if wait := gaps.endless_wait(source):
            self._note(f"{source.title}() blocks if `{wait}` has to wait; such a call fails")
        raises = list(dict.fromkeys(map(self.naming.of_exception, source.declared)))
        return Binding(source, routine, function, raises, precondition.is_whole)

    def _note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def _functions(members: list[Routine], kinds: list[type]) -> list[Any]:
    contracts = [contract for each in members for contract in each.contracts]
    contracts += [contract for each in kinds for contract in invariants_of(each)]
    checks = [vars(each).get("__post_init__") for each in kinds]
    return [*(each.condition for each in contracts), *(each.body for each in members), *checks]


def _share(constants: Constants, sorts: list[Sort]) -> None:
    """Tell each sort of the constants that it could take."""
    for sort in sorts:
        if isinstance(sort, Moments):
            sort.constants = list(map(sort.count_of, constants.of(sort.kind)))
        elif isinstance(sort, Ints):
            sort.constants = constants.of(int)
        elif isinstance(sort, Floats):
            numbers = constants.of(float, int, Decimal, Fraction)
            sort.constants = list(dict.fromkeys(sort.of(e) for e in numbers if abs(e) < 10**300))
        elif isinstance(sort, Texts):
            sort.constants, sort.patterns = constants.of(sort.kind), constants.patterns

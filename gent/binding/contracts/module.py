"""Everything that a contracts suite needs to know of one module."""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType

from gent.analysis.solver.points import PointFinder
from gent.binding.contracts import calls, gaps, routines
from gent.binding.contracts.annotations import SortReader
from gent.binding.contracts.hints import Hints
from gent.binding.contracts.naming import Naming
from gent.binding.contracts.own_values import GivenValues
from gent.binding.contracts.points.goals import PointSearch
from gent.binding.contracts.routines import Routine, constructor_of, invariants_of
from gent.binding.contracts.scopes import NoValues, promises_a_value
from gent.engine.contracts import routines as engine
from gent.engine.sorts import Sort
from gent.engine.sorts.annotated import Ints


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
        yield from dict.fromkeys(gaps.unreached_contracts(self.module, live))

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
        self._add_unit([constructor, *methods])

    def _add_unit(self, members: list[Routine]) -> None:
        reader, receiver = SortReader(self.naming, self.given), None
        parameters: dict[Routine, dict[str, Sort]] = {}
        for each in members:
            try:
                parameters[each] = self._parameters(each, reader, receiver)
                if each.kind == "constructor" and each.owner:
                    receiver = reader.constructed(each.owner)
            except NoValues as lack:
                self.gaps.append(f"{each.title}: {lack}")
                if each is members[0]:
                    return
        hints = Hints(parameters)
        hints.share_constants()
        bindings = [self._bind(routine, sorts, hints) for routine, sorts in parameters.items()]
        counts = [each for each in hints.integers if 2 < each <= engine.LARGEST_COUNT]
        unit = engine.Unit([each.routine for each in bindings], counts, hints.largest)
        self.units.append(BoundUnit(unit, bindings))

    def _parameters(
        self, routine: Routine, reader: SortReader, receiver: Sort | None
    ) -> dict[str, Sort]:
        is_stream = inspect.isasyncgenfunction(routine.body)
        if is_stream and "asynccontextmanager" not in calls.other_decorators(routine):
            raise NoValues("it is an asynchronous generator")
        first = {routine.implicit or "self": receiver} if receiver and routine.has_receiver else {}
        return {**first, **reader.parameters(routine)}

    def _bind(self, source: Routine, sorts: dict[str, Sort], hints: Hints) -> Binding:
        function = calls.function_text(source, self.module.__name__, self.naming)
        call = calls.call_text(source, list(sorts), function, self.naming)
        search = PointSearch(source, sorts, hints.integers, self._finder)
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
            points=search.points(self.goals),
        )
        for name, most in hints.largest.items():
            is_missed = any(each.get(name, 0) > most for each in routine.points)
            if source.kind == "function" and type(sorts.get(name)) is Ints:
                is_missed = search.allows_past(name, most)
            if is_missed:
                self.notes.append(
                    f"{source.title} seems to count up to `{name}`, so large values are left out; "
                    "add any with --value"
                )
        if wait := gaps.endless_wait(source):
            self.notes.append(f"{source.title}() blocks if `{wait}` has to wait; such a call fails")
        raises = list(dict.fromkeys(map(self.naming.of_exception, source.declared)))
        return Binding(source, routine, function, raises, search.is_whole)

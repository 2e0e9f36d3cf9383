"""The methods that the search calls, and arguments for them that meet their preconditions."""

from collections.abc import Sequence
from typing import Any

from ..methods import Code, Method, System
from ..oracles.contracts import ContractOracle, plain_values
from ..programs import Call, Program
from ..search.walker import Walker
from ..sorts import NotOfSort, Objects, Sort
from ..sorts.annotated import Constructed, Unions
from .holdings import holdings
from .inputs import Inputs
from .routines import Routine, Unit

_TRIES = 8
_MOST_STARTS = 12  # For each method.


class SingleCalls(ContractOracle):
    """Each routine on new arguments. The object of a method is then one of them."""

    def __init__(self, unit: Unit, namespace: dict[str, Any], imports: Sequence[str]) -> None:
        super().__init__(unit)
        unit.reset()
        awaits = any(each.awaits for each in unit.routines)
        self.system = System(namespace, imports, awaits)
        self.system.hidden_folders = unit.hidden_folders
        self.methods = {each: self._added(each) for each in unit.routines}

    def method_for(self, routine: Routine, code: Code) -> Method:
        return Method(routine.title, routine.sorts, None, code)

    def _added(self, routine: Routine) -> Method:
        names = tuple(routine.argument_names(()))
        method = self.system.add(self.method_for(routine, Code(names, routine.call.format(*names))))
        method.function = self.guard(routine, method.function)
        self.routines[method] = routine
        return method


class Histories(SingleCalls):
    """The same routines, on objects that earlier calls have made and changed."""

    def __init__(self, single: SingleCalls, inputs: dict[Routine, Inputs]) -> None:
        self.objects = Objects(single.unit.routines[0].title)
        self.objects.constants = list(single.unit.counts)
        super().__init__(single.unit, single.system.namespace, single.system.imports)
        self.tallies, self.inputs = single.tallies, inputs

    def method_for(self, routine: Routine, code: Code) -> Method:
        sorts = [self._as_object(each) for each in routine.sorts]
        if routine.is_constructor or routine.effect == "makes":
            return Method(routine.title, sorts, self.objects, code, constructor=True)
        if routine.effect == "changes":
            return Method(routine.title, sorts, self.objects, code, "does", constructor=True)
        return Method(routine.title, sorts, None, code)

    def _as_object(self, sort: Sort) -> Sort:
        options = sort.options if isinstance(sort, Unions) else [sort]
        kinds = [each.kind for each in options if isinstance(each, Constructed)]
        return self.objects if self.unit.kind in kinds else sort

    def starts(self) -> list[Program]:
        """The first calls of each method that were accepted on new objects."""
        creator = self.methods[self.unit.routines[0]]
        return [
            [Call(creator, row[0], 0), Call(method, (0, *row[1:]), 0)]
            for routine, method in self.methods.items()
            if method.objects == [0] and method.gives_object
            for row in self.inputs[routine].accepted[:_MOST_STARTS]
        ]

    def improved(
        self, method: Method, args: tuple[Any, ...], walker: Walker
    ) -> tuple[Any, ...] | None:
        """The drawn arguments if the precondition accepts them, or else others that it does."""
        routine, draws = self.routines[method], walker.draws
        if not routine.has_precondition and draws.chance(0.8):
            return args
        if len(args) == len(method.objects):
            return args if self._allows(method, args, walker) else None
        if draws.chance(0.8) and self._allows(method, args, walker):
            return args
        related, inputs = draws.related, self.inputs[routine]
        if method.receiver is not None:
            subject = walker.run.objects[args[method.receiver]]
            bounds = plain_values(holdings(tuple(routine.bounds_of(subject.real)))[1:])
            draws.related = self.by_sort(bounds or subject.state.values)
        try:
            for _ in range(_TRIES):
                is_known = inputs.accepted and draws.chance(0.3)
                row = draws.pick(inputs.accepted) if is_known else inputs.draw(draws)
                other = tuple(args[at] if at in method.objects else e for at, e in enumerate(row))
                if self._allows(method, other, walker):
                    return other
        finally:
            draws.related = related
        return None

    def _allows(self, method: Method, args: Sequence[Any], walker: Walker) -> bool:
        routine, parts = self.routines[method], list(zip(method.sorts, args, strict=True))
        self.effort += 1
        if not self.unit.can_afford(routine.parameters, parts):
            return False
        if not routine.has_precondition:
            return True
        objects = walker.run.objects
        try:
            reals = [objects[e].real if sort.is_object else sort.to_python(e) for sort, e in parts]
        except NotOfSort:
            return False
        return self.accepts(routine, reals)

"""What all the routines of one module share: names, the user's values, objects and the solver."""

import builtins
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from inspect import Parameter
from types import ModuleType

from gent.analysis.solver.points import PointFinder
from gent.contracts.draws import Draw, NoValue
from gent.contracts.hints import Hints, hints_from
from gent.contracts.histories import Driver
from gent.contracts.inputs import Inputs
from gent.contracts.own_values import OwnValues, read_own_values
from gent.contracts.routines import (
    Routine,
    classes_of,
    constructor_of,
    invariants_of,
    methods_of,
    private_methods_of,
)
from gent.contracts.shapes import Choice, Instance, Scalar, Shape, ShapeReader
from gent.contracts.sources import with_helpers
from gent.contracts.spelling import Speller
from gent.runtime.contracts import OutOfTime, cpu_limit


@dataclass(frozen=True)
class Effort:
    goals: int  # For each routine, as are the next two.
    pairs: int
    draws: int
    walks: int  # For each class: the histories that are written out,
    explored: int  # and the calls made in search of one that fails.


EFFORTS = {
    "quick": Effort(30, 60, 10, 3, 300),
    "normal": Effort(100, 250, 40, 8, 1200),
    "thorough": Effort(400, 2000, 400, 40, 30_000),
}


class ModuleCatalogue:
    def __init__(
        self, module: ModuleType, values: Sequence[str], effort: Effort, seed: int
    ) -> None:
        self.module, self.effort, self.seed = module, effort, seed
        self.classes = list(classes_of(module))
        self.speller = Speller()
        self.reader = ShapeReader(self.speller)
        self.finder = PointFinder()
        self.given = [read_own_values(each, module, self.speller) for each in values]
        self.used: set[OwnValues] = set()
        self.targets: dict[str, None] = {}  # What `--value` could have named.
        self._drivers: dict[type, Driver] = {}
        self._objects: dict[type, list[str]] = {}
        self._by_type: dict[type, list[OwnValues]] = {}
        for each in self.given:
            kind = vars(module).get(each.target, vars(builtins).get(each.target))
            if isinstance(kind, type):
                self._by_type.setdefault(kind, []).append(each)

    def inputs(self, routine: Routine) -> Inputs:
        return Inputs(routine, _hints([routine]), self)

    def driver(self, kind: type) -> Driver:
        if kind not in self._drivers:
            routines = [constructor_of(kind), *methods_of(kind)]
            hints = _hints([*routines, *private_methods_of(kind)], kind)
            constructor, *methods = (Inputs(each, hints, self) for each in routines)
            self._drivers[kind] = Driver(kind, constructor, methods, self)
        return self._drivers[kind]

    def own(self, shape: Shape) -> tuple[list[str], bool]:
        if not self._by_type:
            return [], False
        kind = shape.kind if isinstance(shape, Scalar | Choice | Instance) else None
        return self._merged(self._by_type.get(kind, []) if kind else [])

    def own_for(self, routine: Routine, parameter: Parameter) -> tuple[list[str], bool]:
        target = f"{routine.title}.{parameter.name}"
        self.targets[target] = None
        annotation = getattr(parameter.annotation, "__name__", parameter.annotation)
        shape = self.reader.of_parameter(routine, parameter)
        # A type that gent has no values for is known only by the name in the annotation.
        targets = (
            [target] if isinstance(shape, Scalar | Choice | Instance) else [target, annotation]
        )
        return self._merged([each for each in self.given if each.target in targets])

    def fields(self, kind: type) -> dict[str, Shape]:
        return self.driver(kind).constructor.fields

    def objects(self, kind: type) -> list[str]:
        if kind not in self._objects:
            self._objects[kind] = []  # An object may need another of its own class.
            self._objects[kind] = self.driver(kind).samples()
        return self._objects[kind]

    def offer(self, kind: type, objects: list[str]) -> None:
        """Objects to make do with, while their class's later states are being found."""
        self._objects[kind] = objects

    def construct(self, kind: type, draw: Draw, path: str) -> str:
        driver, known = self.driver(kind), self.objects(kind)
        if not driver.constructor.lacking and (draw.is_fixed(path) or draw.random.random() < 0.6):
            huge, draw.huge = draw.huge, False
            row = driver.constructor.arguments(draw, f"{path or '?'}.")
            draw.huge = huge
            if driver.constructor.is_affordable(row) and driver.constructor.accepts(row):
                with suppress(Exception, OutOfTime), cpu_limit(1):
                    self.speller.evaluate(text := driver.creation(row))
                    return text
        if not known:
            raise NoValue
        return draw.random.choice(known)

    def _merged(self, given: list[OwnValues]) -> tuple[list[str], bool]:
        self.used.update(given)
        return [text for each in given for text in each.texts], any(each.only for each in given)


def _hints(routines: list[Routine], kind: type | None = None) -> Hints:
    contracts = [contract for each in routines for contract in each.contracts]
    contracts += invariants_of(kind) if kind else []
    functions = [*(each.condition for each in contracts), *(each.body for each in routines)]
    functions += [each for base in (kind.__mro__ if kind else ()) for each in vars(base).values()]
    return hints_from(with_helpers(*functions))

"""The arguments to call one routine with, and which of them its precondition accepts."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Any

from gent.analysis.solver.points import Point
from gent.contracts.draws import Draw, NoValue
from gent.contracts.goals import Precondition
from gent.contracts.hints import Hints
from gent.contracts.lattice import Lattice
from gent.contracts.meanings import Known, Part, Scope
from gent.contracts.pairwise import pairwise_rows
from gent.contracts.pools import HUGE, pool
from gent.contracts.routines import Routine
from gent.contracts.shapes import INTEGER, Either, Instance, Scalar, Shape, Unknown
from gent.contracts.sources import leading_parts
from gent.contracts.spelling import Row, literal
from gent.contracts.translation import Translator
from gent.runtime.contracts import OutOfTime, cpu_limit

if TYPE_CHECKING:
    from gent.contracts.catalogue import ModuleCatalogue

Nearby = Mapping[Shape, list[str]]

ITSELF = "<the receiver>"  # In a history, in place of an argument.

_LARGEST_SIZE = 10_000
_LARGEST_IF_EXPONENTIAL = 20
_NUMBER = re.compile(r"(?<![\w.'])\d+(?![\w.'])")
_TRIES_AT_A_POINT = 25
_TRIES_FOR_A_DRAW = 15


@dataclass
class Tally:
    meaningful: int = 0
    meaningless: int = 0

    def count(self, accepted: bool) -> bool:
        self.meaningful += accepted
        self.meaningless += not accepted
        return accepted


class Inputs:
    def __init__(self, routine: Routine, hints: Hints, catalogue: "ModuleCatalogue") -> None:
        self.routine, self.hints, self.catalogue = routine, hints, catalogue
        self.random = Random(f"{catalogue.seed} {routine.title} {routine.kind}")
        self.own = {each.name: catalogue.own_for(routine, each) for each in routine.parameters}
        self.lacking = ""  # Why the routine cannot be called at all.
        self.tally = Tally()
        self._skips_large = False  # Whether a boundary was too costly to try.
        self.errors: Counter[str] = Counter()  # What the precondition itself raised.
        self._verdicts: dict[Row, bool] = {}
        self._lattice: Lattice | None = None
        self.fields: dict[str, Shape] = {}
        self.parameters: list[Parameter] = []
        for parameter in routine.parameters:
            shape = catalogue.reader.of_parameter(routine, parameter)
            is_positional = parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.POSITIONAL_ONLY)
            if is_positional and len(self.parameters) < routine.parameters.index(parameter):
                continue  # An earlier argument is left to its default.
            if not isinstance(shape, Unknown) or self.own[parameter.name][0]:
                self.parameters.append(parameter)
                self.fields[parameter.name] = shape
            elif (
                parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL
            ):
                self.lacking = self.lacking or (
                    f"no values for `{parameter.name}`, since {shape.reason}; "
                    f"give some with --value '{routine.title}.{parameter.name}=[...]'"
                )

    @cached_property
    def pools(self) -> list[list[str]]:
        pools = []
        for parameter in self.parameters:
            own, only = self.own[parameter.name]
            fixed = [] if only else pool(self.fields[parameter.name], self.catalogue)
            if type(parameter.default) in (int, float, bool, str, bytes, type(None)) and not only:
                fixed = [*fixed, literal(parameter.default)]
            pools.append(list(dict.fromkeys([*fixed, *own])))
        return pools

    @property
    def kept_small(self) -> list[str]:
        """The arguments that would have had large values, if those did not seem costly."""
        names = [name for name in self.fields if name in self.hints.sizes]
        if self._skips_large:
            return names
        numbers = [name for name in names if self.fields[name] == INTEGER]
        if self.routine.kind != "function" or not numbers:
            return []
        precondition = self._precondition(None)
        return [name for name in numbers if precondition.allows_past(name, _LARGEST_SIZE)]

    def rows(self) -> list[Row]:
        """The meaningful inputs of a function or a constructor, the shortest first."""
        effort = self.catalogue.effort
        found = [*self.own_rows(), *self.solved(effort.goals)]
        found += islice(pairwise_rows(self._narrowed(), self.counted, self.random), effort.pairs)
        found += self._with_constants(found)
        wanted = len(found) + effort.draws * (2 if len(found) < effort.draws else 1)
        for draw in (self.draw, self.draw_inside):
            drawn = (draw() for _ in range(effort.draws * _TRIES_FOR_A_DRAW))
            fresh = (r for r in drawn if r and r not in self._verdicts and self.counted(r))
            found += islice(fresh, wanted - len(found))
        found += list(self._each_of_few(found))
        found += self._neighbours(found, effort.draws if len(found) < effort.draws else 0)
        rows = sorted(dict.fromkeys(found), key=lambda row: sum(map(len, row)))
        return [row for row in rows if self.is_affordable(row)] or rows[:3]

    def pools_alone(self) -> Tally:
        """What pairs of the fixed values would give with no help, as in JMLUnitNG."""
        tally = Tally()
        for row in self.pooled_rows():
            tally.count(self.accepts(row))
        return tally

    def pooled_rows(self) -> list[Row]:
        rows = pairwise_rows(self.pools, lambda _: True, Random(0)) if all(self.pools) else ()
        return list(islice(rows, self.catalogue.effort.pairs))

    def own_rows(self, receiver: Any = None) -> Iterator[Row]:
        """Each of the user's values gets a row, however narrow the precondition is."""
        for at, parameter in enumerate(self.parameters):
            by_type = self.catalogue.own(self.fields[parameter.name])[0]
            for text in [*self.own[parameter.name][0], *by_type]:
                for _ in range(_TRIES_AT_A_POINT if text in self.pools[at] else 0):
                    row = self.draw()
                    if row and self.counted(row := _with(row, at, text), receiver):
                        yield row
                        break

    def solved(self, most: int, receiver: Any = None) -> Iterator[Row]:
        found = self._precondition(receiver).points(most)
        for point in {tuple(each.items()): each for each in found}.values():
            tried = set()
            for _ in range(_TRIES_AT_A_POINT):
                row = self.draw(point)
                self._skips_large |= bool(row and not self.is_affordable(row))
                if row and row not in tried and self.counted(row, receiver):
                    yield row
                    break
                tried.add(row)

    def draw(self, point: Point | None = None, nearby: Nearby | None = None) -> Row | None:
        known = {shape: list(texts) for shape, texts in (nearby or {}).items()}
        draw = Draw(self.catalogue, self.random, self.hints, point or {}, known)
        with suppress(NoValue):
            return self.arguments(draw)
        return None

    def draw_inside(self, receiver: Any = None) -> Row | None:
        """A draw from among z3's solutions, for a precondition that is too narrow for chance."""
        lattice = self._lattice_for(receiver)
        return self.draw(lattice.pick(self.random)) if lattice else None

    def with_itself(self, row: Row, receiver: Any) -> Row:
        """The row with the receiver as an argument too, if its type and the precondition allow."""
        for at, shape in enumerate(self.fields.values()):
            options = shape.options if isinstance(shape, Either) else [shape]
            fits = any(isinstance(s, Instance) and isinstance(receiver, s.kind) for s in options)
            is_free = not self.own[self.parameters[at].name][1] and not self.catalogue.own(shape)[1]
            if fits and is_free and self.counted(_with(row, at, ITSELF), receiver):
                return _with(row, at, ITSELF)
        return row

    def arguments(self, draw: Draw, prefix: str = "") -> Row:
        texts = {}
        # Collections come first, so that a number can be one of their elements or indexes.
        for name, shape in sorted(self.fields.items(), key=lambda f: isinstance(f[1], Scalar)):
            own, only = self.own[name]
            if not prefix:
                draw.huge = self.routine.kind == "function" and name not in self.hints.sizes
            if only or isinstance(shape, Unknown) or (own and draw.random.random() < 0.2):
                texts[name] = draw.random.choice(own)
            else:
                texts[name] = draw.value(shape, prefix + name)
        return tuple(texts[each.name] for each in self.parameters)

    def is_affordable(self, row: Row) -> bool:
        """A number that the code counts up to, or allocates, stays small, or is the user's."""
        for parameter, text in zip(self.parameters, row, strict=True):
            if parameter.name in self.hints.sizes and text not in self.own[parameter.name][0]:
                is_deep = self.hints.is_exponential and self.fields[parameter.name] == INTEGER
                most = _LARGEST_IF_EXPONENTIAL if is_deep else _LARGEST_SIZE
                if any(int(digits) > most for digits in _NUMBER.findall(text)):
                    return text in self.catalogue.own(self.fields[parameter.name])[0]
        return True

    def accepts(self, row: Row, receiver: Any = None) -> bool:
        """Whether the arguments can be made, and the precondition holds for them."""
        if receiver is None and row in self._verdicts:
            return self._verdicts[row]
        try:
            arguments = self._arguments(row, receiver)
        except (Exception, OutOfTime):
            return False
        groups = self.routine.preconditions
        return not groups or any(self._all_hold(group, arguments) for group in groups)

    def is_open(self, receiver: Any) -> bool:
        """False if the object's state turns the call away, whatever the arguments."""
        if not self._state_guards:
            return True
        with suppress(Exception, OutOfTime), cpu_limit(1):
            return any(all(guard(receiver) for guard in group) for group in self._state_guards)
        return True

    @cached_property
    def _state_guards(self) -> list[list[Callable[[Any], Any]]]:
        name = self.routine.implicit or "self"
        groups = [
            [guard for each in group if (guard := leading_parts(each.condition, name))]
            for group in self.routine.preconditions
        ]
        return groups if all(groups) else []

    def counted(self, row: Row, receiver: Any = None) -> bool:
        if receiver is not None:
            return self.tally.count(self.accepts(row, receiver))
        if row not in self._verdicts:
            accepted = self.is_affordable(row) or not self.tally.meaningful
            self._verdicts[row] = accepted and self.tally.count(self.accepts(row))
        return self._verdicts[row]

    def _lattice_for(self, receiver: Any) -> Lattice:
        """The first state to need one stands for the rest."""
        if self._lattice is None:
            self._lattice = Lattice(list(self._precondition(receiver).landmarks()))
        return self._lattice

    def _each_of_few(self, rows: list[Row]) -> Iterator[Row]:
        """Where the precondition leaves a number few values, a row for each that has none yet."""
        lattice, names = self._lattice_for(None), list(self.fields)
        for name, value in lattice.few_values():
            if self.fields.get(name) != INTEGER:
                continue
            if all(row[names.index(name)] != str(value) for row in rows):
                points = (
                    lattice.pick(self.random) | {name: value} for _ in range(_TRIES_FOR_A_DRAW)
                )
                drawn = filter(None, map(self.draw, points))
                yield from islice(filter(self.counted, drawn), 1)

    def _precondition(self, receiver: Any) -> Precondition:
        catalogue, routine = self.catalogue, self.routine
        scope: Scope = {name: Part(name, shape) for name, shape in self.fields.items()}
        for parameter in routine.parameters:
            scope.setdefault(parameter.name, Known(parameter.default))
        if routine.implicit:
            scope[routine.implicit] = Known(routine.owner if receiver is None else receiver)
        translator = Translator(catalogue.fields, catalogue.speller.evaluate)
        return Precondition(routine, scope, translator, catalogue.finder)

    def _arguments(self, row: Row, receiver: Any) -> dict[str, Any]:
        routine, evaluate = self.routine, self.catalogue.speller.evaluate
        arguments = {p.name: p.default for p in routine.parameters if p.default is not p.empty}
        positional, named = [], {}
        if routine.implicit:
            positional.append(routine.owner if receiver is None else receiver)
            arguments[routine.implicit] = positional[0]
        for parameter, text in zip(self.parameters, row, strict=True):
            value = arguments[parameter.name] = receiver if text == ITSELF else evaluate(text)
            if parameter.kind is Parameter.VAR_POSITIONAL:
                positional += value
                # icontract gives such a name the first of its arguments.
                arguments[parameter.name] = value[0] if value else ()
            elif parameter.kind is Parameter.KEYWORD_ONLY:
                named[parameter.name] = value
            else:
                positional.append(value)
        return arguments | {"_ARGS": tuple(positional), "_KWARGS": named}

    def _all_hold(self, contracts: list[Any], arguments: dict[str, Any]) -> bool:
        try:
            with cpu_limit(1):
                return all(_holds(each, arguments) for each in contracts)
        except (Exception, OutOfTime) as raised:
            self.errors[type(raised).__name__] += 1
            return False

    def _narrowed(self) -> list[list[str]]:
        """The pools without the values that a condition on one argument alone turns away."""
        groups, narrowed = self.routine.preconditions, []
        for parameter, texts in zip(self.parameters, self.pools, strict=True):
            group = groups[0] if len(groups) == 1 and len(self.parameters) > 2 else []
            alone = [each for each in group if each.condition_args == [parameter.name]]
            evaluate = self.catalogue.speller.evaluate
            if alone and parameter.kind is not Parameter.VAR_POSITIONAL:
                texts = [t for t in texts if self._all_hold(alone, {parameter.name: evaluate(t)})]
            narrowed.append(texts)
        return narrowed if all(narrowed) else [[]]

    def _with_constants(self, rows: list[Row]) -> list[Row]:
        """Each constant of the code, and each huge number, in a row that was meaningful."""
        found: list[Row] = []
        for at, parameter in enumerate(self.parameters):
            shape = self.fields[parameter.name]
            if not isinstance(shape, Scalar) or self.own[parameter.name][1]:
                continue
            constants = list(self.hints.constants[shape.kind])
            if shape == INTEGER and self.routine.kind == "function":
                constants += HUGE * (parameter.name not in self.hints.sizes)
            for value in constants if not self.catalogue.own(shape)[1] else ():
                others = self.random.sample(rows, min(len(rows), 3))
                found += islice(
                    filter(self.counted, (_with(r, at, literal(value)) for r in others)), 1
                )
        return found

    def _neighbours(self, rows: list[Row], wanted: int) -> Iterator[Row]:
        """Where meaningful inputs are rare, more are likely one argument away from them."""
        known = list(rows)
        for _ in range(wanted * _TRIES_FOR_A_DRAW if rows and len(self.parameters) > 1 else 0):
            drawn, at = self.draw(), self.random.randrange(len(self.parameters))
            row = drawn and _with(self.random.choice(known), at, drawn[at])
            if row and row not in self._verdicts and self.counted(row):
                known.append(row)
                yield row
            if len(known) >= len(rows) + wanted:
                return


def _holds(contract: Any, arguments: dict[str, Any]) -> bool:
    given = {name: arguments[name] for name in contract.condition_args if name in arguments}
    verdict = contract.condition(**given)
    if inspect.iscoroutine(verdict):
        import asyncio

        verdict = asyncio.run(verdict)
    return bool(verdict)


def _with(row: Row, at: int, text: str) -> Row:
    return (*row[:at], text, *row[at + 1 :])

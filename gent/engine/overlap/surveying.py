"""What can overlap, and where: the states that an object reaches, and its atomic methods."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, MappingView, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from ..guards.wall import Blocked
from ..methods import Method, state_after
from ..oracles.base import Expected, Violation
from ..programs import Call, Program, Step, moved, targets
from ..running import Run
from ..search.base import Search
from ..search.insides import insides
from ..sorts import Draws, ListOf, Sort
from .atomic import is_one_call
from .executing import Stage
from .linearizing import Linearizer, World
from .scheduling import Abandoned
from .sections import by_caller, caller_positions

_TRIES = 24  # To draw a walk's next call.
_REDRAWS = 5  # Of a call that the state does not allow.
_WALKS = 40
_LENGTHS = (3, 4, 5, 2, 6)
_FIRST_STARTS = 8  # The rest are found only if the first scenarios pass.


class Start(NamedTuple):
    program: tuple[Step, ...]  # It builds object 0.
    state: Any
    size: int
    shape: Hashable  # Two ways to one state are both kept if they leave insides of other shapes.


class Survey:
    """Of one sort of object. If `concurrent` names operations, only those are atomic."""

    def __init__(
        self, search: Search, stage: Stage, sort: Sort, concurrent: Collection[str]
    ) -> None:
        self.search, self.stage, self.oracle, self.sort = search, stage, stage.oracle, sort
        self.draws = Draws(f"{search.seed} overlap")
        self.draws.size = 2
        self.model = Linearizer(self.oracle, [0, 1], stage.blocking)
        self.creators = [each for each in search.creators(sort) if not each.objects]
        own = [
            each
            for each in search.methods_of(sort)
            if all(each.sorts[at] is sort for at in each.objects)
            and (each.result is sort or not each.gives_object)
        ]
        self.movers = [each for each in own if each.gives_object and len(each.objects) == 1]
        self._allowed: dict[Method, list[Call]] = {}  # Calls that some state has allowed.
        self.starts: list[Start] = []  # The smallest first.
        self._unseen = self.reach(self._programs(search.starts))
        self.find_more_starts(_FIRST_STARTS)
        self.in_place: list[Method] = []  # Those that can be called on a shared object.
        self.atomic: list[Method] = []
        for method in own:
            self._classify(method, may_overlap=not concurrent or method.operation in concurrent)
        self.changers = [each for each in self.atomic if each.gives_object]
        self.distinct = list({each.code.text: each for each in self.atomic}.values())

    def find_more_starts(self, most: int | None = None) -> None:
        if found := list(islice(self._unseen, most)):
            shortest = {each.shape: each for each in (*self.starts, *found)}
            self.starts = sorted(shortest.values(), key=lambda e: (e.size, len(e.program)))

    def any_method(self) -> Method:
        return self.draws.pick([*self.atomic, *self.changers, *self.changers])

    def blocked(self, start: Start) -> list[Call]:
        """Some calls that wait in this state."""
        world = (start.state,)
        calls = [self.draw(each, world, caller=1) for each in self.distinct for _ in range(3)]
        return [call for call in calls if self.model.predict(world, call).blocks]

    def draw(
        self,
        method: Method,
        world: World,
        others: Sequence[Call] = (),
        spread: int = 3,
        caller: int = 0,
    ) -> Call:
        """A call that this world allows if one is soon drawn, or else one that another has."""
        known = self._allowed.setdefault(method, [])
        has_choice = len(method.sorts) > len(method.objects) + len(caller_positions(method))
        for _ in range(_REDRAWS if has_choice else 1):
            self.search.overhead += 1
            call = by_caller(Call(method, self._arguments(method, world, others, spread)), caller)
            prediction = self.model.predict(world, call)
            if prediction.blocks or prediction.expected is not Expected.FORBIDDEN:
                known.append(call)
                return call
        if known and max((earlier := self.draws.pick(known)).uses, default=-1) < len(world):
            return by_caller(earlier, caller)
        return call

    def _arguments(
        self, method: Method, world: World, others: Sequence[Call], spread: int
    ) -> tuple[Any, ...]:
        """They tend to matter in this world. Keys tend to be those of the other calls too."""
        draws, args = self.draws, []
        draws.spread = spread
        first = draws.below(len(world))
        draws.related = related = self.oracle.relevant(world[first]) if world else {}
        key_sort = next((each for each in method.sorts if not each.is_object), None)
        for at, sort in enumerate(method.sorts):
            theirs = _values(others, sort, at) if sort is key_sort or draws.chance(0.3) else ()
            if sort.is_object:
                args.append(first if at == method.receiver else (first + 1) % len(world))
            elif theirs and draws.chance(draws.affinity):
                args.append(draws.pick(theirs))
            elif related.get(sort) and draws.chance(0.5):
                args.append(draws.pick(related[sort]))
            elif draws.chance(0.4 if isinstance(sort, ListOf) else 0.85):
                args.append(draws.pick(sort.small(spread + 1)))
            else:
                args.append(draws.value(sort))
        return tuple(args)

    def walk(self, length: int, grows: bool, spread: int = 3) -> Iterator[Program]:
        """Each beginning of a walk of the model alone."""
        program: tuple[Step, ...] = ()
        world: World = ()
        while len(program) < length:
            if (step := self._step(world, grows, spread)) is None:
                return
            call, world = step
            program += (call._replace(target=0),)
            yield program

    def with_a_call_doubled(self, program: Program) -> Program:
        """The second time, one of its values is drawn again."""
        at = self.draws.below(len(program))
        call: Any = program[at]
        args = list(call.args)
        if call.method.values:
            place, sort = self.draws.pick(call.method.values)
            args[place] = self.draws.pick(sort.small(6))
        return (*program[: at + 1], call._replace(args=tuple(args)), *program[at + 1 :])

    def foresee(self, program: Program) -> Start | None:
        """Where the model expects it to lead, if it expects each call to be accepted."""
        world: World = ()
        for call in program:
            assert isinstance(call, Call)
            prediction = self.model.predict(world, call)
            if prediction.expected is not Expected.ACCEPTANCE or prediction.state is None:
                return None
            world = (prediction.state,)
        return Start(tuple(program), world[0], self.model.size(world), None) if world else None

    def reach(self, programs: Iterable[Program]) -> Iterator[Start]:
        """The states that the programs build, each again whenever a shorter one builds it."""
        tried: set[Program] = set()
        lengths: dict[Hashable, int] = {}
        for program in map(tuple, programs):
            if program in tried:
                continue
            tried.add(program)
            if (run := self._rehearse(program)) and (subject := run.objects[0]).sort is self.sort:
                shape = self.oracle.same_as(subject.state), len(insides(subject.real).fingerprint)
                if len(program) < lengths.get(shape, math.inf):
                    lengths[shape] = len(program)
                    yield Start(program, subject.state, self.model.size((subject.state,)), shape)

    def _programs(self, routes: Sequence[Program]) -> Iterator[Program]:
        """Short walks, of which half fill the object, and then routes to states that goals need."""
        for turn in range(_WALKS):
            length = _LENGTHS[turn % len(_LENGTHS)]
            yield from self.walk(length, grows=turn % 2 == 0, spread=min(1 + turn, 3))
        short = [each for each in routes if targets(each) and len(each) < 20]
        for route in short[:: 1 + len(short) // _WALKS]:
            aside = moved(route, 2)
            yield [step.renumbered({targets(aside)[-1]: 0}) for step in aside]

    def _step(self, world: World, grows: bool, spread: int) -> tuple[Call, World] | None:
        methods = self.movers if world else self.creators
        for _ in range(_TRIES if methods else 0):
            call = self.draw(self.draws.pick(methods), world, spread=spread)
            prediction = self.model.predict(world, call)
            if prediction.expected is Expected.ACCEPTANCE and prediction.state is not None:
                after = (prediction.state,)
                if not (grows and world) or self.model.size(after) > self.model.size(world):
                    return call, after
        return None

    def _classify(self, method: Method, may_overlap: bool) -> None:
        """Make one call of it, to see whether it keeps the object and what it gives."""
        if (run := self._try_alone(method)) is None:
            self.find_more_starts()
            if (run := self._try_alone(method)) is None:
                return
        real = run.objects[0].real
        keeps_object = method.style == "does" or not method.gives_object
        if method.style == "either":
            keeps_object = state_after(real, run.result) is real
        if not keeps_object:
            return
        self.in_place.append(method)
        is_lazy = isinstance(run.result, Iterator | MappingView)
        if may_overlap and not (is_lazy or method.is_wait) and is_one_call(method, type(real)):
            self.atomic.append(method)

    def _try_alone(self, method: Method) -> Run | None:
        for start in islice(cycle(self.starts), 4 * len(self.starts)):
            call = self.draw(method, (start.state,))
            if self.model.predict((start.state,), call).expected is Expected.ACCEPTANCE:
                if run := self._rehearse([*start.program, call]):
                    return run
        return None

    def _rehearse(self, program: Program) -> Run | None:
        """None unless it builds object 0. Other tests report a program that fails."""
        try:
            with Run(self.stage) as run:
                run.play(program)
        except (Violation, Abandoned, Blocked):
            return None
        finally:
            self.stage.control.reset()
        return run if 0 in run.objects else None


def _values(calls: Sequence[Call], sort: Sort, place: int) -> list[Any]:
    """Their arguments of this sort, with those at this place twice."""
    values = []
    for call in calls:
        for at, each in enumerate(call.method.sorts):
            if each is sort:
                values.append(call.args[at])
                if at == place:
                    values.append(call.args[at])
    return values

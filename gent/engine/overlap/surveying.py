"""What can overlap, and where: the states that an object reaches, and its atomic methods."""

from collections.abc import Collection, Iterable, Iterator, MappingView, Sequence
from typing import Any, NamedTuple

from ..guards.wall import Blocked
from ..methods import Method, state_after
from ..oracles.base import Expected, Violation
from ..programs import Call, Program, Step, moved, targets
from ..running import Run
from ..search.insides import insides
from ..sorts import Draws, Sort
from .atomic import is_one_call
from .linearizing import Linearizer, World
from .scheduling import Abandoned, Uncontrolled
from .sections import Stage, by_caller

TRIES = 12  # To draw a call that may be made.
WALKS = 40


class Start(NamedTuple):
    program: tuple[Step, ...]  # It builds object 0.
    state: Any
    size: int


class Survey:
    """Of one sort of object. If `concurrent` names operations, only those are atomic."""

    def __init__(self, stage: Stage, sort: Sort, concurrent: Collection[str], seed: str) -> None:
        self.stage, self.oracle, self.sort = stage, stage.oracle, sort
        self.draws = Draws(seed, spread=3)
        self.draws.size = 2
        self.model = Linearizer(self.oracle, [0, 1], stage.blocking)
        self.starts: list[Start] = []
        methods = [each for each in stage.system.methods if each not in stage.banned]
        self.creators = [each for each in methods if each.result is sort and not each.objects]
        own = [
            each
            for each in methods
            if each.owner is sort and all(each.sorts[at] is sort for at in each.objects)
        ]
        self.movers = [each for each in own if each.result is sort and len(each.objects) == 1]
        self.concurrent = concurrent
        self.candidates = [e for e in own if e.result is sort or not e.gives_object]
        self.in_place: list[Method] = []  # Those that can be called on a shared object.
        self.atomic: list[Method] = []
        self.distinct: list[Method] = []  # Of those, the last with each line of code.

    def prepare(self, routes: Sequence[Program]) -> None:
        """Find the states to start from, and try each method alone to see what it is."""
        programs: list[Program] = []
        short = [moved(each, 2) for each in routes if targets(each) and len(each) < 20]
        for route in short[:: 1 + len(short) // WALKS]:
            programs.append([step.renumbered({targets(route)[-1]: 0}) for step in route])
        for turn in range(WALKS if self.creators else 0):
            programs += self.walk(1 + turn % 6, grows=False)
        self.starts = sorted(self.reach(programs), key=lambda e: (e.size, len(e.program)))
        for method in self.candidates:
            self._classify(method)
        self.distinct = list({each.code.text: each for each in self.atomic}.values())

    def draw(self, method: Method, world: World, others: Sequence[Call] = ()) -> Call:
        draws, args = self.draws, []
        first = draws.below(len(world))
        related = self.oracle.relevant(world[first]) if world else {}
        for at, sort in enumerate(method.sorts):
            theirs = [
                arg
                for call in others
                for each, arg in zip(call.method.sorts, call.args, strict=True)
                if each is sort
            ]
            if sort.is_object:
                args.append(first if at == method.receiver else (first + 1) % len(world))
            elif theirs and draws.chance(draws.affinity):
                args.append(draws.pick(theirs))
            elif related.get(sort) and draws.chance(0.5):
                args.append(draws.pick(related[sort]))
            elif draws.chance(0.85):
                args.append(draws.pick(sort.small(draws.spread + 1)))
            else:
                args.append(draws.value(sort))
        return by_caller(Call(method, tuple(args)), 0)

    def walk(self, length: int, grows: bool) -> Iterator[Program]:
        """Each beginning of a walk of the model alone."""
        draws, program = self.draws, list[Step]()
        world: World = ()
        for _ in range(length):
            for _ in range(3 * TRIES if self.movers or not world else 0):
                draws.spread = 2 * length if grows else 3
                call = self.draw(draws.pick(self.movers if world else self.creators), world)
                prediction, draws.spread = self.model.predict(world, call), 3
                if prediction.expected is not Expected.ACCEPTANCE or prediction.state is None:
                    continue
                if not (grows and world) or self.size(prediction.state) > self.size(world[0]):
                    program.append(call._replace(target=0))
                    world = (prediction.state,)
                    yield tuple(program)
                    break
            else:
                return

    def size(self, state: Any) -> int:
        return self.oracle.size(state) or 0

    def reach(self, programs: Iterable[Program]) -> Iterator[Start]:
        """Two ways to one state are both kept if they leave insides of different shapes."""
        reached = set()
        for program in dict.fromkeys(map(tuple, programs)):
            subject = self.rehearse(program)[0]
            if subject and subject.sort is self.sort:
                key = (self.oracle.same_as(subject.state), len(insides(subject.real).fingerprint))
                if key not in reached:
                    reached.add(key)
                    yield Start(program, subject.state, self.size(subject.state))

    def _classify(self, method: Method) -> None:
        for turn in range(4 * len(self.starts)):
            start = self.starts[turn % len(self.starts)]
            call = self.draw(method, (start.state,))
            if self.model.predict((start.state,), call).expected is not Expected.ACCEPTANCE:
                continue
            subject, run = self.rehearse([*start.program, call])
            if subject is None:
                continue
            changes = method.style == "does" or not method.gives_object
            if method.style == "either":
                changes = state_after(subject.real, run.result) is subject.real
            if changes:
                self.in_place.append(method)
                is_lazy = isinstance(run.result, Iterator | MappingView)
                if is_one_call(method, type(subject.real)) and not (is_lazy or method.is_wait):
                    if not self.concurrent or method.operation in self.concurrent:
                        self.atomic.append(method)
            return

    def rehearse(self, program: Program) -> tuple[Any, Run]:
        """Object 0 after a program, or None if that fails, which other tests will report."""
        run = Run(self.stage)
        try:
            with run:
                run.play(program)
        except (Violation, Abandoned, Blocked, Uncontrolled):
            return None, run
        finally:
            self.stage.control.reset()
        return run.objects.get(0), run

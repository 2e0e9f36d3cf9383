"""Choosing what to overlap: a state to start from, a few calls for each caller, and calls after."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, MappingView, Sequence
from itertools import chain, combinations_with_replacement, count, pairwise, zip_longest
from operator import itemgetter
from typing import Any, NamedTuple

from ..guards.wall import Blocked
from ..methods import Method, state_after
from ..oracles.base import Expected, Violation
from ..programs import Call, Look, Program, Step, moved, targets
from ..running import Run
from ..search.insides import insides
from ..sorts import Draws, Sort
from .atomic import is_one_call
from .linearizing import Linearizer, World
from .scheduling import Abandoned, Uncontrolled
from .sections import Overlap, Stage, by_caller

_TRIES = 12  # To draw a call that may be made.
_WAYS = 3  # In which a call is set against each method.
_REPEATS = 5  # Of each such way.
_WALKS = 40
_LARGEST = 70  # The size to which one object is grown.
_PROBES = 10  # Changes after a section, to bring out harm that no observer shows at once.


class Start(NamedTuple):
    program: tuple[Step, ...]  # It builds object 0.
    state: Any
    size: int


class Draft(NamedTuple):
    starts: list[Start]  # One for each object.
    callers: list[list[Call]]


class Scenarios:
    """Programs that end in an Overlap on one sort's objects."""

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
        for route in short[:: 1 + len(short) // _WALKS]:
            programs.append([step.renumbered({targets(route)[-1]: 0}) for step in route])
        for turn in range(_WALKS if self.creators else 0):
            programs += self._walk(1 + turn % 6, grows=False)
        self.starts = sorted(self._reach(programs), key=lambda e: (e.size, len(e.program)))
        for method in self.candidates:
            self._classify(method)
        self.distinct = list({each.code.text: each for each in self.atomic}.values())

    def pairs(self) -> Iterator[Program | None]:
        """One call for each of two callers: every two methods in turn, each time in a new way."""
        pairs = list(combinations_with_replacement(self.distinct, 2))
        pairs.sort(key=lambda pair: -sum(each.gives_object for each in pair))
        tried: Counter[Hashable] = Counter()
        known: list[dict[Any, Draft]] = [{} for _ in pairs]
        for turn in count():
            before = tried.total()
            for (one, other), ways in zip(pairs, known, strict=True):
                if one.gives_object or other.gives_object or turn % 3 == 0:
                    ways |= self._ways([[one], [other]])
                    way = min(ways, key=lambda each: (tried[each], each[0]), default=None)
                    if way and tried[way] < _REPEATS:
                        tried[way] += 1
                        yield self._program(ways[way])
            if turn % 3 == 0 and tried.total() == before:
                return

    def _ways(self, plan: list[list[Method]], *given: Any) -> dict[Any, Draft]:
        """Drafts of two calls, one for each interplay. A start and a first call may be given."""
        drafts = (self._draft(plan, (), *given) for _ in range(_TRIES))
        return {self._interplay(each): each for each in drafts if each}

    def _interplay(self, draft: Draft) -> tuple[Any, ...]:
        """How two calls bear on each other, by the model. It starts with how dull they are."""
        (one,), (other,) = draft.callers
        start, marks, shown, ends = tuple(e.state for e in draft.starts), [], set(), set()
        for order in ((one, other), (other, one)):
            world = start
            for call in order:
                prediction = self.model.predict(world, call)
                before, world = world, self.model.updated(world, call, prediction.state)
                growth = sum(map(self._size, world)) - sum(map(self._size, before))
                marks.append((prediction.expected, world != before, growth))
                shown.add((call is one, repr(prediction.shown)))
            ends.add(tuple(map(self.oracle.same_as, world)))
        dullness = -len(shown) - len(ends) - sum(changes for _, changes, _ in marks[::2])
        alike = one.args[:2] == other.args[:2]
        return dullness, one.method, other.method, tuple(marks), len(shown), len(ends), alike

    def larger(self, callers: int) -> Iterator[Program | None]:
        """Up to three calls for each caller, from a few of the methods."""
        draws = self.draws
        changers = [each for each in self.atomic if each.gives_object]
        weighted = self.atomic + changers * 2
        waits = [
            (start, method)
            for start in self.starts
            for method in self.distinct
            if self.model.predict((start.state,), self._draw(method, (start.state,))).blocks
        ]
        while True:
            few = [draws.pick(weighted) for _ in range(2 + draws.below(4))]
            lengths = [draws.pick([1, 1, 2, 2, 3]) for _ in range(callers)]
            plan = [[draws.pick(few) for _ in range(length)] for length in lengths]
            start = None
            if waits and draws.chance(0.4):  # All wait but one, which may wake them.
                start, method = draws.pick(waits[: 1 + draws.below(len(waits))])
                plan[:-1] = [[method]] * (callers - 1)
                plan[-1] = [draws.pick(few[:2]) for _ in range(2 + draws.below(2))]
            draws.affinity = draws.pick([0.4, 0.9])
            draft, draws.affinity = self._draft(plan, few + changers, start), 0.4
            yield self._program(draft)

    def paths(self) -> Iterator[Program | None]:
        """Each way through a method's code, such as the one that resizes, against every method."""
        grown = self._reach(self._walk(_LARGEST, grows=True) if self.creators else ())
        # The call that makes the next size is the one that may cross a threshold.
        growing = ((start, [after.program[-1]]) for start, after in pairwise(grown))
        seen: set[Any] = set()
        both = zip_longest(growing, ((each, []) for each in self.starts))
        for start, steps in filter(None, chain.from_iterable(both)):
            calls: list[Any] = steps + [self._draw(each, (start.state,)) for each in self.distinct]
            for call in (by_caller(each, 1) for each in calls if each.method in self.atomic):
                self.stage.latest = None
                self._try([*start.program, Overlap(((call,),))])
                if (latest := self.stage.latest) and (
                    call.method,
                    latest.scheduler.path(),
                ) not in seen:
                    seen.add((call.method, latest.scheduler.path()))
                    for other in self.distinct:
                        ways = self._ways([[], [other]], start, call)
                        for way in sorted(ways, key=itemgetter(0))[:_WAYS]:
                            yield self._program(ways[way])
                yield None

    def _draft(
        self,
        plan: list[list[Method]],
        spare: Sequence[Method] = (),
        start: Start | None = None,
        first: Call | None = None,
    ) -> Draft | None:
        """Calls of the planned methods, or else of spare ones, that are allowed in every order."""
        draws = self.draws
        starts = [start or self.starts[int(draws.random() ** 2 * len(self.starts))]]
        callers: list[list[Call]] = [[] for _ in plan]
        if first:
            callers[0].append(first)
        if any(len(method.objects) > 1 for methods in plan for method in methods):
            starts.append(draws.pick(self.starts[: _WALKS // 2]))
        world = tuple(each.state for each in starts)
        for turn in range(3):
            for number, methods in enumerate(plan, 1):
                if turn < len(methods):
                    self._extend(callers, number, [methods[turn], *spare], world)
        return Draft(starts, callers) if sum(map(bool, callers)) > 1 else None

    def _program(self, draft: Draft | None) -> Program | None:
        if draft is None:
            return None
        after = self._after(tuple(each.state for each in draft.starts))
        prefix = [s.renumbered({0: n}) for n, e in enumerate(draft.starts) for s in e.program]
        return [*prefix, Overlap(tuple(map(tuple, draft.callers)), after)]

    def _extend(
        self, callers: list[list[Call]], number: int, methods: list[Method], world: World
    ) -> None:
        """Give a caller one more call, if there is one that is allowed in every order."""
        others = [call for calls in callers for call in calls]
        for method in methods * 2:
            callers[number - 1].append(by_caller(self._draw(method, world, others), number))
            if self.model.allows([world], callers):
                return
            callers[number - 1].pop()

    def _draw(self, method: Method, world: World, others: Sequence[Call] = ()) -> Call:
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

    def _after(self, world: World) -> tuple[Call | Look, ...]:
        steps: list[Call | Look] = [Look(number) for number in range(len(world))]
        movers = [each for each in self.in_place if each in self.movers]
        self.draws.spread = 8
        while movers and len(steps) < 2 * _PROBES:
            method = self.draws.pick(movers)
            for _ in range(1 + self.draws.below(4)):  # The same again drains, or overflows.
                call = self._draw(method, world)
                steps += [call, Look(call.uses[0])]
        self.draws.spread = 3
        return tuple(steps)

    def _walk(self, length: int, grows: bool) -> Iterator[Program]:
        """Each beginning of a walk of the model alone."""
        draws, program = self.draws, list[Step]()
        world: World = ()
        for _ in range(length):
            for _ in range(3 * _TRIES if self.movers or not world else 0):
                draws.spread = 2 * length if grows else 3
                call = self._draw(draws.pick(self.movers if world else self.creators), world)
                prediction, draws.spread = self.model.predict(world, call), 3
                if prediction.expected is not Expected.ACCEPTANCE or prediction.state is None:
                    continue
                if not (grows and world) or self._size(prediction.state) > self._size(world[0]):
                    program.append(call._replace(target=0))
                    world = (prediction.state,)
                    yield tuple(program)
                    break
            else:
                return

    def _size(self, state: Any) -> int:
        return self.oracle.size(state) or 0

    def _reach(self, programs: Iterable[Program]) -> Iterator[Start]:
        """Two ways to one state are both kept if they leave insides of different shapes."""
        reached = set()
        for program in dict.fromkeys(map(tuple, programs)):
            subject = self._try(program)[0]
            if subject and subject.sort is self.sort:
                key = (self.oracle.same_as(subject.state), len(insides(subject.real).fingerprint))
                if key not in reached:
                    reached.add(key)
                    yield Start(program, subject.state, self._size(subject.state))

    def _classify(self, method: Method) -> None:
        for turn in range(4 * len(self.starts)):
            start = self.starts[turn % len(self.starts)]
            call = self._draw(method, (start.state,))
            if self.model.predict((start.state,), call).expected is not Expected.ACCEPTANCE:
                continue
            subject, run = self._try([*start.program, call])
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

    def _try(self, program: Program) -> tuple[Any, Run]:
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

"""Choosing what to overlap: a state to start from, a few calls for each caller, and calls after."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, combinations_with_replacement, count, pairwise, zip_longest
from operator import itemgetter
from typing import Any, NamedTuple

from ..methods import Method
from ..programs import Call, Look, Program
from .linearizing import World
from .sections import Overlap, by_caller
from .surveying import TRIES, WALKS, Start, Survey

_WAYS = 4  # In which a call is set against each method.
_REPEATS = 5  # Of each such way.
_LARGEST = 70  # The size to which one object is grown.
_PROBES = 10  # Changes after a section, to bring out harm that no observer shows at once.


class Draft(NamedTuple):
    starts: list[Start]  # One for each object.
    callers: list[list[Call]]


class Scenarios(Survey):
    """Programs that end in an Overlap on one sort's objects."""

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
        drafts = (self._draft(plan, (), *given) for _ in range(TRIES))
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
                growth = sum(map(self.size, world)) - sum(map(self.size, before))
                marks.append((prediction.expected, world != before, growth))
                shown.add((call is one, repr(prediction.shown)))
            ends.add(tuple(map(self.oracle.same_as, world)))
        dullness = -len(shown) - len(ends) - sum(changes for _, changes, _ in marks[::2])
        used = {step.args[1:2] for step in draft.starts[0].program if isinstance(step, Call)}
        alike = one.args[:2] == other.args[:2], one.args[1:2] in used, other.args[1:2] in used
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
            if self.model.predict((start.state,), self.draw(method, (start.state,))).blocks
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
        grown = self.reach(self.walk(_LARGEST, grows=True) if self.creators else ())
        # The call that makes the next size is the one that may cross a threshold.
        growing = ((start, [after.program[-1]]) for start, after in pairwise(grown))
        seen: set[Any] = set()
        both: Any = zip_longest(growing, ((each, []) for each in self.starts))
        for start, steps in filter(None, chain.from_iterable(both)):
            calls: list[Any] = steps + [self.draw(each, (start.state,)) for each in self.distinct]
            for call in (by_caller(each, 1) for each in calls if each.method in self.atomic):
                self.stage.latest = None
                self.rehearse([*start.program, Overlap(((call,),))])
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
            starts.append(draws.pick(self.starts[: WALKS // 2]))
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
            callers[number - 1].append(by_caller(self.draw(method, world, others), number))
            if self.model.allows([world], callers):
                return
            callers[number - 1].pop()

    def _after(self, world: World) -> tuple[Call | Look, ...]:
        steps: list[Call | Look] = [Look(number) for number in range(len(world))]
        movers = [each for each in self.in_place if each in self.movers]
        self.draws.spread = 8
        while movers and len(steps) < 2 * _PROBES:
            method = self.draws.pick(movers)
            for _ in range(1 + self.draws.below(4)):  # The same again drains, or overflows.
                call = self.draw(method, world)
                steps += [call, Look(call.uses[0])]
        self.draws.spread = 3
        return tuple(steps)

"""Choosing what to overlap: a state to start from, a few calls for each caller, and calls after.

Each source of scenarios gives None where it has worked and has nothing yet, so that it takes turns.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations_with_replacement, count, cycle, islice, zip_longest
from typing import NamedTuple

from ..methods import Method
from ..programs import Call, Look, Program
from .interplay import Interplay, interplay, waiting
from .linearizing import World
from .paths import Path, Paths, single_calls
from .sections import Overlap, by_caller, caller_positions
from .surveying import Start, Survey

_DRAFTS = 6  # Of a scenario, to choose from.
_WATCHED = 60  # Single calls, between one rare path and the next.
_OPERANDS = 20  # A second object is in one of so many of the smallest states.
_PROBES = 10  # Changes after a section, to bring out harm that no observer shows at once.

Plan = list[list[Method]]  # For each caller.
Source = Iterator[Program | None]


class Draft(NamedTuple):
    starts: list[Start]  # One for each object.
    callers: list[list[Call]]


Drafts = dict[Interplay, Draft]


class Scenarios(Survey):
    """Programs that end in an Overlap on one sort's objects."""

    def pairs(self) -> Source:
        """Every two methods in turn, and two reads every third turn. A lively pattern recurs."""
        pairs = list(combinations_with_replacement(self.distinct, 2))
        pairs.sort(key=_likelihood, reverse=True)
        tried: Counter[Interplay] = Counter()
        known: list[Drafts] = [{} for _ in pairs]
        for turn in count():
            before = tried.total()
            for (one, other), drafts in zip(pairs, known, strict=True):
                if one.gives_object or other.gives_object or turn % 3 == 0:
                    drafts |= self._drafts([[one], [other]], 2 * _DRAFTS)
                    due = {e: draft for e, draft in drafts.items() if tried[e] <= e.liveliness}
                    yield self._best(due, tried)
            if turn % 3 == 0 and tried.total() == before:
                return

    def triples(self) -> Source:
        """One change against two calls, which may see two of its steps in the wrong order."""
        draws, tried = self.draws, Counter[Interplay]()
        while self.changers:
            drafts: Drafts = {}
            for _ in range(_DRAFTS):
                two = [draws.pick(self.distinct), draws.pick(self.distinct)]
                drafts |= self._drafts([[draws.pick(self.changers)], two], 1)
            yield self._best(drafts, tried)

    def paths(self) -> Source:
        """Each rare way through a method's code, such as one that resizes, against every method."""
        paths, calls = Paths(self), single_calls(self)
        tried: defaultdict[Path, Counter[Interplay]] = defaultdict(Counter)
        while True:
            watched = list(islice(calls, _WATCHED))
            for start, call in watched:
                paths.watch(start, call)
            if path := paths.next_due():
                start, call = path.visit()
                for other in self.distinct:
                    drafts = self._drafts([[], [other]], 2 * _DRAFTS, start=start, first=call)
                    yield self._best(drafts, tried[path])
            elif watched:
                yield None
            else:
                return

    def waits(self, callers: int) -> Source:
        """All callers wait but the last, which may wake them."""
        draws, tried = self.draws, Counter[Interplay]()
        blocked = [(start, [e.method for e in self._blocked(start)]) for start in self.starts]
        methods = [each for each in self.distinct if any(each in own for _, own in blocked)]
        while methods and self.changers:
            method = draws.pick(methods)
            places = [(start, own) for start, own in blocked if method in own]
            # Only the caller that holds a thing can give it up, so the last has to take it first.
            takes_hold = bool(caller_positions(method)) and draws.chance(0.5)
            length, goes_on = draws.pick([1, 2, 2, 2, 3]), draws.chance(0.15)
            drafts: Drafts = {}
            for _ in range(_DRAFTS):
                start, alike = draws.pick(places[: 1 + draws.below(len(places))])
                plan = [[method], *([draws.pick(alike)] for _ in range(callers - 2))]
                if goes_on:  # One that is woken may wake the next.
                    plan = [[*each, self.any_method()] for each in plan]
                plan.append([draws.pick(self.changers) for _ in range(length)])
                drafts |= self._drafts(plan, 1, self.changers, None if takes_hold else start)
            yield self._best(drafts, tried)

    def wakes(self, callers: int) -> Source:
        """Callers wait for unlike things, and each call of the last changes which could go on."""
        draws, tried = self.draws, Counter[Hashable]()
        places = [each for each in self.starts if self._blocked(each)]
        while places and self.changers:
            yield None
            start = draws.pick(places[: 1 + draws.below(len(places))])
            if not (unlike := dict.fromkeys(self._blocked(start) + self._blocked(start))):
                continue
            shuffled = cycle(sorted(unlike, key=lambda _: draws.random()))
            waiters = [[by_caller(next(shuffled), each)] for each in range(1, callers + 1)]
            if caller_positions(waiters[0][0].method):  # Caller 0 holds it, and lets go afterwards.
                yield self._program(Draft([start], waiters))
            section = [*waiters[:-1], []]
            for number in range(draws.pick([2, 2, 2, 3])):
                if not (options := self._stirring(section, (start.state,))):
                    break
                best = min(options, key=tried.__getitem__)
                section = options[best]
                tried[best] += 1
                if number and draws.chance(1 / tried[best]):  # `waits` covers a single call.
                    yield self._program(Draft([start], section))

    def larger(self, callers: int) -> Source:
        """Up to three methods for each caller, from a few."""
        draws, tried = self.draws, Counter[Interplay]()
        while True:
            few = [self.any_method() for _ in range(2 + draws.below(4))]
            lengths = [draws.pick([1, 1, 2, 2, 3]) for _ in range(callers)]
            plan = [[draws.pick(few) for _ in range(length)] for length in lengths]
            yield self._best(self._drafts(plan, _DRAFTS // 2, few + self.changers), tried)

    def _blocked(self, start: Start) -> list[Call]:
        """Some calls that wait in this state."""
        world = (start.state,)
        calls = [self.draw(each, world, caller=1) for each in self.distinct for _ in range(3)]
        return [call for call in calls if self.model.predict(world, call).blocks]

    def _stirring(
        self, callers: list[list[Call]], world: World
    ) -> dict[Hashable, list[list[Call]]]:
        """Ways to give the last caller one more call, which frees another or holds it up again."""
        options: dict[Hashable, list[list[Call]]] = {}
        for _ in range(_DRAFTS):
            longer = callers.copy()
            self._extend(longer, len(callers), [self.draws.pick(self.changers)], world)
            if longer != callers and (turns := waiting(self.model, world, longer))[-1] != turns[-2]:
                options[turns, *(each.method for each in longer[-1])] = longer
        return options

    def _best(self, drafts: Drafts, tried: Counter[Interplay]) -> Program | None:
        if not drafts:
            return None
        best = max(drafts, key=lambda each: (1 + each.liveliness) / (1 + 2 * tried[each]))
        tried[best] += 1
        return self._program(drafts[best])

    def _drafts(
        self,
        plan: Plan,
        number: int,
        spare: Sequence[Method] = (),
        start: Start | None = None,
        first: Call | None = None,
    ) -> Drafts:
        """Calls of the planned methods, or else of spare ones. `first` is one for caller 1."""
        drafts: Drafts = {}
        for _ in range(number):
            starts = self._starts_for(plan, start)
            world = tuple(each.state for each in starts)
            callers: list[list[Call]] = [[] for _ in plan]
            earlier = [step for step in starts[0].program if isinstance(step, Call)]
            bystanders = []
            if first:  # A rare path may disturb values that its call does not name.
                callers[0].append(first)
                bystanders.append(self.draws.pick(earlier))
            self.draws.affinity = self.draws.pick([0.2, 0.4, 0.9])
            for turn in zip_longest(*plan):
                for caller, method in enumerate(turn, 1):
                    if method:
                        self._extend(callers, caller, [method, *spare], world, bystanders)
            if sum(map(bool, callers)) > 1:
                drafts[interplay(self.model, world, callers, earlier)] = Draft(starts, callers)
        self.draws.affinity = 0.4
        return drafts

    def _starts_for(self, plan: Plan, start: Start | None) -> list[Start]:
        starts = [start or self.starts[int(self.draws.random() ** 2 * len(self.starts))]]
        if any(len(method.objects) > 1 for methods in plan for method in methods):
            starts.append(self.draws.pick(self.starts[:_OPERANDS]))
        return starts

    def _extend(
        self,
        callers: list[list[Call]],
        caller: int,
        methods: list[Method],
        world: World,
        bystanders: Sequence[Call] = (),
    ) -> None:
        """Give a caller a call of the first of the methods that is allowed in every order."""
        before = callers[caller - 1]
        others = [call for calls in (*callers, bystanders) for call in calls]
        for method in methods:
            options = [[method]]
            if caller_positions(method) and self.changers:
                # What caller 0 did in the prefix does not count: to release, this one must acquire.
                options.append([self.draws.pick(self.changers), method])
            for option in options:
                calls = [self.draw(each, world, others, caller=caller) for each in option]
                callers[caller - 1] = before + calls
                if self.model.allows([world], callers):
                    return
        callers[caller - 1] = before

    def _program(self, draft: Draft) -> Program:
        world = tuple(each.state for each in draft.starts)
        after = self._after(world, [call for calls in draft.callers for call in calls])
        prefix = [
            step.renumbered({0: number})
            for number, start in enumerate(draft.starts)
            for step in start.program
        ]
        return [*prefix, Overlap(tuple(map(tuple, draft.callers)), after)]

    def _after(self, world: World, overlapped: Sequence[Call]) -> tuple[Call | Look, ...]:
        """Looks and changes. First come changes that give a result, before others hide the harm."""
        draws, blocking = self.draws, self.stage.blocking
        probes = [e for e in self.in_place if e in self.movers or e.operation in blocking]
        draws.affinity = 0.9
        calls = [self.draw(each, world, overlapped) for each in probes]
        draws.affinity = 0.4
        telling = [e for e in calls if self.model.predict(world, e).shown not in (None, [])]
        calls = [draws.pick(telling) for _ in telling[:2]]
        while probes and len(calls) < _PROBES:
            method = draws.pick(probes)
            for _ in range(1 + draws.below(4)):  # The same again drains, or overflows.
                calls.append(self.draw(method, world, overlapped, spread=8))
        steps: list[Call | Look] = [Look(number) for number in range(len(world))]
        for call in calls:
            steps += [call, Look(call.uses[0])]
        return tuple(steps)


def _likelihood(pair: tuple[Method, Method]) -> tuple[int, bool]:
    """Of a race. Changes race more than reads, and a method most of all with itself."""
    one, other = pair
    return sum(each.gives_object for each in pair), one is other

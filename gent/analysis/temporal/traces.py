"""Planning traces of attempted calls.

The monitor judges the calls that are really accepted, so a plan that goes astray is still sound.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from gent.analysis.model.samples import pick
from gent.analysis.temporal.calls import Call
from gent.analysis.temporal.monitor import BROKEN
from gent.analysis.temporal.search import Search
from gent.analysis.temporal.transitions import MOST_PLACES, Reach, Transition, Witness
from gent.analysis.temporal.world import Place
from gent.language.spec.model import Operation

_MOST_PROBES = 4
_MOST_STRAYS = 4  # At the start of a tour.
_MOST_VISITS = 3  # To further states that have violations.
_FULL = 12  # A tour this long takes on no further transition. One that strays may be twice as long.

Trace = tuple[Call, ...]  # The creator first.


class Effort(NamedTuple):
    routes: int  # To each transition.
    laps: int  # Round each loop.


class Draft:
    """One trace in the making."""

    def __init__(self, reach: Reach, creation: Call, random: Random) -> None:
        self.reach, self.world, self.random = reach, reach.world, random
        self.calls, self.place = [creation], reach.world.start(creation)
        self.accepted: set[Call] = set()
        self.ends_in_violation = False

    def take(self, steps: Sequence[tuple[Call, Place]]) -> None:
        for call, after in steps:
            self.place = after
            self.calls.append(call)
            self.accepted.add(call)
            self.ends_in_violation = False

    def attempt(self, call: Call) -> None:
        """A call that a right class may refuse, and so stay where it is."""
        if afters := self.world.moves(self.place)[call]:
            self.take([(call, afters[-1])])
        else:
            self.calls.append(call)
            self.ends_in_violation = call in self.reach.violations(self.place)

    def go_to(self, wanted: Callable[[Place], object], backwards: bool = False) -> bool:
        def steps(place: Place) -> list[tuple[Call, Place]]:
            found = list(self.world.steps(place))
            return found[::-1] if backwards else found

        search = Search(self.place, steps, MOST_PLACES)
        found = next(filter(wanted, search.nodes()), None)
        self.take(search.path(found) if found else ())
        return found is not None

    def cross(self, transition: Transition) -> bool:
        """Go to where the transition starts, and take it."""

        def ways(place: Place) -> list[tuple[Call, Place]]:
            offers = self.reach.offers(place)
            return [(call, after) for each, call, after in offers if each == transition and after]

        if found := self.go_to(ways):
            self.take(ways(self.place)[:1])
        return found

    def stray(self, count: int) -> None:
        """Some calls that the properties allow, whether or not they name them."""
        for _ in range(count):
            if options := list(self.world.steps(self.place)):
                call = pick(self.random, list(dict.fromkeys(call for call, _ in options)))
                self.take([(call, pick(self.random, self.world.moves(self.place)[call]))])

    def probe(self) -> None:
        """Attempt violations: of each operation in turn, and first the calls once accepted."""
        calls = self.reach.violations(self.place)
        taken, turns = Counter[Operation](), {}
        for call in sorted(calls, key=lambda call: call not in self.accepted):
            turns[call] = taken[call.operation]
            taken[call.operation] += 1
        for call in sorted(turns, key=turns.__getitem__)[:_MOST_PROBES]:
            self.attempt(call)

    def probe_nearest(self) -> None:
        if self.reach.has_violations and self.go_to(self.reach.violations):
            self.probe()

    def finished(self) -> Trace:
        """The trace, ending with a violation or else with nothing owed."""
        satisfied = self.reach.formula.monitor.satisfied
        if not self.ends_in_violation:
            self.go_to(lambda place: all(place.states[at] in satisfied for at in self.reach.own))
        return tuple(self.calls)


class Planner:
    def __init__(self, reach: Reach, effort: Effort, seed: int) -> None:
        self.reach, self.effort = reach, effort
        self.random = Random(f"{seed} {reach.formula.name}")
        self.allowed = {t: each for t, each in reach.witnesses.items() if t.target != BROKEN}

    def violations(self) -> Iterator[Trace]:
        """Every violation from every state: by the shortest route, then by each way in."""
        reach = self.reach
        for transition, witness in (reach.witnesses | reach.far).items():
            if transition.target == BROKEN:
                draft = self._along(witness, reach.alone if transition in reach.far else reach)
                draft.attempt(witness.call)
                yield draft.finished()
        for transition, witness in self.allowed.items():
            if transition.source != transition.target:
                draft = self._across(witness, reach)
                if reach.violations(draft.place):
                    draft.probe()
                    yield draft.finished()

    def transitions(self) -> Iterator[Trace]:
        """Every other transition by several routes, with violations attempted after it."""
        for route in range(self.effort.routes):
            left = dict(self.allowed)
            while left:
                yield self._tour(left, route)
        for witness in self.reach.far.values():
            if witness.after:
                draft = self._across(witness, self.reach.alone)
                draft.probe_nearest()
                yield draft.finished()

    def loops(self) -> Iterator[Trace]:
        """Round each loop through a named event, and then to each state that has violations."""
        for transition, witness in self.allowed.items():
            if not transition.kind and self.reach.formula.alphabet.events:
                continue
            draft = self._across(witness, self.reach)
            for lap in range(1, self.effort.laps):
                if lap > 1 and transition.source != transition.target:
                    draft.probe()
                if not draft.cross(transition):
                    break
            else:
                draft.probe()
                self._visit_violations(draft)
                yield draft.finished()

    def after(self, opening: Trace) -> Iterator[Trace]:
        """The opening, then at once the violations, or first a transition to each other state."""

        def opened() -> Draft:
            draft = Draft(self.reach, opening[0], self.random)
            for call in opening[1:]:
                draft.attempt(call)
            return draft

        draft = opened()
        draft.probe()
        self._visit_violations(draft)
        yield draft.finished()
        offers = self.reach.offers(opened().place)
        ways = {t.target: (call, after) for t, call, after in offers if after and t.kind}
        for step in ways.values():
            draft = opened()
            draft.take([step])
            draft.probe_nearest()
            yield draft.finished()

    def _tour(self, left: dict[Transition, Witness], route: int) -> Trace:
        """Takes transitions out of `left`. Routes after the second stray between them."""
        backwards = route % 2 == 1

        def wanted(place: Place) -> list[tuple[Transition, Call, Place]]:
            offers = self.reach.offers(place)
            offers = offers[::-1] if backwards else offers
            found = [(t, call, after) for t, call, after in offers if t in left and after]
            # Loops first, since there may be no way back.
            return sorted(found, key=lambda each: each[0].source != each[0].target)

        creations = self.reach.repertoire.creations
        draft, before = Draft(self.reach, creations[route % len(creations)], self.random), len(left)
        draft.stray(min(route, _MOST_STRAYS))
        longest = 2 * _FULL if route else _FULL
        while left and len(draft.calls) < longest and draft.go_to(wanted, backwards):
            options = wanted(draft.place)
            transition, call, after = pick(self.random, options) if route > 1 else options[0]
            del left[transition]
            draft.take([(call, after)])
            if not backwards or transition.source != transition.target:
                draft.probe()
            if route > 1:
                draft.stray(1)
        if len(left) == before:
            draft = self._across(left.pop(next(iter(left))), self.reach)
        if not draft.ends_in_violation:
            draft.probe_nearest()
        return draft.finished()

    def _visit_violations(self, draft: Draft) -> None:
        def sources(place: Place) -> set[int]:
            return {t.source for t, _, _ in self.reach.offers(place) if t.target == BROKEN}

        left = {t.source for t in self.reach.witnesses if t.target == BROKEN} - sources(draft.place)
        for _ in range(_MOST_VISITS):
            if left and draft.go_to(lambda place: sources(place) & left):
                left.difference_update(sources(draft.place))
                draft.probe()

    def _along(self, witness: Witness, reach: Reach) -> Draft:
        draft = Draft(reach, witness.creation, self.random)
        draft.take(witness.route)
        return draft

    def _across(self, witness: Witness, reach: Reach) -> Draft:
        draft = self._along(witness, reach)
        draft.take([(witness.call, witness.after or draft.place)])
        return draft

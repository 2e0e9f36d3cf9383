"""Searches for witnesses. Each takes a family and the goals that it still lacks."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

from gent.analysis.goals.model import Family, Goal, Verdict
from gent.analysis.model.evaluator import Instance, Record, State
from gent.analysis.model.samples import Samples
from gent.analysis.model.walks import Walks
from gent.analysis.witness.aiming import nearest, resized
from gent.analysis.witness.classifier import classifier
from gent.analysis.witness.climbing import climb
from gent.analysis.witness.machines import check_machine
from gent.engine.sorts import Draws
from gent.language.spec.model import INT, Entry
from gent.language.spec.sorts import NUMBERED
from gent.language.spec.terms import subterms

if TYPE_CHECKING:
    from gent.analysis.solver.finder import Finder

# How many instances and skeletons each search may try. These repeat exactly.
_FIRST_LOOK, _SECOND_LOOK, _FAR_LOOK = 60, 600, 6_000
_FEW_SKELETONS, _MORE_SKELETONS = 4, 30
_STEPS_FOR_A_GOAL = 200_000  # Of z3's, over all the skeletons of one search.
_NEAREST = 6  # Instances that are steered towards each goal.
_MOVES = 1_800  # For all the climbs of a family.
_STARTS = 12  # Of the states found so far, those that a later round of walks sets out from.


class Searches:
    def __init__(
        self,
        samples: Samples,
        families: Iterable[Family],
        far: list[State],
        verdicts: dict[Goal, Verdict],
    ) -> None:
        self.samples, self.evaluator, self.far = samples, samples.evaluator, far
        self.classifiers = {family: classifier(self.evaluator, family) for family in families}
        self.verdicts = verdicts

    @cached_property
    def finder(self) -> "Finder":
        from gent.analysis.solver.finder import Finder

        return Finder(self.evaluator)

    def left(self, family: Family) -> list[Goal]:
        return [goal for goal in family.goals if goal not in self.verdicts]

    def look(self, family: Family) -> None:
        self._search(family, self._least(family), max(_FIRST_LOOK, 2 * len(family.goals)))
        if not self._is_numbered(family):
            self._search(family, self._drawn(family, 2), 3 * _FIRST_LOOK)

    def look_again(self, family: Family) -> None:
        """For drawn values. That is cheaper than guessing invariants of them."""
        if not self._is_numbered(family):
            self._search(family, self._far_instances(family), _FAR_LOOK)
            self._search(family, self._drawn(family, 3), _SECOND_LOOK // 2)
            self._steer(family)

    def solve(self, family: Family) -> None:
        self._search(family, self._least(family), _SECOND_LOOK)
        self._solve(family, 0, _FEW_SKELETONS)

    def climb(self, family: Family, seed: str = "first") -> None:
        if entry := _called_on_a_state(family):
            nearest = self._nearest(family)
            for goal, starts in nearest.items():
                moves, draws = _MOVES // len(nearest), Draws(f"{goal.id} {seed}")
                found = climb(self._walks(entry), family, goal, starts, moves, draws)
                self._confirm(family, goal, found)

    def look_further(self, family: Family) -> None:
        if self._is_numbered(family):
            sorts = [each.sort for each in family.variables]
            self._search(family, self.samples.scattered(sorts, family.name), _SECOND_LOOK // 3)
            self._search(family, self._far_instances(family), _FAR_LOOK)
        else:
            self._draw_more(family, rounds=2)

    def look_last(self, family: Family) -> None:
        if self._is_numbered(family):
            self._solve(family, _FEW_SKELETONS, _MORE_SKELETONS)
        elif _called_on_a_state(family):
            self.climb(family, "last")
        else:
            self._draw_more(family, rounds=4)

    def _draw_more(self, family: Family, rounds: int) -> None:
        if self.left(family):
            self._walk_further(family, rounds)
            self._search(family, self._drawn(family, rounds), rounds * _SECOND_LOOK)
            self._steer(family)

    def _walk_further(self, family: Family, rounds: int) -> None:
        """Go on from the far states and from the witnesses, up to so many rounds of walks."""
        for machine in filter(
            None, (self.samples.spec.machines.get(v.sort) for v in family.variables)
        ):
            walks = self.samples.walks(machine)
            if walks.rounds < rounds:
                witnesses = (
                    v for each in self.verdicts.values() for v in (each.witness or {}).values()
                )
                found = dict.fromkeys(each for each in witnesses if isinstance(each, Record))
                known = self.evaluator.of_sort([*self.far, *found], machine.sort)
                walks.extend(sorted(known, key=self.evaluator.size)[-_STARTS:])
                while walks.rounds < rounds:
                    walks.extend()
                check_machine(self.samples, machine, [])

    def _is_numbered(self, family: Family) -> bool:
        """Whether its values are only integers, elements and terms, which skeletons cover."""
        terms = [*family.variables, *subterms(family.formula)]
        return not self.samples.spec.machines and all(e.sort.kind in NUMBERED for e in terms)

    def _walks(self, entry: Entry) -> Walks:
        assert entry.operation.home
        return self.samples.walks(self.samples.spec.machines[entry.operation.home])

    def _least(self, family: Family) -> Iterator[Instance]:
        return self.samples.tuples([each.sort for each in family.variables])

    def _drawn(self, family: Family, each: int) -> Iterator[Instance]:
        """For an entry, `each` is how many calls are made in each state."""
        if isinstance(entry := family.source, Entry):
            walks = self._walks(entry)
            yield from walks.calls(entry, walks.states, each)
        else:
            sorts = [variable.sort for variable in family.variables]
            yield from self.samples.scattered(sorts, f"{family.name} {each}")

    def _search(self, family: Family, instances: Iterator[Instance], most: int) -> None:
        found = self.classifiers[family].search(self.left(family), instances, most)
        for goal, instance in found.items():
            self._witness(family, goal, instance)

    def _solve(self, family: Family, start: int, stop: int) -> None:
        from gent.analysis.solver.encoder import Unreadable

        if not (goals := self.left(family)) or family.kind == "entry":
            return
        session = self.finder.session
        last_step = session.steps + _STEPS_FOR_A_GOAL * len(goals)
        with suppress(Unreadable):
            for skeletons in islice(self.finder.skeletons(family), start, stop):
                if not (goals := self.left(family)) or session.steps > last_step:
                    return
                for goal, instance in self.finder.candidates(family, goals, skeletons).items():
                    self._confirm(family, goal, [instance])

    def _nearest(self, family: Family) -> dict[Goal, list[Instance]]:
        if not (goals := self.left(family)):
            return {}
        tried = chain(islice(self._least(family), 20), islice(self._drawn(family, 1), _SECOND_LOOK))
        return nearest(self.classifiers[family], goals, tried, _NEAREST)

    def _steer(self, family: Family) -> None:
        from gent.analysis.solver.steering import steered

        for goal, starts in self._nearest(family).items():
            longer = (e for start in starts for e in resized(self.samples, family, goal, start))
            session = self.finder.session
            solved = (e for s in starts for e in steered(self.evaluator, session, family, goal, s))
            self._confirm(family, goal, chain(longer, solved))

    def _confirm(self, family: Family, goal: Goal, candidates: Iterable[Instance]) -> None:
        for instance in candidates:
            if self.classifiers[family].confirms(goal, instance):
                self._witness(family, goal, instance)
                return

    def _far_instances(self, family: Family) -> Iterator[Instance]:
        sorts = [each.sort for each in family.variables]
        for state in self.far:
            for at, sort in enumerate(sorts):
                if sort == self.evaluator.unpack(state)[0].result:
                    size = self.evaluator.size(state)
                    for rest in islice(self.samples.tuples(sorts[:at] + sorts[at + 1 :]), 12):
                        instance = (*rest[:at], state, *rest[at:])
                        yield instance
                        yield self._beyond(family, instance, size)
        if isinstance(entry := family.source, Entry):
            walks = self._walks(entry)
            yield from walks.calls(entry, self.evaluator.of_sort(self.far, walks.machine.sort), 6)

    def _beyond(self, family: Family, instance: Instance, size: int) -> Instance:
        """The instance with its elements new to a state of this size, and its integers near it."""
        moved = []
        for variable, value in zip(family.variables, instance, strict=True):
            endless = variable.sort not in self.evaluator.algebra.sizes
            if variable.sort == INT:
                value += size - 1
            elif variable.sort.kind == "parameter" and endless:
                value += size
            moved.append(value)
        return tuple(moved)

    def _witness(self, family: Family, goal: Goal, instance: Instance) -> None:
        values = dict(zip(family.variables, instance, strict=True))
        self.verdicts[goal] = Verdict("witnessed", values)


def _called_on_a_state(family: Family) -> Entry | None:
    """The family's entry, unless it has none or that is a creator."""
    entry = family.source
    return entry if isinstance(entry, Entry) and not entry.operation.new else None

"""The bounded question: is there a witness whose states have a given shape?"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import Evaluator, Instance, Missing, Value
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import all_of, negate, text
from gent.analysis.solver.unfolder import Built, Unfolder
from gent.language.spec.model import BOOL, Operation, Sort, Term

Skeleton = Sort | tuple[Operation, tuple["Skeleton", ...]]
Skeletons = tuple[Skeleton, ...]  # One for each variable of a family.

_MOST_CALLS = 8


class Finder:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.session = Session()

    def skeletons(self, family: Family) -> Iterator[Skeletons]:
        """Skeletons for the family's variables, smallest first."""
        sorts = [variable.sort for variable in family.variables]
        if self.evaluator.spec.machines.keys().isdisjoint(sorts):
            for size in range(_MOST_CALLS + len(sorts)):
                yield from self._fill(sorts, size)

    def candidates(
        self, family: Family, goals: Sequence[Goal], skeletons: Skeletons
    ) -> dict[Goal, Instance]:
        """The least model of each goal that has one on these skeletons. May raise Unreadable."""
        found = {}
        for goal, numbers in self._solve(family, goals, skeletons).items():
            remaining = iter(numbers)
            values = tuple(self._concrete(each, remaining) for each in skeletons)
            if not any(isinstance(value, Missing) for value in values):
                found[goal] = values
        return found

    def _solve(
        self, family: Family, goals: Sequence[Goal], skeletons: Skeletons
    ) -> dict[Goal, list[int]]:
        """The goals share their atoms, so z3 reads those once."""
        evaluator = self.evaluator
        unfolder = Unfolder(evaluator.spec, evaluator.rules, evaluator.algebra, self.session)
        unknowns: list[str] = []

        def symbolic(skeleton: Skeleton) -> Any:
            if isinstance(skeleton, Sort):
                name, value = unfolder.unknown(skeleton)
                unknowns.append(name)
                return value
            constructor, parts = skeleton
            built = Built(constructor, tuple(map(symbolic, parts)))
            made = unfolder.call(*built)
            unfolder.require(made.defined)
            return made.value

        scope = dict[Term, Any](zip(family.variables, map(symbolic, skeletons), strict=True))
        truth = cache(lambda atom: unfolder.flag(unfolder.encode(atom, scope).is_true))
        wanted = {
            goal: all_of(*[truth(a) if value else negate(truth(a)) for a, value in goal.literals])
            for goal in goals
        }
        if not any(wanted.values()):
            return {}
        whole = unfolder.encode(family.formula, scope)
        comes_to = {True: unfolder.flag(whole.is_true), False: unfolder.flag(whole.is_false)}
        unfolder.constrain(evaluator.rules.constraints)
        found = {}
        with self.session.scope(*unfolder.commands):
            for goal in filter(wanted.get, goals):
                question = all_of(wanted[goal], comes_to[goal.holds])
                with self.session.scope(f"(assert {text(question)})"):
                    if self.session.check():
                        found[goal] = self.session.least(unknowns)
        return found

    def _concrete(self, skeleton: Skeleton, numbers: Iterator[int]) -> Value:
        if not isinstance(skeleton, Sort):
            constructor, parts = skeleton
            arguments = [self._concrete(part, numbers) for part in parts]
            missing = [each for each in arguments if isinstance(each, Missing)]
            return missing[0] if missing else self.evaluator.apply(constructor, *arguments)
        number = next(numbers)
        if skeleton.kind == "data":
            return self.evaluator.apply(self.evaluator.spec.constructors(skeleton)[number])
        return bool(number) if skeleton == BOOL else number

    def _fill(self, sorts: Sequence[Sort], size: int) -> Iterator[Skeletons]:
        """Skeletons for the sorts, with `size` constructor calls between them."""
        states = sum(map(self.evaluator.is_state, sorts))
        if not states or size < states:
            if size == states == 0:
                yield tuple(sorts)
        elif not self.evaluator.is_state(sorts[0]):
            yield from ((sorts[0], *rest) for rest in self._fill(sorts[1:], size))
        else:
            for own in range(1, size - states + 2) if states > 1 else [size]:
                for constructor in self.evaluator.spec.constructors(sorts[0]):
                    for parts in self._fill(constructor.arguments, own - 1):
                        for rest in self._fill(sorts[1:], size - own):
                            yield ((constructor, parts), *rest)

"""The bounded question: is there a witness whose states have a given shape?"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import Evaluator, Missing, Value
from gent.analysis.solver.encoder import Unreadable
from gent.analysis.solver.session import Session
from gent.analysis.solver.unfolder import Built, Unfolder
from gent.language.spec.model import BOOL, Operation, Sort, Term

Skeleton = Sort | tuple[Operation, tuple["Skeleton", ...]]

_MOST_CALLS = 8


class Finder:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.session = Session()

    def candidates(
        self, family: Family, goal: Goal, start: int, stop: int
    ) -> Iterator[tuple[Value, ...]]:
        """The least model of the goal for each of a range of skeletons, smallest first."""
        sorts = [variable.sort for variable in family.variables]
        if any(sort in self.evaluator.spec.machines for sort in sorts) or family.kind == "entry":
            return
        shapes = (
            each for size in range(_MOST_CALLS + len(sorts)) for each in self._fill(sorts, size)
        )
        for skeletons in islice(shapes, start, stop):
            try:
                numbers = self._solve(family, goal, skeletons)
            except Unreadable:
                return
            if numbers is not None:
                remaining = iter(numbers)
                values = tuple(self._concrete(each, remaining) for each in skeletons)
                if not any(isinstance(value, Missing) for value in values):
                    yield values

    def _solve(self, family: Family, goal: Goal, skeletons: Sequence[Skeleton]) -> list[int] | None:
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
        wanted = unfolder.literals(goal.literals, scope)
        if wanted is False:
            return None
        whole = unfolder.encode(family.formula, scope)
        unfolder.require(wanted)
        unfolder.require(whole.is_true if goal.holds else whole.is_false)
        unfolder.constrain(evaluator.rules.constraints)
        with self.session.scope(*unfolder.commands):
            return self.session.least(unknowns) if self.session.check() else None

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

    def _fill(self, sorts: Sequence[Sort], size: int) -> Iterator[tuple[Skeleton, ...]]:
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

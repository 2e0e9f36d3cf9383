"""Deciding goals: the cheapest means first, and nothing discarded without a proof."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from gent.analysis.goals.model import Family, Goal, Verdict
from gent.analysis.model.far import far_states
from gent.analysis.model.samples import Samples
from gent.analysis.witness.consistency import check_consistency
from gent.analysis.witness.machines import check_machine, refute
from gent.analysis.witness.searches import Searches
from gent.common.progress import Progress

if TYPE_CHECKING:
    from gent.language.spec.model import Axiom

_UNDECIDED = Verdict("undecided")


class Decider:
    def __init__(self, samples: Samples, families: tuple[Family, ...]) -> None:
        self.samples, self.spec, self.families = samples, samples.spec, families
        sorts = (*samples.evaluator.translator.states, *self.spec.machines)
        self.far = [state for sort in sorts for state in far_states(samples, sort)]
        self._verdicts: dict[Goal, Verdict] = {}
        self.searches = Searches(samples, families, self.far, self._verdicts)
        self.invariants: dict[Axiom, Verdict] = {}  # Whether calls can break each.
        self._learned: dict[int, bool] = {}

    def decide(self, progress: Progress | None = None) -> dict[Goal, Verdict]:
        """Raises an error if that shows the spec to be wrong."""
        samples, searches, machines = self.samples, self.searches, self.spec.machines
        total = sum(len(family.goals) for family in self.families)
        for sort, machine in machines.items():
            check_machine(samples, machine, samples.evaluator.of_sort(self.far, sort))
        for family in self.families:
            searches.look(family)
        has_invariants = any(machine.invariants for machine in machines.values())
        # The evaluator cannot judge a constraint that it finds open.
        if len(self._verdicts) < total or samples.evaluator.rules.constraints or has_invariants:
            self._start_proving()
        else:
            check_consistency(samples, self.far)
        for stage in (
            self._prove,
            partial(self._prove_with_lemmas, 0),
            searches.look_again,
            searches.solve,
            partial(self._prove_with_lemmas, 1),
            searches.climb,
            searches.look_further,
            partial(self._prove_with_lemmas, 2),
            self._prove_by_induction,
            searches.look_last,
        ):
            for family in filter(searches.left, self.families):
                stage(family)
                if progress:
                    progress("Deciding goals", len(self._verdicts), total)
        self._settle_invariants()
        return {g: self._verdicts.get(g, _UNDECIDED) for f in self.families for g in f.goals}

    def _start_proving(self) -> None:
        from gent.analysis.solver.session import Session
        from gent.analysis.witness.proofs import Proofs

        session = Session()
        check_consistency(self.samples, self.far)  # While z3 starts.
        self.proofs = Proofs(self.samples, self.far, session)

    def _prove(self, family: Family) -> None:
        self._discard(family, self.proofs.rule_out)

    def _prove_with_lemmas(self, level: int, family: Family) -> None:
        if self._learn(level):
            self._prove(family)

    def _prove_by_induction(self, family: Family) -> None:
        self._discard(family, self.proofs.rule_out_by_induction)

    def _discard(self, family: Family, prove: Callable[[Family, Goal], Verdict | None]) -> None:
        for goal in self.searches.left(family):
            if verdict := prove(family, goal):
                self._verdicts[goal] = verdict

    def _learn(self, level: int) -> bool:
        if level not in self._learned:
            left = [(each, goal) for each in self.families for goal in self.searches.left(each)]
            self._learned[level] = self.proofs.learn(left, level)
        return self._learned[level]

    def _settle_invariants(self) -> None:
        for machine in self.spec.machines.values():
            for invariant in machine.invariants:
                for level in (0, 1, 2):
                    if not self.proofs.of_invariant(invariant):
                        self._learn(level)
                if not (verdict := self.proofs.of_invariant(invariant)):
                    far = self.samples.evaluator.of_sort(self.far, machine.sort)
                    refute(self.samples, self.searches.finder.session, machine, invariant, far)
                self.invariants[invariant] = verdict or _UNDECIDED

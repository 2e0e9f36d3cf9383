"""Deciding goals: the cheapest means first, and nothing discarded without a proof."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import State, Values
from gent.analysis.model.far import far_states
from gent.analysis.model.samples import Samples
from gent.analysis.witness.classifier import Instance, classifier
from gent.analysis.witness.consistency import check_consistency, refuted
from gent.analysis.witness.lemmas import guesses
from gent.analysis.witness.machines import check_machine
from gent.common.progress import Progress
from gent.language.spec.model import INT, Axiom, Entry, Prim, calls, negation
from gent.language.spec.show import cite_axiom, show

if TYPE_CHECKING:
    from gent.analysis.solver.finder import Finder
    from gent.analysis.solver.prover import Lemma, Proof

# How many instances, skeletons and lemmas each stage may try. These repeat exactly.
_FIRST_LOOK, _SECOND_LOOK, _FAR_LOOK = 60, 600, 300
_FEW_SKELETONS, _MORE_SKELETONS = 4, 30
_MOST_LEMMAS = 120


class Verdict(NamedTuple):
    status: str  # witnessed, impossible or undecided
    witness: Values | None = None
    axioms: tuple[Axiom, ...] = ()  # What the proof used.
    lemmas: tuple[str, ...] = ()

    @property
    def proof(self) -> list[str]:
        quoted = [cite_axiom(axiom) for axiom in self.axioms]
        return quoted + [f"{lemma}  (by induction)" for lemma in self.lemmas]


class Decider:
    def __init__(self, samples: Samples, families: tuple[Family, ...]) -> None:
        self.samples, self.evaluator = samples, samples.evaluator
        self.classifiers = {family: classifier(self.evaluator, family) for family in families}
        self.verdicts: dict[Goal, Verdict] = {}
        self.far: list[State] = [
            state
            for sort in (*self.evaluator.translator.states, *self.evaluator.spec.machines)
            for state in far_states(samples, sort)
        ]
        self._learned: dict[int, bool] = {}
        self._lemma_proofs: dict[Lemma, Proof] = {}

    def decide(self, progress: Progress | None = None) -> dict[Goal, Verdict]:
        total = sum(len(family.goals) for family in self.classifiers)
        spec = self.evaluator.spec
        for machine in spec.machines.values():
            check_machine(self.samples, machine, self.far)
        for family in self.classifiers:
            self._look(family)
        if (
            any(
                t.sort.kind not in ("int", "bool", "data", "parameter")
                for t in self.samples.drawer.terms
            )
            or spec.machines
            or any(
                s.kind not in ("int", "bool", "data", "parameter")
                for o in spec.operations
                for s in (*o.arguments, o.result)
            )
        ):
            check_consistency(self.samples, self.far)
            for family in self.classifiers:
                sorts = [each.sort for each in family.variables]
                self._search(family, self.samples.scattered(sorts, family.name), _SECOND_LOOK)
            return {
                g: self.verdicts.get(g, Verdict("undecided"))
                for f in self.classifiers
                for g in f.goals
            }
        # The evaluator cannot judge a constraint that it finds open.
        if len(self.verdicts) < total or self.evaluator.rules.constraints:
            self._start_proving()
        else:
            check_consistency(self.samples, self.far)
        for stage in (
            self._prove,
            partial(self._prove_with_lemmas, 1),
            self._look_further,
            partial(self._prove_with_lemmas, 2),
            self._prove_by_induction,
            self._solve_further,
        ):
            for family in self.classifiers:
                if self._left(family):
                    stage(family)
                    if progress:
                        progress("Deciding goals", len(self.verdicts), total)
        undecided = Verdict("undecided")
        return {g: self.verdicts.get(g, undecided) for f in self.classifiers for g in f.goals}

    def _start_proving(self) -> None:
        from gent.analysis.solver.prover import Prover
        from gent.analysis.solver.session import Session

        session = Session()
        check_consistency(self.samples, self.far)  # While z3 starts.
        self.prover = Prover(self.evaluator.spec, session)
        if clash := self.prover.contradiction(self.evaluator.rules.constraints):
            raise refuted([each for each in clash if isinstance(each, Axiom)])

    @cached_property
    def finder(self) -> "Finder":
        from gent.analysis.solver.finder import Finder

        return Finder(self.evaluator)

    def _left(self, family: Family) -> list[Goal]:
        return [goal for goal in family.goals if goal not in self.verdicts]

    def _look(self, family: Family) -> None:
        sorts = [each.sort for each in family.variables]
        self._search(family, self.samples.tuples(sorts), max(_FIRST_LOOK, 2 * len(family.goals)))
        if isinstance(entry := family.source, Entry) and self._left(family):
            assert entry.operation.home
            walks = self.samples.walks(self.evaluator.spec.machines[entry.operation.home])
            self._search(family, walks.calls(entry, walks.states, 2), _SECOND_LOOK)

    def _prove(self, family: Family) -> None:
        for goal in self._left(family):
            proof = self.prover.impossible(goal.literals, family.formula, goal.holds)
            self._discard(goal, proof)

    def _look_further(self, family: Family) -> None:
        sorts = [each.sort for each in family.variables]
        self._search(family, self.samples.tuples(sorts), _SECOND_LOOK)
        self._solve(family, 0, _FEW_SKELETONS)
        self._search(family, self.samples.scattered(sorts, family.name), _SECOND_LOOK // 3)
        if self.far and any(map(self.evaluator.is_state, sorts)):
            self._search(family, self._far_instances(family), 20 * _FAR_LOOK)

    def _prove_with_lemmas(self, literals: int, family: Family) -> None:
        if literals not in self._learned:
            self._learned[literals] = self._learn(literals)
        if self._learned[literals]:
            self._prove(family)

    def _prove_by_induction(self, family: Family) -> None:
        for goal in self._left(family):
            used = calls(*(atom for atom, _ in goal.literals))
            if not any(self.evaluator.spec.may_refuse(call.operation) for call in used):
                if self._induct(goal.literals):
                    self._discard(goal, (goal.literals,))

    def _solve_further(self, family: Family) -> None:
        self._solve(family, _FEW_SKELETONS, _MORE_SKELETONS)

    def _search(self, family: Family, instances: Iterator[Instance], most: int) -> None:
        found = self.classifiers[family].search(self._left(family), instances, most)
        for goal, instance in found.items():
            self._witness(family, goal, instance)

    def _solve(self, family: Family, start: int, stop: int) -> None:
        for goal in self._left(family):
            for instance in self.finder.candidates(family, goal, start, stop):
                if self.classifiers[family].confirms(goal, instance):
                    self._witness(family, goal, instance)
                    break

    def _far_instances(self, family: Family) -> Iterator[Instance]:
        sorts = [each.sort for each in family.variables]
        for state in self.far:
            for at, sort in enumerate(sorts):
                if sort == self.evaluator.unpack(state)[0].result:
                    size = self.evaluator.size(state)
                    others = self.samples.tuples(sorts[:at] + sorts[at + 1 :])
                    for _, rest in zip(range(12), others, strict=False):
                        instance = (*rest[:at], state, *rest[at:])
                        yield instance
                        yield self._beyond(family, instance, size)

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

    def _learn(self, literals: int) -> bool:
        """Prove guessed invariants, of so many literals, that bear on the goals still open."""
        left = [goal for family in self.classifiers for goal in self._left(family)]
        terms = [atom for goal in left for atom, _ in goal.literals]
        waiting = guesses(self.samples, terms, self.far, literals)[:_MOST_LEMMAS]
        known = len(self._lemma_proofs)
        for _ in range(3):  # One lemma may need another that comes after it.
            before = len(self._lemma_proofs)
            waiting = [each for each in waiting if not (self._follows(each) or self._induct(each))]
            if len(self._lemma_proofs) == before:
                break
        return len(self._lemma_proofs) > known

    def _follows(self, lemma: "Lemma") -> bool:
        return self.prover.impossible(lemma) is not None

    def _induct(self, lemma: "Lemma") -> bool:
        if (proof := self.prover.induct(lemma)) is not None:
            self._lemma_proofs[lemma] = proof
        return proof is not None

    def _witness(self, family: Family, goal: Goal, instance: Instance) -> None:
        self.verdicts[goal] = Verdict(
            "witnessed", dict(zip(family.variables, instance, strict=True))
        )

    def _discard(self, goal: Goal, proof: "Proof | None") -> None:
        if proof is None:
            return
        used = list(proof)
        for fact in used:
            if not isinstance(fact, Axiom):
                used += [each for each in self._lemma_proofs[fact] if each not in used]
        axioms = tuple(each for each in self.evaluator.spec.axioms if each in used)
        lemmas = tuple(_show_lemma(each) for each in used if not isinstance(each, Axiom))
        self.verdicts[goal] = Verdict("impossible", None, axioms, lemmas)


def _show_lemma(lemma: "Lemma") -> str:
    options = tuple(negation(atom) if value else atom for atom, value in lemma)
    return show(Prim("or", options) if len(options) > 1 else options[0])

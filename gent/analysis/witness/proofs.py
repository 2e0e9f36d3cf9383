"""Proofs that goals are impossible, and the lemmas that they need."""

from collections.abc import Sequence

from gent.analysis.goals.boundaries import is_comparison
from gent.analysis.goals.model import Family, Goal, Verdict
from gent.analysis.model.evaluator import State
from gent.analysis.model.samples import Samples
from gent.analysis.solver.induction import prove_together
from gent.analysis.solver.prover import Lemma, Proof, Prover
from gent.analysis.solver.session import Session
from gent.analysis.witness.consistency import refuted
from gent.analysis.witness.invariants import machine_guesses
from gent.analysis.witness.lemmas import guesses
from gent.language.spec.model import OPPOSITES, App, Axiom, Const, Entry, Machine, Prim, Term
from gent.language.spec.show import show
from gent.language.spec.terms import calls, children, negation

_MOST_LEMMAS = 120  # Guesses of each kind that are put to z3.


class Proofs:
    """Making one raises an error if z3 finds that the axioms contradict each other."""

    def __init__(self, samples: Samples, far: list[State], session: Session) -> None:
        self.samples, self.spec, self.far = samples, samples.spec, far
        constraints = samples.evaluator.rules.constraints
        self.prover = Prover(self.spec, session, constraints)
        if clash := self.prover.contradiction(constraints):
            raise refuted([each for each in clash if isinstance(each, Axiom)])
        self._lemmas: dict[Lemma, Proof] = {}
        for machine in self.spec.machines.values():
            self._lemmas |= prove_together(self.prover, machine, self._unproved(machine))

    def rule_out(self, family: Family, goal: Goal) -> Verdict | None:
        proof = self.prover.rules_out(family, goal)
        return None if proof is None else self._impossible(proof)

    def rule_out_by_induction(self, family: Family, goal: Goal) -> Verdict | None:
        used = calls(*(atom for atom, _ in goal.literals))
        if family.kind == "entry" or any(self.spec.may_refuse(call.operation) for call in used):
            return None
        return self._impossible((goal.literals,)) if self._induct(goal.literals) else None

    def of_invariant(self, invariant: Axiom) -> Verdict | None:
        """That no calls can break it."""
        lemma = ((invariant.formula, False),)
        return self._impossible((lemma,)) if lemma in self._lemmas else None

    def learn(self, left: Sequence[tuple[Family, Goal]], level: int) -> bool:
        """Prove guessed invariants that bear on these goals.

        Level 0 has a state spec's commonest ones. Levels 1 and 2 have that many literals.
        """
        terms = [atom for _, goal in left for atom, _ in goal.literals]
        known = len(self._lemmas)
        entries = dict.fromkeys(f.source for f, _ in left if isinstance(f.source, Entry))
        conditions = [case.condition for entry in entries for case in entry.cases]
        for sort, machine in self.spec.machines.items():
            stated = [atom for lemma in self._unproved(machine) for atom, _ in lemma]
            wanted = [*stated, *terms, *conditions]
            far = self.samples.evaluator.of_sort(self.far, sort)
            guessed = machine_guesses(self.samples, machine, wanted, far, level)
            known_or_stated = {*self._lemmas, *self._unproved(machine)}
            fresh = [each for each in guessed if each not in known_or_stated][:_MOST_LEMMAS]
            own = [each for each in left if any(v.sort == sort for v in each[0].variables)]
            self._lemmas |= prove_together(
                self.prover, machine, self._unproved(machine), fresh, own if fresh else ()
            )
        waiting = guesses(self.samples, terms, self.far, level)[:_MOST_LEMMAS] if level else []
        for _ in range(3):  # One lemma may need another that comes after it.
            before = len(self._lemmas)
            waiting = [each for each in waiting if not (self._follows(each) or self._induct(each))]
            if len(self._lemmas) == before:
                break
        return len(self._lemmas) > known

    def _unproved(self, machine: Machine) -> list[Lemma]:
        stated = [((each.formula, False),) for each in machine.invariants]
        return [each for each in stated if each not in self._lemmas]

    def _follows(self, lemma: Lemma) -> bool:
        return self.prover.impossible(lemma) is not None

    def _induct(self, lemma: Lemma) -> bool:
        if (proof := self.prover.induct(lemma)) is not None:
            self._lemmas[lemma] = proof
        return proof is not None

    def _impossible(self, proof: Proof) -> Verdict:
        used, known = list(proof), set(proof)
        for fact in used:
            if not isinstance(fact, Axiom):
                used += [each for each in self._lemmas[fact] if each not in known]
                known.update(self._lemmas[fact])
        axioms = tuple(each for each in self.spec.axioms if each in known)
        lemmas = tuple(_show_lemma(each) for each in used if not isinstance(each, Axiom))
        return Verdict("impossible", None, axioms, lemmas)


def _denied(atom: Term) -> Term:
    """`not a < b` is shown as `a >= b` where both sides surely have values."""
    sides = children(atom)
    if isinstance(atom, Prim) and is_comparison(atom) and all(map(_is_plain, sides)):
        return Prim(OPPOSITES[atom.symbol], sides)
    return negation(atom)


def _is_plain(term: Term) -> bool:
    if isinstance(term, Prim):
        return term.symbol in ("len", "widen", "+", "-") and all(map(_is_plain, term.operands))
    return isinstance(term, Const) or (isinstance(term, App) and term.operation.hidden)


def _show_lemma(lemma: Lemma) -> str:
    options = tuple(_denied(atom) if value else atom for atom, value in lemma)
    return show(Prim("or", options) if len(options) > 1 else options[0])

"""Proving invariants of a state spec together, by induction over its entries."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gent.analysis.model.mentions import entry_terms, reads
from gent.analysis.solver.encoder import Unreadable
from gent.analysis.solver.prover import Lemma, Proof, Prover
from gent.analysis.solver.smt import Smt, all_of, apply, text
from gent.language.spec.model import App, Entry, Machine, Operation, Term, variables


class _Step(NamedTuple):
    """That one case of an entry keeps one lemma."""

    lemma: Lemma
    entry: Entry
    case: int


def prove_together(
    prover: Prover, machine: Machine, guesses: Sequence[Lemma]
) -> dict[Lemma, Proof]:
    """The most guesses that hold at first and keep one another true (Houdini).

    Each comes with the lemmas and axioms that its proof used. The prover keeps them.
    """
    spec = prover.spec
    alive = {lemma: set(prover.lemma_reads(machine, lemma)) for lemma in guesses}
    entry_reads = {e: set(reads(spec, machine, *entry_terms(e))) for e in machine.entries}
    used: dict[_Step, Proof] = {}
    pending = list(_steps(machine, alive))
    for step in pending:
        if step.lemma not in alive:
            continue
        near = alive[step.lemma] | entry_reads[step.entry]
        assumed = [each for each, read in alive.items() if not near.isdisjoint(read)]
        assumed += prover.invariants_about(machine, near)
        try:
            proof = _prove(prover, machine, step, assumed)
        except Unreadable:
            proof = None
        if proof is not None:
            used[step] = proof
            continue
        del alive[step.lemma]
        pending += [each for each, needed in used.items() if step.lemma in needed]
    proofs: dict[Lemma, Proof] = dict.fromkeys(alive, ())
    for step, proof in used.items():
        if step.lemma in alive:
            proofs[step.lemma] = tuple(dict.fromkeys([*proofs[step.lemma], *proof]))
    prover.invariants.setdefault(machine, {}).update(alive)
    return proofs


def _steps(machine: Machine, lemmas: dict[Lemma, set[Operation]]) -> Iterator[_Step]:
    for lemma, read in lemmas.items():
        for entry in machine.entries:
            for at, case in enumerate(entry.cases):
                creates = entry.operation.new and not (case.exception or case.blocks)
                if creates or not read.isdisjoint(case.updates):
                    yield _Step(lemma, entry, at)


def _prove(prover: Prover, machine: Machine, step: _Step, assumed: list[Lemma]) -> Proof | None:
    lemma, entry, at = step
    case, this = entry.cases[at], machine.this
    commands: list[str] = []
    scope = prover.constants(variables(entry.call), commands)
    after = prover.constants(variables(this, *(atom for atom, _ in lemma)), commands)
    known: list[Smt] = [prover.applies(entry, range(at, at + 1), scope)]
    chosen = prover.choosing(entry, case, scope)
    for variable in prover.lemma_reads(machine, lemma):
        read: Term = App(variable, (this,))
        value = prover.encode(case.updates.get(variable) or read, chosen)
        known += [value.defined, apply("=", prover.encode(read, after).value, value.value)]
    known.append(prover.literals(lemma, after))
    before = {} if entry.operation.new else {scope[this]: assumed}
    return prover.refute([*commands, f"(assert {text(all_of(*known))})"], before)

"""Proving invariants of a state spec together, by induction over its entries."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gent.analysis.goals.model import Family, Goal
from gent.analysis.solver.encoder import Unreadable
from gent.analysis.solver.prover import Lemma, Proof, Prover
from gent.analysis.solver.smt import Smt, all_of, apply, text
from gent.language.spec.model import App, Axiom, Entry, Machine, Operation
from gent.language.spec.terms import variables


class _Step(NamedTuple):
    """That one case of an entry keeps one lemma."""

    lemma: Lemma
    entry: Entry
    case: int


_Task = _Step | tuple[Family, Goal]


def prove_together(
    prover: Prover,
    machine: Machine,
    stated: Sequence[Lemma],
    guesses: Sequence[Lemma] = (),
    goals: Sequence[tuple[Family, Goal]] = (),
) -> dict[Lemma, Proof]:
    """Lemmas that hold at first and keep one another true, each with what its proof used.

    All are assumed, and one that fails is dropped (Houdini). A guess is put to the test only once
    a proof has used it: of a stated lemma, of another guess, or that a goal is impossible.
    """
    assumed = prover.invariants.setdefault(machine, {})
    doubted = {each: set(prover.lemma_reads(machine, each)) for each in (*stated, *guesses)}
    assumed |= doubted
    tested = dict.fromkeys(stated)
    used: dict[_Task, Proof] = {}
    steps = [step for each in stated for step in _steps(machine, each, doubted[each])]
    pending = deque[_Task]([*steps, *goals])
    while pending:
        task = pending.popleft()
        if not isinstance(task, _Step):
            proof = prover.rules_out(*task)
        elif task.lemma not in assumed:
            continue
        elif (proof := _prove(prover, machine, task)) is None:
            del assumed[task.lemma]
            for undone in [each for each, needed in used.items() if task.lemma in needed]:
                del used[undone]
                pending.append(undone)
        used[task] = proof or ()
        for lemma in used[task]:
            if not isinstance(lemma, Axiom) and lemma in doubted and lemma not in tested:
                tested[lemma] = None
                # It is tested at once, so that few proofs rest on it if it fails.
                pending.extendleft(reversed(list(_steps(machine, lemma, doubted[lemma]))))
    for lemma in doubted.keys() - tested.keys():
        del assumed[lemma]
    proofs: dict[Lemma, Proof] = {each: () for each in tested if each in assumed}
    for task, proof in used.items():
        if isinstance(task, _Step) and task.lemma in proofs:
            proofs[task.lemma] = tuple(dict.fromkeys([*proofs[task.lemma], *proof]))
    return proofs


def _steps(machine: Machine, lemma: Lemma, read: set[Operation]) -> Iterator[_Step]:
    for entry in machine.entries:
        for at, case in enumerate(entry.cases):
            creates = entry.operation.new and not (case.exception or case.blocks)
            if creates or not read.isdisjoint(case.updates):
                yield _Step(lemma, entry, at)


def _prove(prover: Prover, machine: Machine, step: _Step) -> Proof | None:
    lemma, entry, at = step
    case, this, read = entry.cases[at], machine.this, prover.lemma_reads(machine, lemma)
    commands: list[str] = []
    scope = prover.constants(variables(entry.call), commands)
    after = prover.constants(variables(this, *(atom for atom, _ in lemma)), commands)
    terms = [entry.requires, *(each.condition for each in entry.cases[: at + 1])]
    try:
        known: list[Smt] = [prover.applies(entry, range(at, at + 1), scope)]
        chosen = prover.choosing(entry, case, scope)
        for variable in read:
            held = App(variable, (this,))
            terms += [held, case.updates.get(variable) or held]
            value = prover.encode(terms[-1], chosen)
            known += [value.defined, apply("=", prover.encode(held, after).value, value.value)]
        known.append(prover.literals(lemma, after))
    except Unreadable:
        return None
    commands.append(f"(assert {text(all_of(*known))})")
    return prover.refute(commands, prover.invariants_of(scope, terms))

"""Test goals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from gent.common.errors import Span
from gent.language.spec.model import Axiom, Domain, Entry, Term, Var
from gent.language.spec.show import cite_axiom, show
from gent.language.spec.terms import conjunction, negation

Literal = tuple[Term, bool]


@dataclass(frozen=True, eq=False)
class Goal:
    """Truth values for atoms. An atom with an undefined term counts as false."""

    id: str
    kind: str  # axiom, equality, domain, case, branch or boundary
    literals: tuple[Literal, ...]
    holds: bool = True  # What the family's formula comes to: false only outside a domain.
    # For an entry, the cases of which one must apply. The number after its last is the refusal.
    cases: range | None = None
    place: str = ""  # Those cases in words.

    @property
    def formula(self) -> str:
        if self.cases and not self.literals:
            return self.place or "any call"
        text = show(conjunction(*(a if value else negation(a) for a, value in self.literals)))
        return f"{self.place}: {text}" if self.place else text


@dataclass(frozen=True, eq=False)
class Family:
    """The goals of one axiom, one domain, one entry or one law of equality."""

    name: str
    kind: str  # axiom, equality, domain or entry
    text: str
    span: Span
    formula: Term  # Branched, so that its atoms are the goals' atoms.
    variables: tuple[Var, ...]
    goals: tuple[Goal, ...]
    source: Axiom | Domain | Entry | None = None
    exhaustive: bool = True  # False where each atom's own effect is covered, not every minterm.


class Verdict(NamedTuple):
    status: str  # witnessed, impossible or undecided
    witness: Mapping[Var, Any] | None = None
    axioms: tuple[Axiom, ...] = ()  # What the proof used.
    lemmas: tuple[str, ...] = ()

    @property
    def proof(self) -> list[str]:
        quoted = [cite_axiom(axiom) for axiom in self.axioms]
        return quoted + [f"{lemma}  (by induction)" for lemma in self.lemmas]

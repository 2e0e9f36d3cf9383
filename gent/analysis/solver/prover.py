"""The unbounded question: do the quantified axioms rule a goal out?"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any

from gent.analysis.goals.model import Literal
from gent.analysis.solver.encoder import Encoded, Encoder
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import Smt, all_of, any_of, apply, choose, negate, text
from gent.language.spec.model import (
    BOOL,
    INT,
    TRUE,
    App,
    Axiom,
    Operation,
    Prim,
    Sort,
    Spec,
    Term,
    Var,
    calls,
    subterms,
    variables,
)

Lemma = tuple[Literal, ...]  # Literals that never hold together.
Proof = tuple[Axiom | Lemma, ...]

_LONGEST_TEXT = 200_000


class TooLarge(Exception):
    pass


class Prover(Encoder):
    """Sorts and operations are uninterpreted, so a proof holds for every class and parameter."""

    def __init__(self, spec: Spec, session: Session) -> None:
        super().__init__(spec)
        self.session = session
        self.sorts = {INT: "Int", BOOL: "Bool"}
        self.functions = {operation: session.name("f") for operation in spec.operations}
        self.facts: dict[str, Axiom | Lemma] = {}
        commands = [self._declare_sort(sort) for sort in dict.fromkeys(spec.sorts.values())]
        for operation, name in self.functions.items():
            arguments = " ".join(self.sorts[sort] for sort in operation.arguments)
            commands.append(f"(declare-fun {name}? ({arguments}) Bool)")
            if not (operation.constructor and spec.is_enumeration(operation.result)):
                commands.append(
                    f"(declare-fun {name} ({arguments}) {self.sorts[operation.result]})"
                )
        session.add(*commands, *map(self._state_axiom, spec.axioms))

    def contradiction(self, suspects: Sequence[Axiom]) -> Proof | None:
        """Axioms that cannot hold together. The suspects are instantiated on small terms."""
        commands: list[str] = []
        some = {
            sort: self._constants([Var("", sort)], commands)[Var("", sort)] for sort in self.sorts
        }
        pools: dict[Sort, list[Smt]] = {sort: [name] for sort, name in some.items()}
        pools[INT] += [0, 1]
        for constructor in (each for each in self.spec.operations if each.constructor):
            arguments = tuple(some[sort] for sort in constructor.arguments)
            pools[constructor.result].append(self.call(constructor, arguments).value)
        for flag, axiom in self.facts.items():
            if isinstance(axiom, Axiom) and axiom in suspects:
                free = variables(axiom.formula)
                for values in islice(product(*(pools[each.sort] for each in free)), 12):
                    with suppress(TooLarge):
                        broken = self.encode(
                            axiom.formula, dict(zip(free, values, strict=True))
                        ).is_false
                        commands.append(f"(assert (=> {flag} {text(negate(broken))}))")
        return self._refute(commands)

    def impossible(self, literals: Lemma, decided: Term = TRUE, holds: bool = True) -> Proof | None:
        """A proof that the literals cannot hold while `decided` has the value `holds`."""
        terms = [decided, *(atom for atom, _ in literals)]
        commands: list[str] = []
        scope = self._constants(variables(*terms), commands)
        try:
            whole = self.encode(decided, scope)
            wanted = [self.literals(literals, scope), whole.is_true if holds else whole.is_false]
        except TooLarge:
            return None
        for call in calls(*terms):
            if self.spec.may_refuse(call.operation):  # A test needs the call to be accepted.
                arguments = tuple(self.encode(each, scope).value for each in call.operands)
                wanted.append(self.call(call.operation, arguments).defined)
        for variable, constant in scope.items():
            if variable.sort.kind == "data":
                built = [
                    self._built(each, commands) for each in self.spec.constructors(variable.sort)
                ]
                cases = [
                    all_of(term.defined, apply("=", constant, term.value)) for term, _ in built
                ]
                wanted.append(any_of(*cases))
        return self._refute([*commands, f"(assert {text(all_of(*wanted))})"])

    def induct(self, lemma: Lemma) -> Proof | None:
        """Prove a lemma by induction over constructors, and keep it for later proofs."""
        free = variables(*(atom for atom, _ in lemma))
        for subject in (each for each in free if each.sort.kind == "data"):
            used: list[Axiom | Lemma] = []
            for constructor in self.spec.constructors(subject.sort):
                try:
                    proof = self._induction_step(lemma, free, subject, constructor)
                except TooLarge:
                    return None
                if proof is None:
                    break
                used += proof
            else:
                self.session.add(self._fact(lemma, self._never(lemma, {})))
                return tuple(dict.fromkeys(used))
        return None

    def call(self, operation: Operation, arguments: tuple[Any, ...]) -> Encoded:
        name = self.functions[operation]
        inside = self.in_domain(operation, arguments)
        accepted = apply(f"{name}?", *arguments)  # Free wherever the spec does not say.
        if operation.partial and operation not in self.spec.domains:
            inside = Encoded(True, False)
        defined = choose(inside.defined, inside.value, accepted)
        return Encoded(apply(name, *arguments), self.share(defined, BOOL))

    def share(self, value: Any, sort: Sort) -> Any:
        # Under a quantifier nothing can be named, so nested operators may double the text.
        if isinstance(value, str) and len(value) > _LONGEST_TEXT:
            raise TooLarge
        return value

    def encode(self, term: Term, scope: Any) -> Encoded:
        encoded = super().encode(term, scope)
        self.share(encoded.defined, BOOL)
        return encoded

    def _declare_sort(self, sort: Sort) -> str:
        if sort in self.sorts:
            return ""
        name = self.sorts[sort] = self.session.name("S")
        if self.spec.is_enumeration(sort):
            members = " ".join(f"({self.functions[each]})" for each in self.spec.constructors(sort))
            return f"(declare-datatype {name} ({members}))"
        return f"(declare-sort {name} 0)"

    def _state_axiom(self, axiom: Axiom) -> str:
        scope: dict[Term, str] = {each: self.session.name("v") for each in variables(axiom.formula)}
        try:
            body = text(negate(self.encode(axiom.formula, scope).is_false))
        except TooLarge:
            return ""
        # The first call that has every variable is the one that the axiom defines, as a rule.
        for call in calls(axiom.formula)[:1] if scope else ():
            plain = not any(isinstance(each, Prim) for each in subterms(call))
            defines = not call.operation.of_parameter and _is_head(call, axiom.formula)
            if plain and defines and len(variables(call)) == len(scope):
                body = f"(! {body} :pattern ({self.encode(call, scope).value}))"
        return self._fact(axiom, self._for_all(scope, body))

    def _fact(self, fact: Axiom | Lemma, formula: str) -> str:
        flag = self.session.name("fact")
        self.facts[flag] = fact
        return f"(declare-const {flag} Bool) (assert (=> {flag} {formula}))"

    def _for_all(self, scope: dict[Term, str], body: str) -> str:
        binders = " ".join(f"({name} {self.sorts[each.sort]})" for each, name in scope.items())
        return f"(forall ({binders}) {body})" if scope else body

    def _never(self, lemma: Lemma, fixed: dict[Term, str]) -> str:
        free = [each for each in variables(*(atom for atom, _ in lemma)) if each not in fixed]
        scope: dict[Term, str] = {each: self.session.name("v") for each in free}
        return self._for_all(scope, text(negate(self.literals(lemma, scope | fixed))))

    def _induction_step(
        self, lemma: Lemma, free: Sequence[Var], subject: Var, constructor: Operation
    ) -> Proof | None:
        commands: list[str] = []
        scope = self._constants(free, commands)
        built, parts = self._built(constructor, commands)
        wanted: list[Smt] = [built.defined, self.literals(lemma, {**scope, subject: built.value})]
        for part, name in parts.items():
            if part.sort == subject.sort:
                wanted.append(self._never(lemma, {subject: name}))
                wanted.append(negate(self.literals(lemma, {**scope, subject: name})))
        return self._refute([*commands, f"(assert {text(all_of(*wanted))})"])

    def _constants(self, wanted: Iterable[Var], commands: list[str]) -> dict[Term, str]:
        scope: dict[Term, str] = {each: self.session.name("c") for each in wanted}
        commands += [f"(declare-const {name} {self.sorts[v.sort]})" for v, name in scope.items()]
        return scope

    def _built(
        self, constructor: Operation, commands: list[str]
    ) -> tuple[Encoded, dict[Term, str]]:
        fresh = [Var(str(index), sort) for index, sort in enumerate(constructor.arguments)]
        parts = self._constants(fresh, commands)
        return self.call(constructor, tuple(parts.values())), parts

    def _refute(self, commands: list[str]) -> Proof | None:
        self.session.renew_instances()
        with self.session.scope(*commands):
            if self.session.check(self.facts) is not False:
                return None
            core = self.session.core()
        return tuple(fact for flag, fact in self.facts.items() if flag in core)


def _is_head(call: App, formula: Term) -> bool:
    """Whether the axiom has the form `call = ...`, `call iff ...` or `call`, perhaps with `if`."""
    while isinstance(formula, Prim) and formula.symbol in ("if", "iff", "=", "not"):
        formula = formula.operands[0]
    return formula == call

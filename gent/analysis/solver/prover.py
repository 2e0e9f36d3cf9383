"""The unbounded question: do the quantified axioms rule a goal out?"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any, NamedTuple

from gent.analysis.goals.model import Family, Goal, Literal
from gent.analysis.model.mentions import reads
from gent.analysis.solver.encoder import Encoded, Unreadable
from gent.analysis.solver.machines import MachineEncoder
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import Smt, all_of, any_of, apply, choose, negate, text
from gent.language.spec.model import (
    BOOL,
    INT,
    THIS,
    TRUE,
    App,
    Axiom,
    Const,
    Entry,
    Machine,
    Operation,
    Prim,
    Sort,
    Spec,
    Term,
    Var,
)
from gent.language.spec.terms import calls, subterms, variables

Lemma = tuple[Literal, ...]  # Literals that never hold together.
Proof = tuple[Axiom | Lemma, ...]

_LONGEST_TEXT = 200_000
_MOST_CASES = 12  # Past so many constructors, only an induction goes through them.


class _Formula(NamedTuple):
    """A formula as z3 reads it. The goals of a family share theirs."""

    variables: tuple[Var, ...]
    is_true: Smt
    is_false: Smt
    is_accepted: Smt  # The class refuses none of its calls, which a test needs.


class Prover(MachineEncoder):
    """Sorts and operations are uninterpreted, so a proof holds for every class and parameter."""

    def __init__(self, spec: Spec, session: Session, constraints: Sequence[Axiom] = ()) -> None:
        super().__init__(spec, session)
        own = [each for each in spec.operations if not spec.is_defined_by_state(each)]
        self.functions = {operation: session.name("f") for operation in own}
        self.facts: dict[str, Axiom | Lemma] = {}
        # What is proved of each state spec, with the variables that it reads.
        self.invariants: dict[Machine, dict[Lemma, set[Operation]]] = {}
        self._assumed: dict[Lemma, str] = {}
        self._shared: dict[Var, str] = {}
        self._formulas: dict[Term, _Formula] = {}
        for sort in filter(spec.is_enumeration, spec.sorts_of_kind("data")):
            name = self.theory.sorts[sort] = session.name("S")
            members = " ".join(f"({self.functions[each]})" for each in spec.constructors(sort))
            session.add(f"(declare-datatype {name} ({members}))")
        for operation, name in self.functions.items():
            self.theory.declare(f"{name}?", operation.arguments, BOOL)
            if not (operation.constructor and spec.is_enumeration(operation.result)):
                self.theory.declare(name, operation.arguments, operation.result)
        # An axiom that entries must satisfy is a claim about them, and so it proves nothing.
        claims = [
            axiom
            for axiom in constraints
            if any(spec.is_defined_by_state(call.operation) for call in calls(axiom.formula))
        ]
        session.add(*[self._state_axiom(each) for each in spec.axioms if each not in claims])

    def contradiction(self, suspects: Sequence[Axiom]) -> Proof | None:
        """Axioms that cannot hold together. The suspects are instantiated on small terms."""
        commands: list[str] = []
        if not suspects:
            return self.refute([])
        sorts = [INT, BOOL, *self.spec.sorts.values()]
        sorts += [sort for each in self.functions for sort in each.arguments]
        sorts += [each.sort for axiom in suspects for each in variables(axiom.formula)]
        named = self.constants([Var("", sort) for sort in dict.fromkeys(sorts)], commands)
        some = {variable.sort: name for variable, name in named.items()}
        pools: dict[Sort, list[Smt]] = {sort: [name] for sort, name in some.items()}
        pools[INT] += [0, 1]
        for constructor in (each for each in self.functions if each.constructor):
            arguments = tuple(some[sort] for sort in constructor.arguments)
            pools[constructor.result].append(self.call(constructor, arguments).value)
        for flag, axiom in self.facts.items():
            if isinstance(axiom, Axiom) and axiom in suspects:
                free = variables(axiom.formula)
                for values in islice(product(*(pools[each.sort] for each in free)), 12):
                    with suppress(Unreadable):
                        broken = self.encode(
                            axiom.formula, dict(zip(free, values, strict=True))
                        ).is_false
                        commands.append(f"(assert (=> {flag} {text(negate(broken))}))")
        return self.refute(commands)

    def rules_out(self, family: Family, goal: Goal) -> Proof | None:
        entry = family.source
        if not isinstance(entry, Entry):
            return self.impossible(goal.literals, family.formula, goal.holds)
        assert goal.cases
        scope = self._shared_scope(family.variables)
        try:
            wanted = [self.applies(entry, goal.cases, scope), *self._held(goal.literals)]
        except Unreadable:
            return None
        terms = [entry.requires, family.formula, *(atom for atom, _ in goal.literals)]
        terms += [case.condition for case in entry.cases[: goal.cases.stop]]
        return self.refute([f"(assert {text(all_of(*wanted))})"], self.invariants_of(scope, terms))

    def impossible(self, literals: Lemma, decided: Term = TRUE, holds: bool = True) -> Proof | None:
        """A proof that the literals cannot hold while `decided` has the value `holds`."""
        terms = [decided, *(atom for atom, _ in literals)]
        try:
            whole, *_ = formulas = [self._formula(each) for each in terms]
        except Unreadable:
            return None
        scope = self._shared_scope(v for each in formulas for v in each.variables)
        wanted = [*self._held(literals), whole.is_true if holds else whole.is_false]
        wanted += [each.is_accepted for each in formulas]
        commands: list[str] = []
        for variable, constant in scope.items():
            makers = self.spec.constructors(variable.sort)
            if 0 < len(makers) <= _MOST_CASES and variable.sort not in self.spec.machines:
                built = [self._built(each, commands) for each in makers]
                cases = [
                    all_of(term.defined, apply("=", constant, term.value)) for term, _ in built
                ]
                wanted.append(any_of(*cases))
        commands.append(f"(assert {text(all_of(*wanted))})")
        return self.refute(commands, self.invariants_of(scope, terms))

    def lemma_reads(self, machine: Machine, lemma: Lemma) -> list[Operation]:
        return reads(self.spec, machine, *(atom for atom, _ in lemma))

    def induct(self, lemma: Lemma) -> Proof | None:
        """Prove a lemma by induction over constructors, and keep it for later proofs."""
        free = variables(*(atom for atom, _ in lemma))
        for subject in (each for each in free if each.sort.kind == "data"):
            if subject.sort in self.spec.machines:
                continue
            used: list[Axiom | Lemma] = []
            for constructor in self.spec.constructors(subject.sort):
                try:
                    proof = self._induction_step(lemma, free, subject, constructor)
                except Unreadable:
                    return None
                if proof is None:
                    break
                used += proof
            else:
                self.session.add(f"(assert {self._never(lemma, {}, self._flag(lemma))})")
                return tuple(dict.fromkeys(used))
        return None

    def call(self, operation: Operation, arguments: tuple[Any, ...]) -> Encoded:
        if operation not in self.functions:
            return self.state_call(operation, arguments)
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
            raise Unreadable
        return value

    def encode(self, term: Term, scope: Any) -> Encoded:
        encoded = super().encode(term, scope)
        self.share(encoded.defined, BOOL)
        return encoded

    def invariants_of(self, scope: dict[Term, str], terms: list[Term]) -> dict[str, list[Lemma]]:
        """For each state, the lemmas about what the terms read, and those that link it to more."""
        found = {}
        for variable, state in scope.items():
            machine = self.spec.machines.get(variable.sort)
            if machine and (proved := self.invariants.get(machine)):
                read = set(reads(self.spec, machine, *terms))
                read = read.union(*[each for each in proved.values() if each & read])
                found[state] = [lemma for lemma, own in proved.items() if own and own <= read]
        return found

    def _shared_scope(self, wanted: Iterable[Var]) -> dict[Term, str]:
        """A constant for each variable, which is the same in every question."""
        for each in (wanted := dict.fromkeys(wanted)):
            if each not in self._shared:
                self._shared[each] = self.theory.declare(self.session.name("c"), [], each.sort)
        return {each: self._shared[each] for each in wanted}

    def _formula(self, term: Term) -> _Formula:
        if term not in self._formulas:
            scope = self._shared_scope(free := variables(term))
            encoded, accepted = self.encode(term, scope), []
            for call in calls(term):
                if self.spec.may_refuse(call.operation):
                    arguments = tuple(self.encode(each, scope).value for each in call.operands)
                    accepted.append(self.call(call.operation, arguments).defined)
            formula = _Formula(free, encoded.is_true, encoded.is_false, all_of(*accepted))
            self._formulas[term] = formula
        return self._formulas[term]

    def _held(self, literals: Lemma) -> list[Smt]:
        truths = [(self._formula(atom).is_true, wanted) for atom, wanted in literals]
        return [truth if wanted else negate(truth) for truth, wanted in truths]

    def _predicate(self, lemma: Lemma) -> str:
        """The name of a function that says whether a lemma holds of a state. With `?`, its flag."""
        if lemma not in self._assumed:
            free = variables(*(atom for atom, _ in lemma))
            this = next(each for each in free if each.name == THIS)
            scope: dict[Term, str] = {this: self.session.name("v")}
            body = self._never(lemma, scope)
            self._assumed[lemma] = self.macro(self.session.name("l"), scope, "Bool", body)
            self.theory.declare(f"{self._assumed[lemma]}?", [], BOOL)
        return self._assumed[lemma]

    def _state_axiom(self, axiom: Axiom) -> str:
        scope: dict[Term, str] = {each: self.session.name("v") for each in variables(axiom.formula)}
        try:
            holds = negate(self.encode(axiom.formula, scope).is_false)
        except Unreadable:
            return ""
        body = text(apply("=>", self._flag(axiom), holds))
        # The first call that has every variable is the one that the axiom defines, as a rule.
        for call in calls(axiom.formula)[:1] if scope else ():
            plain = all(self._is_pattern(each) for each in subterms(call))
            defines = not call.operation.of_parameter and _is_head(call, axiom.formula)
            if plain and defines and len(variables(call)) == len(scope):
                body = f"(! {body} :pattern ({self.encode(call, scope).value}))"
        return f"(assert {self._for_all(scope, body)})"

    def _is_pattern(self, term: Term) -> bool:
        if isinstance(term, App):
            return term.operation in self.functions
        return isinstance(term, Var | Const)

    def _flag(self, fact: Axiom | Lemma) -> str:
        """A name to assume, so that a proof shows whether it used the fact.

        It goes inside the quantifier. Outside, z3 would prepare the quantifier for each check.
        """
        flag = self.theory.declare(self.session.name("fact"), [], BOOL)
        self.facts[flag] = fact
        return flag

    def _for_all(self, scope: dict[Term, str], body: str) -> str:
        return self.theory.for_all({name: each.sort for each, name in scope.items()}, body)

    def _never(self, lemma: Lemma, fixed: dict[Term, str], flag: Smt = True) -> str:
        free = [each for each in variables(*(atom for atom, _ in lemma)) if each not in fixed]
        scope: dict[Term, str] = {each: self.session.name("v") for each in free}
        return self._for_all(scope, text(negate(all_of(flag, self.literals(lemma, scope | fixed)))))

    def _induction_step(
        self, lemma: Lemma, free: Sequence[Var], subject: Var, constructor: Operation
    ) -> Proof | None:
        commands: list[str] = []
        scope = self.constants(free, commands)
        built, parts = self._built(constructor, commands)
        wanted: list[Smt] = [built.defined, self.literals(lemma, {**scope, subject: built.value})]
        for part, name in parts.items():
            if part.sort == subject.sort:
                wanted.append(self._never(lemma, {subject: name}))
                wanted.append(negate(self.literals(lemma, {**scope, subject: name})))
        return self.refute([*commands, f"(assert {text(all_of(*wanted))})"])

    def constants(self, wanted: Iterable[Var], commands: list[str]) -> dict[Term, str]:
        scope: dict[Term, str] = {each: self.session.name("c") for each in wanted}
        commands += [
            f"(declare-const {name} {self.theory.sort(v.sort)})" for v, name in scope.items()
        ]
        return scope

    def _built(
        self, constructor: Operation, commands: list[str]
    ) -> tuple[Encoded, dict[Term, str]]:
        fresh = [Var(str(index), sort) for index, sort in enumerate(constructor.arguments)]
        parts = self.constants(fresh, commands)
        return self.call(constructor, tuple(parts.values())), parts

    def refute(
        self, commands: list[str], assumed: Mapping[str, Sequence[Lemma]] | None = None
    ) -> Proof | None:
        """The facts that contradict the commands. `assumed` has lemmas that hold of states."""
        facts, commands = dict(self.facts), list(commands)
        for state, lemmas in (assumed or {}).items():
            for lemma in lemmas:
                name = self._predicate(lemma)
                facts[f"{name}?"] = lemma
                commands.append(f"(assert (=> {name}? ({name} {state})))")
        self.session.renew_instances()
        with self.session.scope(*commands):
            if self.session.check(facts) is not False:
                return None
            core = self.session.core()
        return tuple(fact for flag, fact in facts.items() if flag in core)


def _is_head(call: App, formula: Term) -> bool:
    """Whether the axiom has the form `call = ...`, `call iff ...` or `call`, perhaps with `if`."""
    while isinstance(formula, Prim) and formula.symbol in ("if", "iff", "=", "not"):
        formula = formula.operands[0]
    return formula == call

"""The entries of a state spec in SMT-LIB, for proofs."""

from typing import Any

from gent.analysis.solver.encoder import Encoded, Scope
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import Smt, all_of, any_of, apply, choose, negate, text
from gent.analysis.solver.values import ValueEncoder
from gent.language.spec.model import BOOL, App, Case, Entry, Operation, Spec, Term
from gent.language.spec.terms import variables


class MachineEncoder(ValueEncoder):
    """A state is uninterpreted, and each variable is a function of it.

    So is each choice, of the call's arguments. A proof then holds whatever the class chooses.
    """

    def __init__(self, spec: Spec, session: Session) -> None:
        super().__init__(spec, session)
        self._defined: dict[object, str] = {}

    def state_call(self, operation: Operation, arguments: tuple[Any, ...]) -> Encoded:
        """A variable, a `let`, or an entry as an axiom sees it."""
        if operation not in self._defined:
            name = self.session.name("m")
            if operation in self.spec.lets:
                self._define_let(name, operation)
            else:
                self.theory.declare(name, operation.arguments, operation.result)
                if operation in self.spec.entries:
                    self._define_entry(name, self.spec.entries[operation])
            self._defined[operation] = name
        name = self._defined[operation]
        is_variable = operation not in self.spec.lets and operation not in self.spec.entries
        return Encoded(apply(name, *arguments), is_variable or apply(f"{name}?", *arguments))

    def applies(self, entry: Entry, cases: range, scope: Scope) -> Smt:
        """That the call is allowed and that one of these cases applies, or none for the last."""
        arguments = [scope[each] for each in entry.call.operands]
        number = apply(self._selector(entry), *arguments)
        known = [self.encode(entry.requires, scope).is_true]
        known += [apply("<=", cases.start, number), apply("<", number, cases.stop)]
        for case in (each for each in entry.cases[: cases.stop] if each.choices):
            # The class picks what fits, if anything does.
            names: dict[Term, str] = {
                each.variable: self.session.name("v") for each in case.choices
            }
            bound = {name: variable.sort for variable, name in names.items()}
            none_fits = self.theory.for_all(bound, negate(self._fits(case, {**scope, **names})))
            known.append(any_of(self._fits(case, self.choosing(entry, case, scope)), none_fits))
        return all_of(*known)

    def choosing(self, entry: Entry, case: Case, scope: Scope) -> Scope:
        """The scope with the class's choices for this case."""
        chosen, operation = dict(scope), entry.operation
        for variable, _ in case.choices:
            if (key := (entry, case.span, variable)) not in self._defined:
                name = self.session.name("p")
                self._defined[key] = self.theory.declare(name, operation.arguments, variable.sort)
            chosen[variable] = apply(self._defined[key], *[scope[e] for e in entry.call.operands])
        return chosen

    def _fits(self, case: Case, scope: Scope) -> Smt:
        known = [self.encode(case.condition, scope).is_true]
        for variable, among in case.choices:
            if among:
                options = self.encode(among, scope)
                known += [options.defined, self.is_item(scope[variable], options.value, among.sort)]
        return all_of(*known)

    def _selector(self, entry: Entry) -> str:
        """The function that gives the number of the first case that holds."""
        if entry not in self._defined:
            scope = self._parameters(entry.call)
            number: Smt = len(entry.cases)
            for at, case in reversed(list(enumerate(entry.cases))):
                number = choose(self._fits(case, self.choosing(entry, case, scope)), at, number)
            self._defined[entry] = self.macro(self.session.name("m"), scope, "Int", number)
        return self._defined[entry]

    def _define_let(self, name: str, operation: Operation) -> None:
        call, value = self.spec.lets[operation]
        scope = self._parameters(call)
        encoded = self.encode(value, scope)
        self.macro(name, scope, self.theory.sort(operation.result), encoded.value)
        self.macro(f"{name}?", scope, "Bool", encoded.defined)

    def _define_entry(self, name: str, entry: Entry) -> None:
        scope = self._parameters(entry.call)
        call = apply(name, *scope.values())
        number = apply(self._selector(entry), *scope.values())
        effects, answered, undefined = [], [], []
        for at, case in enumerate(entry.cases):
            inner, is_taken = self.choosing(entry, case, scope), apply("=", number, at)
            parts = [
                self.encode(e, inner) for e in filter(None, [case.result, *case.updates.values()])
            ]
            undefined.append(all_of(is_taken, negate(all_of(*[each.defined for each in parts]))))
            undefined.append(
                all_of(apply(">", number, at), negate(self.encode(case.condition, inner).defined))
            )
            is_silent = bool(case.exception or case.blocks)
            if is_silent and (entry.operation.new or not entry.operation.constructor):
                continue
            answered.append(is_taken)
            effects.append(any_of(negate(is_taken), self._effect(entry, case, call, inner)))
        # Where a term is undefined the spec is wrong, and nothing is claimed of the call.
        unsure = self.theory.declare(self.session.name("m"), entry.operation.arguments, BOOL)
        is_sound = any_of(negate(any_of(*undefined)), apply(unsure, *scope.values()))
        allowed = self.encode(entry.requires, scope).is_true
        self.macro(f"{name}?", scope, "Bool", all_of(allowed, any_of(*answered), is_sound))
        bound = {symbol: variable.sort for variable, symbol in scope.items()}
        self.session.add(f"(assert {self.theory.for_all(bound, all_of(*effects), call)})")

    def _effect(self, entry: Entry, case: Case, call: Smt, scope: Scope) -> Smt:
        if not entry.operation.constructor:
            return not case.result or apply("=", call, self.encode(case.result, scope).value)
        machine = self.spec.machines[entry.operation.result]
        known = []
        for variable in machine.variables:
            after = case.updates.get(variable) or App(variable, (machine.this,))
            value = self.state_call(variable, (call,)).value
            known.append(apply("=", value, self.encode(after, scope).value))
        return all_of(*known)

    def _parameters(self, call: App) -> dict[Term, Any]:
        return {each: self.session.name("v") for each in variables(call)}

    def macro(self, name: str, scope: Scope, result: str, body: Smt) -> str:
        binders = " ".join(f"({s} {self.theory.sort(each.sort)})" for each, s in scope.items())
        self.session.add(f"(define-fun {name} ({binders}) {result} {text(body)})")
        return name

"""Unfolding rules over constructor skeletons, which leaves a query with no quantifier."""

from dataclasses import dataclass
from itertools import islice, product
from typing import Any, NamedTuple

from gent.analysis.model.algebra import Algebra
from gent.analysis.solver.encoder import Encoded, Encoder, Scope, Unreadable
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import Smt, all_of, apply, choose, negate, text
from gent.language.spec.model import BOOL, App, Axiom, Operation, Sort, Spec, Term, Var
from gent.language.spec.rules import Rules, dependencies
from gent.language.spec.sorts import NUMBERED
from gent.language.spec.terms import calls, variables

_DEEPEST = 24
_MOST_WORK = 6000
_INSTANCES_OF_AN_AXIOM = 24


class Built(NamedTuple):
    """A state. Constructors exist only where a skeleton or a rule applies them."""

    operation: Operation
    arguments: tuple[Any, ...]


@dataclass(frozen=True, eq=False)  # Shared branches would make hashing by value exponential.
class Either:
    condition: Smt
    then: Any
    otherwise: Any


class Unfolder(Encoder):
    """Elements and members of enumerations are integers here. `commands` gathers the query."""

    def __init__(self, spec: Spec, rules: Rules, algebra: Algebra, session: Session) -> None:
        super().__init__(spec)
        self.rules, self.algebra, self.session = rules, algebra, session
        self.commands: list[str] = []
        self.in_play: dict[Sort, dict[Any, None]] = {}
        self._open: dict[Any, str] = {}
        self._calls: dict[tuple[Operation, tuple[Any, ...]], Encoded] = {}
        self._depth = self._work = 0

    def is_state(self, sort: Sort) -> bool:
        return sort.kind == "data" and not self.spec.is_enumeration(sort)

    def require(self, formula: Smt) -> None:
        if formula is not True:
            self.commands.append(f"(assert {text(formula)})")

    def flag(self, formula: Smt) -> Smt:
        """A constant with the formula's value. z3 would work through a definition at each use."""
        if not isinstance(formula, str):
            return formula
        name = self.session.name("b")
        self.commands.append(f"(declare-const {name} Bool) (assert (= {name} {formula}))")
        return name

    def unknown(self, sort: Sort) -> tuple[str, Smt]:
        """A new integer constant, and the value of the sort that it stands for."""
        self._check(sort)
        name = self.session.name("x")
        self.commands.append(f"(declare-const {name} Int)")
        return name, self._as(sort, name)

    def constrain(self, axioms: list[Axiom]) -> None:
        """Hold what no rule determines to the axioms, on the values in play."""
        pools = {sort: list(values) for sort, values in self.in_play.items()}
        opened = {shape[0] for shape in self._open}
        self._work = 0
        for axiom in axioms:
            mentioned = (call.operation for call in calls(axiom.formula))
            if opened.isdisjoint(dependencies(self.spec, self.rules, mentioned)):
                continue
            free = variables(axiom.formula)
            options = product(*(pools.get(each.sort, ()) for each in free))
            for values in islice(options, _INSTANCES_OF_AN_AXIOM):
                scope = dict[Term, Any](zip(free, values, strict=True))
                self.require(negate(self.encode(axiom.formula, scope).is_false))

    def encode(self, term: Term, scope: Scope) -> Encoded:
        self._check(term.sort)
        return super().encode(term, scope)

    def call(self, operation: Operation, arguments: tuple[Any, ...]) -> Encoded:
        key = (operation, arguments)
        if key not in self._calls:
            self._spend()
            self._calls[key] = Encoded(self._free(operation, arguments, seen=False), False)
            if self._depth < _DEEPEST:
                self._depth += 1
                value, defined = self._unfold(operation, arguments)
                self._depth -= 1
                shared = self.share(value, operation.result)
                self._calls[key] = Encoded(shared, self.share(defined, BOOL))
        return self._calls[key]

    def share(self, value: Any, sort: Sort) -> Any:
        if not isinstance(value, str) or len(value) < 40:
            return value
        name = self.session.name("s")
        self.commands.append(f"(define-fun {name} () {'Bool' if sort == BOOL else 'Int'} {value})")
        return name

    def same(self, left: Any, right: Any) -> Smt:
        """States are compared as they were built; the evaluator has the last word."""
        self._spend()
        if isinstance(right, Either):
            left, right = right, left
        if isinstance(left, Either):
            options = self.same(left.then, right), self.same(left.otherwise, right)
            either: Smt = self.share(choose(left.condition, *options), BOOL)
            return either
        if isinstance(left, Built):
            pairs = map(self.same, left.arguments, right.arguments)
            return left.operation is right.operation and all_of(*pairs)
        return apply("=", left, right)

    def choose(self, condition: Smt, then: Any, otherwise: Any) -> Any:
        if isinstance(then, Built | Either) and isinstance(condition, str) and then != otherwise:
            return Either(self.share(condition, BOOL), then, otherwise)
        return choose(condition, then, otherwise)

    def _check(self, sort: Sort) -> None:
        if sort.kind not in NUMBERED or sort in self.spec.machines:
            raise Unreadable

    def _spend(self) -> None:
        self._work += 1
        if self._work > _MOST_WORK:
            raise Unreadable

    def _unfold(self, operation: Operation, arguments: tuple[Any, ...]) -> Encoded:
        for index, argument in enumerate(arguments):
            if isinstance(argument, Either):
                one, other = (
                    self.call(operation, (*arguments[:index], branch, *arguments[index + 1 :]))
                    for branch in (argument.then, argument.otherwise)
                )
                value = self.choose(argument.condition, one.value, other.value)
                return Encoded(value, choose(argument.condition, one.defined, other.defined))
        defined = self.in_domain(operation, arguments).is_true
        meaning = self.algebra.meanings.get(operation)
        cases = []
        for rule in [meaning] if meaning else self.rules.of(operation):
            scope: dict[Term, Any] = {}
            applies = defined is not False and self._match(
                rule.call, Built(operation, arguments), scope
            )
            for condition in rule.conditions:
                applies = applies and all_of(applies, self.encode(condition, scope).is_true)
            if applies is not False:
                result = self.encode(rule.value, scope)
                cases.append((all_of(applies, result.defined), result.value))
                if cases[-1][0] is True:
                    break
        closed = defined is False or (bool(cases) and cases[-1][0] is True)
        value = self._free(operation, arguments, seen=not closed)
        for applies, result in reversed(cases):
            value = self.choose(applies, result, value)
        return Encoded(value, defined)

    def _match(self, pattern: Term, value: Any, scope: dict[Term, Any]) -> Smt:
        if isinstance(pattern, Var):
            scope[pattern] = value
            return True
        if not isinstance(value, Built):
            return self.same(value, self.encode(pattern, scope).value)
        if not (isinstance(pattern, App) and pattern.operation is value.operation):
            return False
        pairs = zip(pattern.operands, value.arguments, strict=True)
        return all_of(*[self._match(inner, part, scope) for inner, part in pairs])

    def _free(self, operation: Operation, arguments: tuple[Any, ...], seen: bool) -> Any:
        """The call's value where no rule applies. A value that is not `seen` may be anything."""
        result = operation.result
        if self.is_state(result):
            return Built(operation, arguments)
        if operation.constructor:
            return self.spec.constructors(result).index(operation)
        if not seen:
            return False if result == BOOL else 0
        leaves: list[Smt] = []
        shape = self._shape(Built(operation, arguments), leaves)
        if shape not in self._open:
            self._open[shape] = self.session.name("u")
            self.commands.append(f"(declare-fun {self._open[shape]} ({' Int' * len(leaves)}) Int)")
        for sort, argument in zip(operation.arguments, arguments, strict=True):
            self.in_play.setdefault(sort, {})[argument] = None
        return self._as(result, apply(self._open[shape], *leaves))

    def _shape(self, state: Built, leaves: list[Smt]) -> Any:
        shape: list[Any] = [state.operation]
        for sort, part in zip(state.operation.arguments, state.arguments, strict=True):
            if isinstance(part, Built):
                shape.append(self._shape(part, leaves))
            else:
                leaves.append(choose(part, 1, 0) if sort == BOOL else part)
        return tuple(shape)

    def _as(self, sort: Sort, number: Smt) -> Smt:
        size = 2 if sort == BOOL else self.algebra.sizes.get(sort)
        size = len(self.spec.constructors(sort)) if sort.kind == "data" else size
        if sort.kind != "int":
            self.require(all_of(apply(">=", number, 0), size is None or apply("<", number, size)))
        value = apply("=", number, 1) if sort == BOOL else number
        self.in_play.setdefault(sort, {})[value] = None
        return value

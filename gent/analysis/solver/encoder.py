"""The meaning of the built-in operators in SMT-LIB, with definedness beside each value."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gent.analysis.goals.model import Literal
from gent.analysis.solver.smt import Smt, all_of, any_of, apply, choose, floor_divide, negate
from gent.language.spec.model import App, Const, Operation, Prim, Sort, Spec, Term, Var

Scope = Mapping[Term, Any]


class Encoded(NamedTuple):
    value: Any
    defined: Smt = True

    @property
    def is_true(self) -> Smt:
        return all_of(self.defined, self.value)

    @property
    def is_false(self) -> Smt:
        return all_of(self.defined, negate(self.value))


class Encoder(ABC):
    """Subclasses say what a call means."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec

    @abstractmethod
    def call(self, operation: Operation, arguments: tuple[Any, ...]) -> Encoded: ...

    @abstractmethod
    def share(self, value: Any, sort: Sort) -> Any:
        """The value in a form that is short to repeat."""

    def same(self, left: Any, right: Any) -> Smt:
        return apply("=", left, right)

    def choose(self, condition: Smt, then: Any, otherwise: Any) -> Any:
        return choose(condition, then, otherwise)

    def encode(self, term: Term, scope: Scope) -> Encoded:
        match term:
            case Var():
                return Encoded(scope[term])
            case Const(value):
                return Encoded(value)
            case App(operation, operands):
                parts = [self.encode(operand, scope) for operand in operands]
                defined = all_of(*[part.defined for part in parts])
                called = self.call(operation, tuple([part.value for part in parts]))
                return Encoded(called.value, all_of(defined, called.defined))
            case Prim():
                return self._operator(term, scope)

    def literals(self, literals: Iterable[Literal], scope: Scope) -> Smt:
        held = [(self.encode(atom, scope).is_true, wanted) for atom, wanted in literals]
        return all_of(*[truth if wanted else negate(truth) for truth, wanted in held])

    def in_domain(self, operation: Operation, arguments: tuple[Any, ...]) -> Encoded:
        domain = self.spec.domains.get(operation)
        if domain is None:
            return Encoded(True)
        return self.encode(
            domain.condition, dict(zip(domain.call.operands, arguments, strict=True))
        )

    def _operator(self, term: Prim, scope: Scope) -> Encoded:
        symbol, operands, sort = term
        first = self.encode(operands[0], scope)
        if symbol == "when" and not isinstance(first.value, str):
            taken = self.encode(operands[1 if first.value else 2], scope)
            return Encoded(taken.value, all_of(first.defined, taken.defined))
        parts = [first]
        for operand in operands[1:]:
            # Stopping here is what lets a rule such as `N = 0 or p(N - 1)` come to an end.
            if symbol in ("and", "or") and parts[-1] == Encoded(symbol == "or"):
                return parts[-1]
            parts.append(self.encode(operand, scope))
        if symbol == "if":
            symbol, parts[1] = "or", Encoded(negate(parts[1].value), parts[1].defined)
        values = [part.value for part in parts]
        defined = all_of(*[part.defined for part in parts])
        match symbol:
            case "or":
                return Encoded(any_of(*values), any_of(defined, *[p.is_true for p in parts]))
            case "and":
                return Encoded(all_of(*values), any_of(defined, *[p.is_false for p in parts]))
            case "when":
                branch = choose(values[0], parts[1].defined, parts[2].defined)
                return Encoded(self.choose(*values), all_of(first.defined, branch))
            case "not":
                return Encoded(negate(values[0]), defined)
            case "=" | "iff":
                return Encoded(self.same(*values), defined)
            case "!=":
                return Encoded(negate(self.same(*values)), defined)
            case "negate":
                return Encoded(apply("-", 0, values[0]), defined)
            case "/" | "%" | "min" | "max" | "abs":
                shared = [self.share(value, sort) for value in values]
                if symbol in "/%":
                    defined = all_of(defined, negate(apply("=", shared[1], 0)))
                return Encoded(_arithmetic(symbol, shared[0], shared[-1]), defined)
        return Encoded(apply(symbol, *values), defined)


def _arithmetic(symbol: str, left: Smt, right: Smt) -> Smt:
    match symbol:
        case "/":
            return floor_divide(left, right)
        case "%":
            return apply("-", left, apply("*", right, floor_divide(left, right)))
        case "abs":
            return choose(apply("<", left, 0), apply("-", 0, left), left)
    return choose(apply("<" if symbol == "min" else ">", left, right), left, right)

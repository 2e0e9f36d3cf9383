"""The meaning of logic and arithmetic in SMT-LIB, with definedness beside each value."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gent.analysis.goals.model import Literal
from gent.analysis.solver.smt import Smt, all_of, any_of, apply, choose, floor_divide, negate, real
from gent.language.spec.model import CONNECTIVES, App, Const, Operation, Prim, Sort, Spec, Term, Var
from gent.language.spec.sorts import BOOL, INT, NUMBERED, REAL

Scope = Mapping[Term, Any]

_ON_NUMBERS = ("+", "-", "*", "/", "%", "negate", "abs", "min", "max", "<", "<=", ">", ">=")
_CONVERSIONS = ("widen", "real", "float", "floor", "ceil", "int")


class Unreadable(Exception):
    """A term is beyond this encoder, or its query would be too large."""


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

    def other(self, term: Term, scope: Scope) -> Encoded:
        """A term on text or containers, or an operator that z3 does not have."""
        raise Unreadable

    def same(self, left: Any, right: Any) -> Smt:
        return apply("=", left, right)

    def choose(self, condition: Smt, then: Any, otherwise: Any) -> Any:
        return choose(condition, then, otherwise)

    def encode(self, term: Term, scope: Scope) -> Encoded:
        match term:
            case Var():
                return Encoded(scope[term])
            case Const(value, sort) if sort in (INT, BOOL, REAL):
                return Encoded(real(value) if sort == REAL else value)
            case App(operation, operands):
                parts = [self.encode(operand, scope) for operand in operands]
                defined = all_of(*[part.defined for part in parts])
                called = self.call(operation, tuple([part.value for part in parts]))
                return Encoded(called.value, all_of(defined, called.defined))
            case Prim() if is_native(term):
                return self._operator(term, scope)
        return self.other(term, scope)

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
                return Encoded(_arithmetic(symbol, shared[0], shared[-1], sort), defined)
            case _ if symbol in _CONVERSIONS:
                return Encoded(_converted(symbol, values[0], operands[0].sort, sort), defined)
        return Encoded(apply(symbol, *values), defined)


def is_native(term: Prim) -> bool:
    """Whether z3 has the operator itself."""
    symbol, operands, sort = term
    if symbol in (*CONNECTIVES, "when"):
        return True
    if symbol in ("=", "!="):
        return operands[0].sort.kind in (*NUMBERED, "real")
    on_numbers = all(each.sort in (INT, REAL) for each in operands) and sort in (INT, REAL, BOOL)
    return on_numbers and symbol in (*_ON_NUMBERS, *_CONVERSIONS)


def _converted(symbol: str, value: Smt, source: Sort, target: Sort) -> Smt:
    if source == target:
        return value
    if target == REAL:
        return apply("to_real", value)
    down, up = apply("to_int", value), apply("-", 0, apply("to_int", f"(- {value})"))
    if symbol == "int":
        return choose(apply("<", value, 0), up, down)
    return down if symbol == "floor" else up


def _arithmetic(symbol: str, left: Smt, right: Smt, sort: Sort) -> Smt:
    match symbol:
        case "/" if sort == REAL:
            return apply("/", left, right)
        case "%" if sort == REAL:
            times = apply("to_real", apply("to_int", apply("/", left, right)))
            return apply("-", left, apply("*", right, times))
        case "/":
            return floor_divide(left, right)
        case "%":
            return apply("-", left, apply("*", right, floor_divide(left, right)))
        case "abs":
            return choose(apply("<", left, 0), apply("-", 0, left), left)
    return choose(apply("<" if symbol == "min" else ">", left, right), left, right)

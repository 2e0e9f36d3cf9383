"""Terms as Python expressions."""

from collections.abc import Iterable, Mapping

from gent.analysis.model.algebra import Algebra
from gent.common.names import Names, readable, snake_case
from gent.language.spec.model import (
    OPPOSITES,
    App,
    Const,
    Operation,
    Prim,
    Spec,
    Term,
    Var,
    negation,
    subterms,
)
from gent.language.spec.rules import Rule, Rules

# What the text takes from gent.runtime, or defines besides the operations.
GLOBALS = ("ABSENT", "Model", "Open", "Likeness", "attempt", "any_of", "divide", "multiply")
_OWN_NAMES = ("model", "same", "rearrangements")

_WHEN, _OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _SIGN = range(8)
_LEVELS = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "%": _PRODUCT}
_SYMBOLS = {"=": "==", "iff": "==", "/": "//"}


def model_names(spec: Spec) -> tuple[Names, dict[Operation, str]]:
    """All the names that the model's text takes, and of those each operation's function."""
    names = Names([*GLOBALS, *_OWN_NAMES])
    return names, {each: names.fresh(f"spec_{snake_case(each.key)}") for each in spec.operations}


class Expressions:
    def __init__(self, spec: Spec, rules: Rules, algebra: Algebra) -> None:
        self.spec, self.rules, self.algebra = spec, rules, algebra
        self.names, self.functions = model_names(spec)
        data = spec.sorts_of_kind("data")
        self.states = [sort for sort in data if not spec.is_enumeration(sort)]

    def expression(self, term: Term, scope: Mapping[Term, str], at_least: int = _WHEN) -> str:
        """`scope` gives the Python for the variables, and for any other term that has its own."""
        if term in scope:
            return scope[term]
        match term:
            case Const(value):
                text, level = repr(value), _SIGN if value < 0 else _SIGN + 1
            case App(operation, operands):
                return f"{self.functions[operation]}({self._list(operands, scope)})"
            case Prim():
                text, level = self._operator(term, scope)
            case _:
                raise KeyError(term)
        return f"({text})" if level < at_least else text

    def function(self, term: Term, parameters: Iterable[Term]) -> str:
        scope = self.scope(parameters)
        return f"lambda {', '.join(scope.values())}: {self.expression(term, scope)}"

    def scope(self, parameters: Iterable[Term]) -> dict[Term, str]:
        names = self.names.inner()
        return {each: variable_name(each, names) for each in parameters}

    def _list(self, terms: Iterable[Term], scope: Mapping[Term, str]) -> str:
        return ", ".join([self.expression(term, scope) for term in terms])

    def _operator(self, term: Prim, scope: Mapping[Term, str]) -> tuple[str, int]:
        def text(operand: Term, level: int) -> str:
            return self.expression(operand, scope, level)

        symbol, operands, _ = term
        match symbol, operands:
            case "min" | "max" | "abs", _:
                return f"{symbol}({self._list(operands, scope)})", _SIGN + 1
            case "negate", (operand,):
                return f"-{text(operand, _SIGN + 1)}", _SIGN
            case "not", (Prim(inner, compared),) if inner in OPPOSITES:
                return self._operator(Prim(OPPOSITES[inner], compared), scope)
            case "not", (operand,):
                return f"not {text(operand, _NOT)}", _NOT
            case "when", (condition, then, otherwise):
                choice = f"{text(then, _OR)} if {text(condition, _OR)}"
                return f"{choice} else {text(otherwise, _WHEN)}", _WHEN
            case "if", (conclusion, condition):
                return self._operator(Prim("or", (negation(condition), conclusion)), scope)
            case "or" | "and", _ if any(self._may_fail(each, scope) for each in operands[:-1]):
                parts = operands if symbol == "or" else map(negation, operands)
                lazy = ", ".join(f"lambda: {text(part, _WHEN)}" for part in parts)
                return ("not " * (symbol == "and") + f"any_of({lazy})"), _NOT
            case "or" | "and", _:
                level = _OR if symbol == "or" else _AND
                return f" {symbol} ".join([text(each, _NOT) for each in operands]), level
            case "=" | "!=", (left, _) if left.sort in self.states:
                return "not " * (symbol == "!=") + f"same({self._list(operands, scope)})", _NOT
            case _ if _may_divide_by_zero(term):
                return f"divide({self._list(operands, scope)})[{int(symbol == '%')}]", _SIGN + 1
            case "*", _ if not any(isinstance(each, Const) for each in operands):
                return f"multiply({self._list(operands, scope)})", _SIGN + 1
        level = _LEVELS.get(symbol, _COMPARE)
        left_text = text(operands[0], max(level, _SUM))
        return f"{left_text} {_SYMBOLS.get(symbol, symbol)} {text(operands[1], level + 1)}", level

    def _may_fail(self, term: Term, scope: Mapping[Term, str]) -> bool:
        """A guess, which can only make a value open that need not be."""
        for each in subterms(term):
            if isinstance(each, Prim) and _may_divide_by_zero(each):
                return True
            if isinstance(each, App) and each not in scope:
                operation, rules = each.operation, self._rules(each.operation)
                if operation in self.spec.domains or any(rule.conditions for rule in rules):
                    return True
                if not rules and not operation.constructor:
                    return True
        return False

    def _rules(self, operation: Operation) -> list[Rule]:
        meaning = self.algebra.meanings.get(operation)
        return [meaning] if meaning else self.rules.of(operation)

    def _conditions(self, rule: Rule, scope: Mapping[Term, str]) -> str:
        level = _NOT if len(rule.conditions) > 1 else _OR
        return " and ".join([self.expression(each, scope, level) for each in rule.conditions])


def variable_name(variable: Term, names: Names) -> str:
    assert isinstance(variable, Var)
    return names.fresh(*readable(variable.name), snake_case(variable.sort.name))


def _may_divide_by_zero(term: Prim) -> bool:
    divisor = term.operands[-1]
    return term.symbol in ("/", "%") and not (isinstance(divisor, Const) and divisor.value)

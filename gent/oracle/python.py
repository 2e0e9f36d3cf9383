"""The meaning of terms, as Python.

The evaluator runs this text and the emitted suite carries it, so the two cannot disagree.
"""

from collections.abc import Iterable, Mapping
from itertools import groupby
from textwrap import indent

from gent.names import Names, docstring, readable, snake_case
from gent.oracle.algebra import Algebra
from gent.spec.model import (
    OPPOSITES,
    App,
    Const,
    Operation,
    Prim,
    Sort,
    Spec,
    Term,
    Var,
    calls,
    negation,
    subterms,
    variables,
)
from gent.spec.rules import Rule, Rules, dependencies, overlap
from gent.spec.show import show_axiom

# What the text takes from gent.runtime, or defines besides the operations.
GLOBALS = ("ABSENT", "Model", "Open", "Likeness", "attempt", "any_of", "divide", "multiply")
OWN_NAMES = ("model", "same", "rearrangements")

_WHEN, _OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _SIGN = range(8)
_LEVELS = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "%": _PRODUCT}
_SYMBOLS = {"=": "==", "iff": "==", "/": "//"}


def sort_name(sort: Sort) -> str:
    return sort.name.replace(" ", "")


def operation_name(operation: Operation) -> str:
    return operation.key.replace(" ", "")


class Translator:
    def __init__(self, spec: Spec, rules: Rules, algebra: Algebra) -> None:
        self.spec, self.rules, self.algebra = spec, rules, algebra
        self.names = Names([*GLOBALS, *OWN_NAMES])
        self.functions = {
            each: self.names.fresh(f"spec_{snake_case(each.key)}") for each in spec.operations
        }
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
        return {each: _variable(each, names) for each in parameters}

    def definitions(self, documented: Iterable[Operation] = ()) -> list[str]:
        """The statements that define the model. `documented` operations quote their axioms."""
        quoted = set(documented)
        blocks = [f"model = Model(states={[sort_name(sort) for sort in self.states]!r})"]
        blocks += [self._operation(each, each in quoted) for each in self.spec.operations]
        if not self.rules.rearrangements:
            return [*blocks, "same = Likeness(model).same"]
        lines = ["def rearrangements(state):"]
        for rule in dict.fromkeys(rule._replace(axiom=None) for rule in self.rules.rearrangements):
            scope = self.scope(variables(rule.call))
            value = self.expression(rule.value, scope)
            if rule.conditions:
                value += f" if {self._conditions(rule, scope)} else None"
            lines += [
                "    match state:",
                f"        case {self._pattern(rule.call, scope, rule)}:",
                f"            yield attempt(lambda: {value})",
            ]
        return [*blocks, "\n".join(lines), "same = Likeness(model, rearrangements).same"]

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

    def _operation(self, operation: Operation, documented: bool) -> str:
        sorts = [*map(sort_name, operation.arguments), "-->", sort_name(operation.result)]
        options = [repr(f"{operation_name(operation)}: {' '.join(sorts)}")]
        if domain := self.spec.domains.get(operation):
            options.append(f"domain={self.function(domain.condition, domain.call.operands)}")
        name, rules = self.functions[operation], self._rules(operation)
        if operation.constructor and not rules:
            return f"{name} = model.constructor({', '.join(options)})"
        if operation.constructor:
            options.append("constructor=True")
        names = self.names.inner()
        parameters = [
            names.fresh(*self._parameter_wishes(operation, index, rules))
            for index in range(len(operation.arguments))
        ]
        axioms = dict.fromkeys(rule.axiom for rule in rules if rule.axiom and documented)
        quotes = [f"{show_axiom(axiom)}  ({axiom.span.place})" for axiom in axioms]
        body = [docstring("\n".join(quotes))] if quotes else []
        if self._treats_absent_alike(operation):
            state, element = parameters
            test = f"model.lacks({state}, {sort_name(operation.arguments[1])!r}, {element})"
            body.append(f"if {test}:\n    return {name}({state}, ABSENT)")
        body += self._body(rules, parameters, names) or ["return None"]
        head = f"@model.operation({', '.join(options)})\ndef {name}({', '.join(parameters)}):\n"
        return head + indent("\n".join(body), "    ")

    def _treats_absent_alike(self, operation: Operation) -> bool:
        """Whether a search for an element can be shared by all that the state lacks.

        That makes filling a set or a map linear, where it would be quadratic.
        """
        kinds = [sort.kind for sort in operation.arguments]
        if kinds != ["data", "parameter"] or operation.result.kind not in ("int", "bool"):
            return False
        direct = [c.operation for rule in self.rules.of(operation) for c in calls(rule.value)]
        needed = dependencies(self.spec, self.rules, [operation])
        return (
            operation in direct
            and operation.arguments[0] in self.states
            and all(each.constructor or self.rules.of(each) for each in needed)
        )

    def _parameter_wishes(self, operation: Operation, index: int, rules: list[Rule]) -> list[str]:
        operands = [rule.call.operands[index] for rule in rules]
        by_sort = snake_case(operation.arguments[index].name.partition("[")[0])
        if operands and all(isinstance(each, Var) for each in operands):
            return [snake_case(variables(*operands)[0].name.partition("'")[0]), by_sort, "other"]
        return [by_sort, {"int": "n", "bool": "flag"}.get(by_sort, "state"), "other"]

    def _body(self, rules: list[Rule], parameters: list[str], names: Names) -> list[str]:
        def run(indexed: tuple[int, Rule]) -> tuple[tuple[int, ...], int]:
            """Neighbours share a `match`, unless one must give way to a later rule when open."""
            index, rule = indexed
            fails = any(self._may_fail(each, {}) for each in (rule.value, *rule.conditions))
            yields = fails and any(overlap(rule.call, later.call) for later in rules[index + 1 :])
            matched = [
                at for at, each in enumerate(rule.call.operands) if not isinstance(each, Var)
            ]
            return tuple(matched), index if yields else -1

        lines: list[str] = []
        for (matched, guarded), group in groupby(enumerate(rules), run):
            block = [f"match {', '.join(parameters[at] for at in matched)}:"] if matched else []
            for _, rule in group:
                local = names.inner()
                scope = dict(zip(rule.call.operands, parameters, strict=True))
                scope = {term: name for term, name in scope.items() if isinstance(term, Var)}
                scope |= {v: _variable(v, local) for v in variables(rule.call) if v not in scope}
                guard = f"if {self._conditions(rule, scope)}" if rule.conditions else ""
                result = f"return {self.expression(rule.value, scope)}"
                if matched:
                    patterns = [
                        self._pattern(rule.call.operands[at], scope, rule) for at in matched
                    ]
                    block += [f"    case {', '.join(patterns)} {guard}:", f"        {result}"]
                else:
                    block += [f"{guard}:", f"    {result}"] if guard else [result]
            if guarded >= 0:
                block = ["try:", *(f"    {line}" for line in block), "except Open:", "    pass"]
            lines += block
        return lines

    def _conditions(self, rule: Rule, scope: Mapping[Term, str]) -> str:
        level = _NOT if len(rule.conditions) > 1 else _OR
        return " and ".join([self.expression(each, scope, level) for each in rule.conditions])

    def _pattern(self, pattern: Term, scope: Mapping[Term, str], rule: Rule) -> str:
        if isinstance(pattern, App):
            parts = [self._pattern(each, scope, rule) for each in pattern.operands]
            return f"[{', '.join([repr(operation_name(pattern.operation)), *parts])}]"
        if isinstance(pattern, Var) and pattern not in variables(rule.value, *rule.conditions):
            return "_"
        return self.expression(pattern, scope)


def _variable(variable: Term, names: Names) -> str:
    assert isinstance(variable, Var)
    return names.fresh(*readable(variable.name), snake_case(variable.sort.name))


def _may_divide_by_zero(term: Prim) -> bool:
    divisor = term.operands[-1]
    return term.symbol in ("/", "%") and not (isinstance(divisor, Const) and divisor.value)

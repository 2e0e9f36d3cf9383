"""Terms as Python expressions."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction

from gent.analysis.model.algebra import Algebra
from gent.common.errors import error
from gent.common.names import Names, readable, snake_case
from gent.engine import model as runtime
from gent.language.spec.model import (
    OPPOSITES,
    TRUE,
    App,
    Comprehension,
    Const,
    Operation,
    Prim,
    Sort,
    Spec,
    Term,
    Var,
)
from gent.language.spec.overloads import builtin_of
from gent.language.spec.rules import Rule, Rules
from gent.language.spec.show import show
from gent.language.spec.sorts import INT, REAL, within
from gent.language.spec.terms import negation, subterms, variables

# What the text takes from gent.engine.model, or defines besides the operations.
GLOBALS = tuple(runtime.__all__)
_OWN_NAMES = ("model", "machine", "same", "rearrangements", "offered", "outcomes")

_WHEN, _OR, _AND, _NOT, _COMPARE, _BITS, _SUM, _PRODUCT, _SIGN, _ATOM = range(10)
_LEVELS = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "//": _PRODUCT, "%": _PRODUCT}
_LEVELS |= dict.fromkeys("|&^", _BITS)
# A row's Python, if it needs no brackets.
_ONE_PIECE = re.compile(r"\S+|\w+\(.*[)\]]|\{0\}\S*\(.*\)")
_TAKE_ANY_ITERABLE = ("set", "dict", "sum", "min", "max", "sorted", "len", "list")
_STEPPED = ("floor", "ceil", "round", "int", "%")  # On reals, they jump at a boundary.


def sort_name(sort: Sort) -> str:
    return sort.name.replace(" ", "")


def operation_name(operation: Operation) -> str:
    return operation.key.replace(" ", "")


def signature(operation: Operation) -> str:
    sorts = [*map(sort_name, operation.arguments), "-->", sort_name(operation.result)]
    return f"{operation_name(operation)}: {' '.join(sorts)}"


def model_names(spec: Spec) -> tuple[Names, dict[Operation, str]]:
    """All the names that the model's text takes, and of those each operation's function."""
    names = Names([*GLOBALS, *_OWN_NAMES])
    return names, {each: names.fresh(f"spec_{snake_case(each.key)}") for each in spec.operations}


class Expressions:
    def __init__(self, spec: Spec, rules: Rules, algebra: Algebra) -> None:
        self.spec, self.rules, self.algebra = spec, rules, algebra
        self.names, self.functions = model_names(spec)
        self._failing: dict[Operation, bool] = {}
        data = spec.sorts_of_kind("data")
        # The sorts whose values are terms. A state spec's are records, and compare as they are.
        self.states = [s for s in data if not spec.is_enumeration(s) and s not in spec.machines]

    def expression(self, term: Term, scope: Mapping[Term, str], at_least: int = _WHEN) -> str:
        """`scope` gives the Python for the variables, and for any other term that has its own."""
        if term in scope:
            return scope[term]
        match term:
            case Const(Fraction() as value) if value.denominator > 1:
                return f"real({value.numerator}, {value.denominator})"
            case Const(str() | bytes() as value):
                return ascii(value)
            case Const(value):
                text, level = str(value), _SIGN if value < 0 else _ATOM
            case Comprehension():
                return f"tuple([{self._generator(term, scope)}])"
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

    def condition(self, formula: Term, scope: Mapping[Term, str]) -> str:
        """A formula that can follow the `if` of a comprehension."""
        return self.expression(formula, scope, _OR)

    def names_beside(self, scope: Mapping[Term, str]) -> Names:
        return Names(scope.values(), self.names)

    def binding(self, bound: Iterable[Var], scope: Mapping[Term, str]) -> dict[Term, str]:
        """The scope with names for more variables."""
        names = self.names_beside(scope)
        return {**scope, **{each: variable_name(each, names) for each in bound}}

    def _list(self, terms: Iterable[Term], scope: Mapping[Term, str]) -> str:
        return ", ".join([self.expression(term, scope) for term in terms])

    def _generator(self, term: Comprehension, scope: Mapping[Term, str]) -> str:
        loops = ""
        for target, source, condition in term.loops:
            items = f"model.over({self._iterable(source, scope)})"
            scope = self.binding(variables(target), scope)
            loops += f" for {self.expression(target, scope)} in {items}"
            if condition != TRUE:
                loops += f" if {self.condition(condition, scope)}"
        return self.expression(term.element, scope) + loops

    def _iterable(self, term: Term, scope: Mapping[Term, str], level: int = _WHEN) -> str:
        """A term that is only iterated over, and so need not be made into a value first."""
        match term:
            case Comprehension():
                return f"[{self._generator(term, scope)}]"
            case Prim(".keys" | ".values" | ".items" as method, (items,)):
                return f"{self.expression(items, scope, _ATOM)}{method}()"
        return self.expression(term, scope, level)

    def _operator(self, term: Prim, scope: Mapping[Term, str]) -> tuple[str, int]:
        def text(operand: Term, level: int) -> str:
            return self.expression(operand, scope, level)

        symbol, operands, _ = term
        for quotient in exact_quotients(term):
            scope = {**scope, quotient: f"exact_ratio({self._list(quotient.operands, scope)})"}
        match symbol, operands:
            case "not", (Prim(inner, (left, right)),) if (
                inner in OPPOSITES and left.sort.kind != "set"
            ):
                return self._operator(Prim(OPPOSITES[inner], (left, right)), scope)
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
                return (f"any_of({lazy})" if symbol == "or" else f"not any_of({lazy})"), _NOT
            case "or" | "and", _:
                level = _OR if symbol == "or" else _AND
                return f" {symbol} ".join([text(each, _NOT) for each in operands]), level
            case "=" | "!=", (left, _) if left.sort in self.states or left.sort == REAL:
                function = "equal_reals" if left.sort == REAL else "same"
                test = f"{function}({self._list(operands, scope)})"
                return (test if symbol == "=" else f"not {test}"), _NOT
            case "=" | "!=" | "iff", _:
                return self._infix("!=" if symbol == "!=" else "==", operands, scope)
            case "<" | "<=" | ">" | ">=", (left, _) if left.sort == REAL and not self.spec.machines:
                return f"beyond_doubt({self._list(operands, scope)}) {symbol} 0", _COMPARE
            case "<" | "<=" | ">" | ">=", (left, _) if left.sort.kind == "parameter":
                return self._infix(symbol, operands, scope)  # In an algebra, on their numbers.
            case "all" | "any", (Comprehension() as items,):
                return self._quantifier(symbol, items, scope)
        return self._value(term, scope)

    def _quantifier(
        self, symbol: str, items: Comprehension, scope: Mapping[Term, str]
    ) -> tuple[str, int]:
        if items.sort.kind == "list" or not self._may_fail(items, scope):
            return f"{symbol}({self._generator(items, scope)})", _ATOM
        # With no order, it must not matter which item comes first.
        *outer, last = items.loops
        sought = items.element if symbol == "any" else negation(items.element)
        if last.condition != TRUE:
            sought = Prim("and", (last.condition, sought))
        parts = Comprehension(sought, (*outer, last._replace(condition=TRUE)), items.sort)
        found = f"some(lambda: {self._generator(parts, scope)})"
        return (found if symbol == "any" else f"not {found}"), _NOT

    def _value(self, term: Prim, scope: Mapping[Term, str]) -> tuple[str, int]:
        match term.symbol, term.operands:
            case "None", _:
                return "NOTHING", _ATOM
            case "widen", (inner,):
                return self.expression(inner, scope, _SIGN), _SIGN
            case "narrow", (inner,):
                return f"present({self.expression(inner, scope)})", _ATOM
            case "field", (whole, at):
                return f"{self.expression(whole, scope, _ATOM)}[{self._list([at], scope)}]", _ATOM
            case "[,]" | "(,)" | "{,}" | "{:}" as symbol, items:
                listed = f"({self._list(items, scope)},)" if items else "()"
                maker = {"{,}": "frozenset", "{:}": "FrozenDict"}.get(symbol)
                return f"{maker}({listed})" if maker else listed, _ATOM
            case "/" | "%" as symbol, (_, Const(divisor)) if divisor and term.sort == INT:
                return self._infix(symbol.replace("/", "//"), term.operands, scope)
            case "*", factors if term.sort == INT and any(isinstance(f, Const) for f in factors):
                return self._infix("*", factors, scope)
        return self._from_table(term, scope)

    def _from_table(self, term: Prim, scope: Mapping[Term, str]) -> tuple[str, int]:
        symbol, operands, _ = term
        row = builtin_of(term)
        assert row, term
        if "O" in row.signature:
            self._need_ranks_in_order(term)
        if row.python == "{0} {name} {1}":
            return self._infix(symbol, operands, scope)
        if symbol in _TAKE_ANY_ITERABLE and len(operands) == 1:
            texts = [self._iterable(operands[0], scope, _ATOM)]
        else:
            texts = [
                self.expression(each, scope, _WHEN if "{all}" in row.python else _ATOM)
                for each in operands
            ]
        if texts[0].isdigit() and symbol.startswith("."):
            texts[0] = f"({texts[0]})"
        text = row.python.format(
            *texts, name=symbol, all=", ".join(texts), rest=", ".join(texts[1:])
        )
        if symbol == "negate":
            return text, _SIGN
        if symbol in _STEPPED and operands[0].sort == REAL and not self.spec.machines:
            return f"settled(lambda: {text})", _ATOM
        return text, _ATOM if _ONE_PIECE.fullmatch(row.python) else _COMPARE

    def _need_ranks_in_order(self, term: Prim) -> None:
        """The model orders elements by their numbers, which knows no ties."""
        compared = term.operands[0].sort
        if term.symbol.endswith(":key"):
            compared = compared.parts[0].parts[0]
        for sort in (each for each in within(compared) if each.kind == "parameter"):
            match self.algebra.orders.get(sort):
                case Prim(">=", (Var(), Var())):
                    continue
            message = (
                f"`{show(term)}` needs an order on `{sort.name}` that is total and has no ties"
            )
            raise error(message, self.spec.span, "Use `TotalOrder`, or compare with `geq`.")

    def _infix(
        self, symbol: str, operands: tuple[Term, ...], scope: Mapping[Term, str]
    ) -> tuple[str, int]:
        level = _LEVELS.get(symbol, _COMPARE)
        left = self.expression(operands[0], scope, max(level, _SUM))
        return f"{left} {symbol} {self.expression(operands[1], scope, max(level + 1, _SUM))}", level

    def may_fail(self, *terms: Term) -> bool:
        return any(self._may_fail(term, {}) for term in terms)

    def _may_fail(self, term: Term, scope: Mapping[Term, str]) -> bool:
        """A guess, which can only make a value open that need not be."""
        for each in subterms(term):
            if isinstance(each, Prim) and _is_partial(each):
                return True
            if isinstance(each, App) and each.operation in self.spec.lets:
                if self._let_may_fail(each.operation):
                    return True
            elif isinstance(each, App) and each.operation in self.spec.entries:
                return True
            elif isinstance(each, App) and each not in scope and not each.operation.hidden:
                operation, rules = each.operation, self.rules_of(each.operation)
                if operation in self.spec.domains or any(rule.conditions for rule in rules):
                    return True
                if not rules and not operation.constructor:
                    return True
        return False

    def _let_may_fail(self, operation: Operation) -> bool:
        if operation not in self._failing:
            self._failing[operation] = self._may_fail(self.spec.lets[operation].value, {})
        return self._failing[operation]

    def rules_of(self, operation: Operation) -> list[Rule]:
        meaning = self.algebra.meanings.get(operation)
        return [meaning] if meaning else self.rules.of(operation)

    def _conditions(self, rule: Rule, scope: Mapping[Term, str]) -> str:
        level = _NOT if len(rule.conditions) > 1 else _OR
        return " and ".join([self.expression(each, scope, level) for each in rule.conditions])


def exact_quotients(term: Term) -> list[Prim]:
    """Quotients of reals that the term only compares or rounds, as `floor(now / 60)` does.

    Floats get those right on a boundary. One that is added to or kept may be off by a little.
    """
    match term:
        case Prim("floor" | "ceil" | "round" | "int", (_,)):
            pass
        case Prim(symbol) if symbol in OPPOSITES:
            pass
        case _:
            return []
    return [e for e in term.operands if isinstance(e, Prim) and e.symbol == "/" and e.sort == REAL]


def variable_name(variable: Term, names: Names) -> str:
    assert isinstance(variable, Var)
    return names.fresh(*readable(variable.name), snake_case(variable.sort.name))


def _is_partial(term: Prim) -> bool:
    match term.symbol, term.operands:
        case "narrow", _:
            return True
        case "/" | "%", (_, Const(divisor)):
            return not divisor
    row = builtin_of(term)
    return row is not None and row.partial

"""Checking the sorts of expressions, which turns them into terms."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from typing import Self

from gent.common import limits
from gent.common.errors import GentError, Span, counted, error, nearest
from gent.language.spec import values
from gent.language.spec.model import CONNECTIVES, App, Const, Operation, Prim, Term
from gent.language.spec.overloads import fit
from gent.language.spec.sorts import BOOL, BYTES, INT, NONE, REAL, STR, Sort, item_sort, join
from gent.language.spec.terms import negation
from gent.language.syntax import tree

_LITERALS = {Fraction: REAL, str: STR, bytes: BYTES}
_CONSTANTS: dict[str, Term] = {
    "true": Const(True, BOOL),
    "false": Const(False, BOOL),
    "None": Prim("None", (), NONE),
}
_HABITS = {"True": "true", "False": "false", "null": "None", "none": "None"}


class Sorter:
    def __init__(self, operations: Iterable[Operation], variables: Mapping[str, Term]) -> None:
        self.variables = variables
        self.in_scope: tuple[Term, ...] = tuple(variables.values())  # The shadowed ones too.
        self.operations: dict[str, list[Operation]] = {}
        for operation in operations:
            self.operations.setdefault(operation.name, []).append(operation)
        # Without this, trying each overload at each level would take exponential time.
        self._done: dict[object, Term | GentError] = {}

    def with_variables(self, variables: Mapping[str, Term]) -> Self:
        inner = copy(self)
        inner.variables = {**self.variables, **variables}
        inner.in_scope = (*self.in_scope, *variables.values())
        return inner

    def term(self, expression: tree.Expression, wanted: Sort | None = None) -> Term:
        term = self._value(expression, wanted)
        return term if wanted is None else self.fitted(term, wanted, expression.span)

    def items(self, expression: tree.Expression, hint: Sort | None = None) -> Term:
        """A term that may be a bag. `hint` only chooses among overloaded operations."""
        key = (expression.span, hint, self.in_scope)
        if key not in self._done:
            try:
                self._done[key] = self._infer(expression, hint)
            except GentError as failure:
                self._done[key] = failure
        term = self._done[key]
        if isinstance(term, GentError):
            raise term
        if len(term.sort.name) > limits.SORT_LETTERS:
            message = f"the sort of this takes more than {limits.SORT_LETTERS:,} letters to write"
            raise error(message, expression.span)
        return term

    def fitted(self, term: Term, wanted: Sort, span: Span) -> Term:
        if fitted := fit(term, wanted):
            return fitted
        if wanted == BOOL:
            hint = "Compare it with something, using `=`."
            if term.sort.kind == "optional" or item_sort(term.sort):
                test = "X != None" if term.sort.kind == "optional" else "len(X) > 0"
                hint = f"Only a formula is true or false. Write `{test}`."
            raise error(
                f"expected a formula here, but this is of sort `{term.sort.name}`", span, hint
            )
        message = f"expected sort `{wanted.name}` here, but this is of sort `{term.sort.name}`"
        rounds = (term.sort, wanted) == (REAL, INT)
        raise error(message, span, "Round it with `floor` or `ceil`." if rounds else "")

    def joined(self, terms: Sequence[Term], spans: Sequence[Span]) -> tuple[Term, ...]:
        """The terms, widened to one sort."""
        sort = terms[0].sort
        for term in terms:
            sort = join(sort, term.sort) or sort
        return tuple(self.fitted(term, sort, span) for term, span in zip(terms, spans, strict=True))

    def is_ordered(self, sort: Sort) -> bool:
        return self._order(sort) is not None

    def _order(self, sort: Sort) -> Operation | None:
        orders = [each for each in self.operations.get("geq", ()) if each.of_parameter]
        return next((each for each in orders if each.arguments == (sort, sort)), None)

    def _value(self, expression: tree.Expression, hint: Sort | None) -> Term:
        term = self.items(expression, hint)
        if term.sort.kind == "bag":
            raise error(
                "these items have no order to make a list of", expression.span, values.NO_ORDER
            )
        return term

    def _infer(self, expression: tree.Expression, hint: Sort | None) -> Term:
        match expression:
            case tree.Number(value):
                return Const(value, INT)
            case tree.Literal(value):
                return Const(value, _LITERALS[type(value)])
            case tree.Name(text) if text in self.variables:
                return self.variables[text]
            case tree.Name():
                return self._name(expression, hint)
            case tree.Call():
                return self._call(expression, hint)
            case tree.Generator():
                return values.comprehension(self, expression)
        assert isinstance(expression, tree.Operator)
        return self._operator(expression, hint)

    def _name(self, name: tree.Name, wanted: Sort | None) -> Term:
        text, span = name
        if text in self.operations:
            return self._call(tree.Call(name, (), span), wanted)
        if text in _CONSTANTS:
            return _CONSTANTS[text]
        if text in _HABITS:
            raise error(f"ConGu has no `{text}`", span, f"Write `{_HABITS[text]}`.")
        raise error(
            f"there is no variable called `{text}`", span, self._how_to_declare(text, wanted)
        )

    def _how_to_declare(self, name: str, wanted: Sort | None) -> str:
        hint = f"Declare it first in this section, as in `{name}: {(wanted or INT).name};`."
        if len(name) > 2:
            return nearest(name, [*self.variables, *self.operations, *_CONSTANTS], hint)
        return hint

    def _call(self, call: tree.Call, wanted: Sort | None) -> Term:
        name = call.name.text
        if name not in self.operations:
            if name in values.functions():
                return values.function(self, call)
            hint = nearest(name, self.operations, "Declare it under `observers` or `others`.")
            raise error(f"there is no operation called `{name}`", call.name.span, hint)
        try:
            return self._declared_call(call, self.operations[name], wanted)
        except GentError as failure:
            return self._builtin_instead(call, failure)

    def _builtin_instead(self, call: tree.Call, failure: GentError) -> Term:
        """A spec's own `len` leaves the built-in one for the operands that it does not take."""
        if call.name.text not in values.functions():
            raise failure
        try:
            return values.function(self, call)
        except GentError:
            raise failure from None

    def _declared_call(self, call: tree.Call, named: list[Operation], wanted: Sort | None) -> Term:
        count = len(call.arguments)
        fitting = [each for each in named if 0 <= len(each.arguments) - count <= len(each.defaults)]
        if not fitting:
            takes = counted(len(named[0].arguments), "argument")
            raise error(
                f"`{call.name.text}` takes {takes}, not {count}", call.span, _declared(named[0])
            )
        failures = []
        for operation in sorted(fitting, key=lambda each: each.result != wanted):
            try:
                return App(operation, self.arguments(call, operation.arguments, operation.defaults))
            except GentError as failure:
                failures.append((failure.problems[0], operation))
        problem, operation = failures[0]
        raise error(problem.message, problem.span, problem.hint or _declared(operation))

    def arguments(
        self, call: tree.Call, sorts: Sequence[Sort], defaults: Sequence[Term]
    ) -> tuple[Term, ...]:
        given = [self.term(each, sort) for each, sort in zip(call.arguments, sorts, strict=False)]
        return (*given, *defaults[len(defaults) - (len(sorts) - len(given)) :])

    def _operator(self, expression: tree.Operator, hint: Sort | None) -> Term:
        symbol, operands, span = expression
        match symbol, operands:
            case "()", (inner,):
                return self.items(inner, hint)
            case "when", (condition, then, otherwise):
                return self._conditional(condition, then, otherwise, hint)
            case "=" | "!=", (left, right):
                return Prim(symbol, self._alike(left, right))
            case "[,]" | "(,)" | "{,}" | "{:}", _:
                return values.display(self, expression)
            case "[]" | "[:]", _:
                return values.subscript(self, expression)
            case "**", (base, tree.Literal(0.5)):
                return values.builtin(self, "sqrt", [self.items(base)], span)
            case ".floor" | ".ceil" | ".sqrt", (tree.Name("math") as module, *rest):
                name = tree.Name(symbol[1:], module.span)
                return values.function(self, tree.Call(name, tuple(rest), span))
            case "lambda", _:
                raise error("only `min`, `max` and `sorted` take a key", span)
            case "not in", _:
                return negation(self._operator(tree.Operator("in", operands, span), hint))
            case "-", (operand,):
                term = self._value(operand, INT)
                if isinstance(term, Const) and term.sort in (INT, REAL):
                    return Const(-term.value, term.sort)
                return values.builtin(self, "negate", [term], span)
        if symbol in CONNECTIVES:
            return Prim(symbol, tuple([self.term(operand, BOOL) for operand in operands]))
        terms = [self.items(operand, INT) for operand in operands]
        if symbol in ("<", "<=", ">", ">=") and (order := self._order(terms[0].sort)):
            pair = (terms[0], self.fitted(terms[1], terms[0].sort, operands[1].span))
            at_least = App(order, pair if symbol in (">=", "<") else pair[::-1])
            return at_least if "=" in symbol else negation(at_least)
        return values.builtin(self, symbol, terms, span)

    def _conditional(
        self,
        condition: tree.Expression,
        then: tree.Expression,
        otherwise: tree.Expression,
        hint: Sort | None,
    ) -> Term:
        """In `X = A when C else B` the choice is of `A` or `B`, also at the end of a formula."""
        match then:
            case tree.Operator("=", _):
                pass
            case tree.Operator("and" | "or" | "not", _) if self._ends_in_equation(then, otherwise):
                pass
            case _:
                pair = self._alike(then, otherwise, hint)
                return Prim("when", (self.term(condition, BOOL), *pair), pair[0].sort)
        *before, last = then.operands
        choice = tree.Operator("when", (condition, last, otherwise), last.span.to(otherwise.span))
        return self._operator(then._replace(operands=(*before, choice)), hint)

    def _ends_in_equation(self, formula: tree.Expression, otherwise: tree.Expression) -> bool:
        while isinstance(formula, tree.Operator) and formula.symbol in ("and", "or", "not"):
            formula = formula.operands[-1]
        is_equation = isinstance(formula, tree.Operator) and formula.symbol == "="
        return is_equation and self.items(otherwise, BOOL).sort != BOOL

    def _alike(
        self, left: tree.Expression, right: tree.Expression, hint: Sort | None = None
    ) -> tuple[Term, ...]:
        spans = [left.span, right.span]
        first = self._value(left, hint)
        try:
            return self.joined([first, self._value(right, first.sort)], spans)
        except GentError as failure:
            try:  # The left may be overloaded on its result.
                second = self._value(right, hint)
                return self.joined([self._value(left, second.sort), second], spans)
            except GentError:
                raise failure from None


def _declared(operation: Operation) -> str:
    arguments = "".join(f" {sort.name}" for sort in operation.arguments)
    result = "" if operation.result == BOOL else f" --> {operation.result.name}"
    return f"It is declared as `{operation.name}:{arguments}{result}` at {operation.span.place}."

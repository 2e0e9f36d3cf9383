"""Checking the sorts of expressions, which turns them into terms."""

from collections.abc import Iterable, Mapping

from gent.common.errors import GentError, Span, counted, error, nearest
from gent.language.spec.model import (
    BOOL,
    CONNECTIVES,
    INT,
    App,
    Const,
    Operation,
    Prim,
    Sort,
    Term,
    Var,
)
from gent.language.syntax import tree

_FUNCTIONS = {"min": 2, "max": 2, "abs": 1}


class Sorter:
    def __init__(self, operations: Iterable[Operation], variables: Mapping[str, Var]) -> None:
        self.variables = variables
        self.operations: dict[str, list[Operation]] = {}
        for operation in operations:
            self.operations.setdefault(operation.name, []).append(operation)
        # Without this, trying each overload at each level would take exponential time.
        self._done: dict[tuple[Span, Sort | None], Term | GentError] = {}

    def term(self, expression: tree.Expression, wanted: Sort | None = None) -> Term:
        key = (expression.span, wanted)
        if key not in self._done:
            try:
                self._done[key] = self._infer(expression, wanted)
            except GentError as failure:
                self._done[key] = failure
        term = self._done[key]
        if isinstance(term, GentError):
            raise term
        if wanted is not None and term.sort != wanted:
            if wanted == BOOL:
                message = f"expected a formula here, but this is of sort `{term.sort.name}`"
                raise error(message, expression.span, "Compare it with something, using `=`.")
            message = f"expected sort `{wanted.name}` here, but this is of sort `{term.sort.name}`"
            raise error(message, expression.span)
        return term

    def _infer(self, expression: tree.Expression, wanted: Sort | None) -> Term:
        match expression:
            case tree.Number(value):
                return Const(value, INT)
            case tree.Name(text, span):
                if text in self.variables:
                    return self.variables[text]
                if text in self.operations:
                    return self._call(tree.Call(expression, (), span), wanted)
                if text in ("true", "false"):
                    return Const(text == "true", BOOL)
                hint = f"Declare it first in this section, as in `{text}: "
                hint += f"{wanted.name if wanted else 'int'};`."
                if len(text) > 2:
                    known = [*self.variables, *self.operations, "true", "false"]
                    hint = nearest(text, known, hint)
                raise error(f"there is no variable called `{text}`", span, hint)
            case tree.Call():
                return self._call(expression, wanted)
            case tree.Operator():
                return self._operator(expression, wanted)

    def _call(self, call: tree.Call, wanted: Sort | None) -> Term:
        name, count = call.name.text, len(call.arguments)
        named = self.operations.get(name, [])
        if not named and name in _FUNCTIONS:
            if count != _FUNCTIONS[name]:
                takes = counted(_FUNCTIONS[name], "argument")
                raise error(f"`{name}` takes {takes}, not {count}", call.span)
            return Prim(name, tuple(self.term(each, INT) for each in call.arguments), INT)
        if not named:
            hint = nearest(name, self.operations, "Declare it under `observers` or `others`.")
            raise error(f"there is no operation called `{name}`", call.name.span, hint)
        fitting = [each for each in named if len(each.arguments) == count]
        if not fitting:
            takes = counted(len(named[0].arguments), "argument")
            raise error(f"`{name}` takes {takes}, not {count}", call.span, _declared(named[0]))
        failures = []
        for operation in sorted(fitting, key=lambda each: each.result != wanted):
            try:
                pairs = zip(call.arguments, operation.arguments, strict=True)
                return App(operation, tuple([self.term(each, sort) for each, sort in pairs]))
            except GentError as failure:
                failures.append((failure.problems[0], operation))
        problem, operation = failures[0]
        raise error(problem.message, problem.span, problem.hint or _declared(operation))

    def _operator(self, expression: tree.Operator, wanted: Sort | None) -> Term:
        symbol, operands, span = expression
        match symbol, operands:
            case "()", (inner,):
                return self.term(inner, wanted)
            case "when", (condition, tree.Operator("=", (left, then)), otherwise):
                branches = tree.Operator("when", (condition, then, otherwise), then.span.to(span))
                return Prim("=", self._alike(left, branches))
            case "when", (condition, then, otherwise):
                pair = self._alike(then, otherwise, wanted)
                return Prim("when", (self.term(condition, BOOL), *pair), pair[0].sort)
            case "=" | "!=", (left, right):
                return Prim(symbol, self._alike(left, right))
            case "-", (operand,):
                term = self.term(operand, INT)
                if isinstance(term, Const):
                    return Const(-term.value, INT)
                return Prim("negate", (term,), INT)
        if symbol in CONNECTIVES:
            return Prim(symbol, tuple([self.term(operand, BOOL) for operand in operands]))
        terms = tuple([self.term(operand, INT) for operand in operands])
        return Prim(symbol, terms, INT if symbol in "+-*/%" else BOOL)

    def _alike(
        self, left: tree.Expression, right: tree.Expression, wanted: Sort | None = None
    ) -> tuple[Term, Term]:
        first = self.term(left, wanted)
        try:
            return first, self.term(right, first.sort)
        except GentError as failure:
            try:  # The left may be overloaded on its result.
                second = self.term(right, wanted)
                return self.term(left, second.sort), second
            except GentError:
                raise failure from None


def _declared(operation: Operation) -> str:
    arguments = "".join(f" {sort.name}" for sort in operation.arguments)
    result = "" if operation.result == BOOL else f" --> {operation.result.name}"
    return f"It is declared as `{operation.name}:{arguments}{result}` at {operation.span.place}."

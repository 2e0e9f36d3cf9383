"""Building the syntax tree of terms and formulas from lark's parse tree."""

import ast
import unicodedata
import warnings
from fractions import Fraction
from typing import Any

from lark import Token, Transformer_NonRecursive, Tree, v_args
from lark.exceptions import VisitError

from gent.common import limits
from gent.common.errors import Source, Span, error
from gent.language.syntax import tree

_DISPLAYS = {"(": "(,)", "[": "[,]", "{": "{,}"}


def only(kind: Any, items: Any) -> tuple[Any, ...]:
    return tuple(item for item in items if isinstance(item, kind))


@v_args(inline=True)
class ExpressionBuilder(Transformer_NonRecursive[Token, Any]):
    """One method for each rule of the grammar that makes a term."""

    def __init__(self, source: Source) -> None:
        super().__init__(visit_tokens=False)
        self.source = source

    def transform(self, tree: Tree[Token]) -> Any:
        try:
            return super().transform(tree)
        except VisitError as wrapped:
            raise wrapped.orig_exc from None

    def _span(self, first: Token, last: Token | None = None) -> Span:
        return Span(self.source, first.start_pos or 0, (last or first).end_pos or 0)

    def name(self, token: Token) -> tree.Name:
        return tree.Name(unicodedata.normalize("NFC", token.value), self._span(token))

    def infix(self, left: Any, symbol: Token, right: Any) -> tree.Operator:
        chained = symbol in ("and", "or") and getattr(left, "symbol", None) == symbol
        operands = (*left.operands, right) if chained else (left, right)
        return tree.Operator(symbol.value, operands, left.span.to(right.span))

    def prefix(self, symbol: Token, operand: Any) -> tree.Operator:
        return tree.Operator(symbol.value, (operand,), self._span(symbol).to(operand.span))

    def when(self, first: Any, condition: Any, otherwise: Any) -> tree.Operator:
        return tree.Operator("when", (condition, first, otherwise), first.span.to(otherwise.span))

    def brackets(self, opening: Token, inner: Any, closing: Token) -> tree.Operator:
        return tree.Operator("()", (inner,), self._span(opening, closing))

    def not_in(self, left: Any, _: Token, keyword: Token, right: Any) -> tree.Operator:
        return tree.Operator("not in", (left, right), left.span.to(right.span))

    def number(self, digits: Token) -> tree.Number:
        self._limit_digits(digits, len(digits))
        return tree.Number(int(digits, 16 if "x" in digits else 10), self._span(digits))

    def decimal(self, digits: Token) -> tree.Literal:
        self._limit_digits(digits, len(digits))
        self._limit_digits(digits, abs(int(digits.lower().partition("e")[2] or 0)))
        return tree.Literal(Fraction(digits.value), self._span(digits))

    def _limit_digits(self, number: Token, count: int) -> None:
        if count > limits.DIGITS:
            raise error(f"a number may have at most {limits.DIGITS} digits", self._span(number))

    def string(self, quoted: Token) -> tree.Literal:
        try:
            with warnings.catch_warnings(action="ignore"):  # Python keeps an unknown escape.
                return tree.Literal(ast.literal_eval(quoted.value), self._span(quoted))
        except (SyntaxError, ValueError) as failure:
            message = f"Python cannot read this string: {failure.args[0]}"
            raise error(message, self._span(quoted)) from None

    def call(self, name: Token, *rest: Any) -> tree.Call:
        return tree.Call(self.name(name), rest[1:-1], self._span(name, rest[-1]))

    def key(self, keyword: Token, name: Token, value: Any) -> tree.Operator:
        return tree.Operator("lambda", (self.name(name), value), self._span(keyword).to(value.span))

    def method(self, receiver: Any, name: Token, *rest: Any) -> tree.Operator:
        span = receiver.span.to(self._span(rest[-1]))
        return tree.Operator(f".{name}", (receiver, *rest[1:-1]), span)

    def subscripted(self, whole: Any, _: Token, subscript: Any, closing: Token) -> tree.Operator:
        symbol, parts = subscript
        omitted = tree.Omitted(self._span(closing))
        operands = (whole, *[part or omitted for part in parts])
        return tree.Operator(symbol, operands, whole.span.to(omitted.span))

    def index(self, *keys: Any) -> Any:
        return "[]", [self.targets(*keys) if keys[1:] else keys[0]]

    def slice(self, start: Any, stop: Any, step: Any = None) -> Any:
        return "[:]", [start, stop, step]

    def display(self, opening: Token, *rest: Any) -> tree.Operator:
        return tree.Operator(_DISPLAYS[opening], rest[:-1], self._span(opening, rest[-1]))

    def dictionary(self, opening: Token, *rest: Any) -> tree.Operator:
        return tree.Operator("{:}", rest[:-1], self._span(opening, rest[-1]))

    def targets(self, *parts: Any) -> tree.Operator:
        return tree.Operator("(,)", parts, parts[0].span.to(parts[-1].span))

    pair = targets

    def loop(self, target: Any, _: Token, source: Any, *filters: Any) -> tree.Loop:
        return tree.Loop(target, source, filters[1::2])

    def generator(self, element: Any, *loops: tree.Loop) -> tree.Generator:
        last = (loops[-1].source, *loops[-1].conditions)[-1]
        if len(loops) > limits.LOOPS:
            raise error(f"a comprehension may have at most {limits.LOOPS} loops", last.span)
        return tree.Generator(element, loops, element.span.to(last.span))


def shallow(root: Any, span: Span | None = None) -> Any:
    """Later passes recurse, so nothing deeper than the limit reaches them."""
    level = [root]
    for _ in range(limits.NESTING):
        level = [child for node in level for child in _children(node)]
        if not level:
            return root
    raise error(
        f"this is nested more than {limits.NESTING} levels deep",
        span or root.span,
        "Name a part of it with an operation of its own.",
    )


def _children(node: Any) -> Any:
    if isinstance(node, tree.Generator):
        parts = [(loop.target, loop.source, *loop.conditions) for loop in node.loops]
        return [node.element, *(each for part in parts for each in part)]
    return getattr(node, "operands", None) or getattr(node, "arguments", ())

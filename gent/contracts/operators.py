"""Python's arithmetic and comparisons as terms."""

import ast
import re
from collections.abc import Callable
from typing import Any

from gent.contracts.meanings import (
    FLOAT_SCALE,
    Known,
    Meaning,
    Part,
    Scaled,
    Several,
    as_scaled,
    disjunction,
    number,
    present,
)
from gent.contracts.readings import MOST_MEMBERS, TEXTS, Readings
from gent.contracts.shapes import (
    Choice,
    Collection,
    Scalar,
)
from gent.language.spec.model import (
    BOOL,
    INT,
    Const,
    Prim,
    Term,
    conjunction,
    equal,
    negation,
)

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "/", ast.Mod: "%"}
_ORDER = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "="}
_NEGATED = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is}
_MOST_RUNS = 4


class Operators(Readings):
    def __init__(self, evaluate: Callable[[str], Any]) -> None:
        super().__init__()
        self._evaluate = evaluate
        self.cases: list[Term] = []  # Conditions met inside expressions.

    def compare(self, operator: ast.cmpop, left: Meaning, right: Meaning) -> Term:
        if positive := _NEGATED.get(type(operator)):
            return negation(self.compare(positive(), left, right))
        if isinstance(operator, ast.In):
            return self._member(left, right)
        if isinstance(operator, ast.Is | ast.Eq):
            for one, other in ((left, right), (right, left)):
                match present(one), other:
                    case _, Known(None):
                        return self._is_none(one)
                    case Part(path, Choice(texts)), Known(value):
                        chosen = self._ranged(path, len(texts) - 1)
                        places = (at for at, t in enumerate(texts) if self._evaluate(t) == value)
                        return disjunction(*(equal(chosen, number(at)) for at in places))
                    case Part(_, shape), Known(str() | bytes() as word) if shape in TEXTS:
                        return self._text_test(one, "equals", word)
                    case Known(str(text)), Known(str(value)):
                        return Const(text == value, BOOL)
        sides = self._on_one_scale(left, right)
        return Prim(_ORDER.get(type(operator), "="), sides)

    def _member(self, item: Meaning, among: Meaning) -> Term:
        match item, present(among):
            case Known(word), Part(_, Collection(_, kind) | kind) if kind == Scalar(type(word)):
                return self._text_test(among, "holds", word)
        match among:
            case Known(range() as span):
                among = Several(tuple(map(Known, (span.start, span.stop, span.step))))
                return self._in_range(self.integer(item), among.items)
            case Known(value) if type(value) in (list, tuple, set, frozenset, dict):
                listed = sorted((each for each in value if isinstance(each, int | str)), key=repr)
                if len(listed) == len(value):
                    among = Several(tuple(map(Known, listed[:MOST_MEMBERS])))
        match among:
            case Several((Known(callee), *bounds)) if callee is range:
                return self._in_range(self.integer(item), tuple(bounds))
            case Several(items):
                return disjunction(*(self.compare(ast.Eq(), item, each) for each in items))
        return self.truth(self.opaque())

    def _in_range(self, item: Term, bounds: tuple[Meaning, ...]) -> Term:
        start, stop, *step = map(self.integer, bounds if len(bounds) > 1 else (Known(0), *bounds))
        offset = Prim("-", (item, start), INT)
        strides = [equal(Prim("%", (offset, s), INT), number(0)) for s in step if s != number(1)]
        return conjunction(Prim("<=", (start, item)), Prim("<", (item, stop)), *strides)

    def _arithmetic(self, operator: ast.operator, left: Meaning, right: Meaning) -> Meaning | None:
        if as_scaled(left) or as_scaled(right):
            return self._float_arithmetic(operator, *self._on_one_scale(left, right))
        one, other = self.integer(left), self.integer(right)
        if isinstance(operator, ast.Div | ast.FloorDiv | ast.Mod):
            self.cases.append(equal(other, number(0)))
        if isinstance(operator, ast.BitAnd | ast.BitOr | ast.BitXor):
            one, other = (other, one) if isinstance(one, Const) else (one, other)
            return _bitwise(operator, one, other.value) if isinstance(other, Const) else None
        if isinstance(other, Const) and 0 <= other.value <= 256:
            power = number(2**other.value)
            match operator:
                case ast.Pow() if isinstance(one, Const) and one.value.bit_length() <= 64:
                    return Known(one.value**other.value)
                case ast.Pow() if other.value in (2, 3):
                    square = Prim("*", (one, one), INT)
                    return square if other.value == 2 else Prim("*", (square, one), INT)
                case ast.LShift():
                    operator, other = ast.Mult(), power
                case ast.RShift():
                    operator, other = ast.FloorDiv(), power
        symbol = _ARITHMETIC.get(type(operator))
        if symbol in ("+", "-", "*") and isinstance(one, Const) and isinstance(other, Const):
            a, b = one.value, other.value
            return Known(a + b if symbol == "+" else a - b if symbol == "-" else a * b)
        return Prim(symbol, (one, other), INT) if symbol else None

    def _on_one_scale(self, *sides: Meaning) -> tuple[Term, ...]:
        if not any(map(as_scaled, sides)):
            return tuple(map(self.integer, sides))
        scale = number(FLOAT_SCALE)
        return tuple(
            as_scaled(each) or Prim("*", (self.integer(each), scale), INT) for each in sides
        )

    def _float_arithmetic(self, operator: ast.operator, one: Term, other: Term) -> Scaled | None:
        match operator:
            case ast.Add() | ast.Sub():
                return Scaled(Prim(_ARITHMETIC[type(operator)], (one, other), INT))
            case ast.Mult():
                return Scaled(Prim("/", (Prim("*", (one, other), INT), number(FLOAT_SCALE)), INT))
            case ast.Div() | ast.FloorDiv() | ast.Mod():
                self.cases.append(equal(other, number(0)))
        return None


def _bitwise(operator: ast.operator, term: Term, mask: int) -> Term | None:
    """`term & mask` is the sum of its remainders between the ends of each run of ones."""
    runs = [found.span() for found in re.finditer("1+", f"{mask:b}"[::-1])]
    if mask < 0 or len(runs) > _MOST_RUNS:
        return None
    common: Term = number(0)
    for low, high in runs:
        upper, lower = (Prim("%", (term, number(2**end)), INT) for end in (high, low))
        common = Prim("+", (common, Prim("-", (upper, lower), INT)), INT)
    if isinstance(operator, ast.BitAnd):
        return common
    union = Prim("-", (Prim("+", (term, number(mask)), INT), common), INT)
    return union if isinstance(operator, ast.BitOr) else Prim("-", (union, common), INT)

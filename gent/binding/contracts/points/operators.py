"""Python's arithmetic and comparisons as terms."""

import ast
import enum
import re
from collections.abc import Sequence
from math import isqrt
from typing import Any

from gent.binding.contracts.constants import folded
from gent.binding.contracts.points.meanings import (
    Known,
    Meaning,
    Part,
    Scaled,
    Several,
    as_scaled,
    disjunction,
    is_integer,
    is_opaque,
    is_rounded,
    number,
    present,
)
from gent.binding.contracts.points.readings import MOST_MEMBERS, Readings
from gent.engine.sorts.annotated import Collections, Samples, Texts
from gent.engine.sorts.annotated.points import FLOAT_SCALE
from gent.language.spec.model import BOOL, INT, Const, Prim, Term, Var
from gent.language.spec.terms import conjunction, equal, negation, variables

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "/", ast.Mod: "%"}
_ORDER = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "="}
_NEGATED = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is}
_MOST_RUNS = 4


class Operators(Readings):
    def __init__(self, constants: Sequence[int]) -> None:
        super().__init__()
        roots = [isqrt(abs(each)) + step for each in constants for step in (0, 1)]
        self._factors = list(dict.fromkeys([*range(-3, 13), *constants[:6], *roots[:8]]))
        self.floats: set[Var] = set()
        self._products: dict[Term, Var] = {}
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
                    case Part(path, Samples(expressions=texts)), Known(value):
                        chosen = self._ranged(path, len(texts) - 1)
                        places = (at for at, t in enumerate(texts) if _spells(t, value))
                        return disjunction(*(equal(chosen, number(at)) for at in places))
                    case Part(_, Texts(kind=kind)), Known(word) if type(word) is kind:
                        return self._text_test(one, "equals", word)
                    case Known(str(text)), Known(str(value)):
                        return Const(text == value, BOOL)
        sides = self._on_one_scale(left, right)
        return Prim(_ORDER.get(type(operator), "="), sides)

    def _member(self, item: Meaning, among: Meaning) -> Term:
        match item, present(among):
            case Known(word), Part(_, sort) if _may_hold(sort, word):
                return self._text_test(among, "holds", word)
        match among:
            case Known(range() as span):
                among = Several(tuple(map(Known, (span.start, span.stop, span.step))))
                return self._in_range(self.integer(item), among.items)
            case Known(value) if type(value) in (list, tuple, set, frozenset, dict):
                listed = sorted(
                    (e for e in value if isinstance(e, int | str | enum.Enum)), key=_text
                )
                if len(listed) == len(value):
                    self.is_approximate |= len(listed) > MOST_MEMBERS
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
        strides = [equal(self._linear("%", offset, s), number(0)) for s in step if s != number(1)]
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
        if isinstance(one, Const) and isinstance(other, Const):
            if (value := folded(operator, one.value, other.value)) is not None:
                return Known(value)
            if not isinstance(operator, ast.FloorDiv | ast.Mod | ast.RShift):
                return None
        if isinstance(other, Const) and 0 <= other.value <= 256:
            power = number(2**other.value)
            match operator:
                case ast.Pow() if other.value in (2, 3):
                    square = self._linear("*", one, one)
                    return square if other.value == 2 else self._linear("*", square, one)
                case ast.LShift():
                    operator, other = ast.Mult(), power
                case ast.RShift():
                    operator, other = ast.FloorDiv(), power
        symbol = _ARITHMETIC.get(type(operator))
        return self._linear(symbol, one, other) if symbol else None

    def _linear(self, symbol: str, one: Term, other: Term) -> Term:
        """Whether z3 decides a product of unknowns varies with its release, so it gets none.

        A variable stands for the product, and one factor, or the divisor, takes a few values.
        """
        whole = Prim(symbol, (one, other), INT)
        is_product = symbol == "*" and not isinstance(one, Const)
        if isinstance(other, Const) or not (is_product or symbol in "/%"):
            return whole
        if whole not in self._products:
            # It is as little known as its operands are.
            mark = "?" if any(map(is_opaque, variables(whole))) else "="
            product = self._products[whole] = Var(f"{mark}product {len(self._products)}", INT)
            sides = dict.fromkeys([(one, other), (other, one)] if is_product else [(one, other)])
            cases = [
                conjunction(equal(right, value), equal(product, Prim(symbol, (left, value), INT)))
                if value.value or is_product
                else equal(right, value)
                for left, right in sides
                for value in map(number, self._factors)
            ]
            self.ranges[product] = disjunction(*cases)
        return self._products[whole]

    def _on_one_scale(self, *sides: Meaning) -> tuple[Term, ...]:
        if not any(map(as_scaled, sides)):
            return tuple(map(self.integer, sides))
        scale = number(FLOAT_SCALE)
        self.is_approximate |= any(map(is_rounded, sides))
        self.floats.update(each for each in map(as_scaled, sides) if isinstance(each, Var))
        return tuple(
            as_scaled(each) or Prim("*", (self.integer(each), scale), INT) for each in sides
        )

    def _float_arithmetic(self, operator: ast.operator, one: Term, other: Term) -> Scaled | None:
        match operator:
            case ast.Add() | ast.Sub():
                return Scaled(Prim(_ARITHMETIC[type(operator)], (one, other), INT))
            case ast.Mult():
                self.is_approximate = True
                return Scaled(Prim("/", (self._linear("*", one, other), number(FLOAT_SCALE)), INT))
            case ast.Div() | ast.FloorDiv() | ast.Mod():
                self.cases.append(equal(other, number(0)))
        return None


def _text(value: Any) -> str:
    return f".{value._name_}" if isinstance(value, enum.Enum) else ascii(value)


def _spells(expression: str, value: Any) -> bool:
    if isinstance(value, enum.Enum):
        return expression.endswith(_text(value))
    return type(value) in (int, bool, str, bytes) and expression == _text(value)


def _may_hold(sort: Any, word: Any) -> bool:
    if isinstance(sort, Collections):
        sort = sort.item.fields[0] if sort.display is dict else sort.item  # type: ignore[attr-defined]
        if is_integer(sort):
            return type(word) is int
    return isinstance(sort, Texts) and type(word) is sort.kind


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

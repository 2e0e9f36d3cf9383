"""The constants and regular expressions in the user's code, read from its source.

Bytecode would not do: what it keeps as a constant differs between Pythons.
"""

import ast
import math
import operator
import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from gent.binding.contracts.sources import nodes_of, resolved, visible

_MOST_OF_A_KIND = 16
_LONGEST_WORD = 40
_MOST_BITS = 256
_MATCHERS = (re.match, re.fullmatch, re.search, re.compile)
_MADE_OF_CONSTANTS = (Decimal, Fraction, date, datetime, timedelta)
_KINDS = (int, float, str, bytes, *_MADE_OF_CONSTANTS)
_FOLDED: dict[type, Any] = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_FOLDED |= {ast.Pow: operator.pow, ast.LShift: operator.lshift}


class Constants:
    def __init__(self, functions: Iterable[Any], attributes: Iterable[Any]) -> None:
        self._found: list[Any] = []
        self.patterns: list[str] = []
        for value in _flattened([*(c for each in functions for c in _written(each)), *attributes]):
            if type(value) is re.Pattern:
                if isinstance(value.pattern, str) and value.pattern not in self.patterns:
                    self.patterns.append(value.pattern)
            elif type(value) in _KINDS and _is_usable(value):
                self._found.append(value)

    def of(self, *kinds: type) -> list[Any]:
        found = list(dict.fromkeys(each for each in self._found if type(each) in kinds))
        found.sort(key=lambda each: each in (0, 1, 2, -1))  # Every sort has those anyway.
        return found[:_MOST_OF_A_KIND]


def _written(function: Any) -> Iterator[Any]:
    scope, nodes = visible(function), list(nodes_of(function))
    messages: list[ast.AST] = [
        each for each in nodes if isinstance(each, ast.Raise | ast.JoinedStr)
    ]
    messages += [each.msg for each in nodes if isinstance(each, ast.Assert) and each.msg]
    wording = {inner for each in messages for inner in ast.walk(each)}
    for node in nodes:
        if node not in wording:
            yield constant_value(node, scope)


def constant_value(node: ast.AST, scope: dict[str, Any]) -> Any:
    """What the expression comes to, if that needs none of the user's code. Otherwise None."""
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), operand):
            inner = constant_value(operand, scope)
            return -inner if type(inner) in (int, float) else None
        case ast.BinOp(left, symbol, right) if type(symbol) in _FOLDED:
            return folded(symbol, constant_value(left, scope), constant_value(right, scope))
        case ast.Call(callee, arguments, keywords):
            maker = resolved(callee, scope)
            if any(maker is each for each in _MATCHERS):
                maker, arguments, keywords = re.compile, arguments[:1], []
            elif not any(maker is each for each in _MADE_OF_CONSTANTS):
                return None
            given = [constant_value(each, scope) for each in arguments]
            named = {str(each.arg): constant_value(each.value, scope) for each in keywords}
            try:
                is_plain = all(type(each) in _KINDS for each in (*given, *named.values()))
                return maker(*given, **named) if is_plain else None
            except (ArithmeticError, TypeError, ValueError, re.error):
                return None
    return resolved(node, scope)


def folded(symbol: ast.operator, left: Any, right: Any) -> int | None:
    """Integer arithmetic, unless the result would be vast."""
    if type(left) is not int or type(right) is not int or type(symbol) not in _FOLDED:
        return None
    if isinstance(symbol, ast.Pow | ast.LShift) and not 0 <= right <= _MOST_BITS:
        return None
    result: int = _FOLDED[type(symbol)](left, right)
    return result if result.bit_length() <= _MOST_BITS else None


def _is_usable(value: Any) -> bool:
    if isinstance(value, str | bytes):
        return 0 < len(value) <= _LONGEST_WORD
    if isinstance(value, int):
        return value.bit_length() <= _MOST_BITS
    if isinstance(value, Decimal):
        return value.is_finite()
    if isinstance(value, float):
        return math.isfinite(value)
    return getattr(value, "tzinfo", None) is None


def _flattened(values: Iterable[Any], depth: int = 2) -> Iterator[Any]:
    for value in values:
        if type(value) in (set, frozenset):  # Their order changes from run to run.
            value = sorted((each for each in value if type(each) in _KINDS), key=ascii)
        if type(value) not in (list, tuple, dict):
            yield value
        elif depth:
            yield from _flattened(islice(value, _MOST_OF_A_KIND), depth - 1)

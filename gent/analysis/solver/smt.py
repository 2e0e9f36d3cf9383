"""Building SMT-LIB text, with constants folded. A value is a Python constant or text."""

import operator
from collections.abc import Callable
from fractions import Fraction

Smt = bool | int | str

_FOLDS: dict[str, Callable[[int, int], Smt]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}


def text(value: Smt) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"(- {-value})" if isinstance(value, int) and value < 0 else str(value)


def real(value: Fraction | int) -> str:
    """Always text, so that no real is folded as though it were an integer."""
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def apply(function: str, *arguments: Smt) -> Smt:
    if function in _FOLDS:
        left, right = arguments
        if isinstance(left, int) and isinstance(right, int):
            return _FOLDS[function](left, right)
        if function == "=" and left == right:
            return True
    return f"({function} {' '.join(map(text, arguments))})" if arguments else function


def negate(value: Smt) -> Smt:
    return f"(not {value})" if isinstance(value, str) else not value


def all_of(*values: Smt) -> Smt:
    return _junction("and", False, values)


def any_of(*values: Smt) -> Smt:
    return _junction("or", True, values)


def choose(condition: Smt, then: Smt, otherwise: Smt) -> Smt:
    if not isinstance(condition, str):
        return then if condition else otherwise
    return then if then == otherwise else apply("ite", condition, then, otherwise)


def floor_divide(dividend: Smt, divisor: Smt) -> Smt:
    """Python's `//`. z3's `div` agrees with it only for a positive divisor."""
    if isinstance(dividend, int) and isinstance(divisor, int):
        return dividend // divisor if divisor else 0
    mirrored = apply("div", apply("-", 0, dividend), apply("-", 0, divisor))
    return choose(apply(">", divisor, 0), apply("div", dividend, divisor), mirrored)


def _junction(word: str, deciding: bool, values: tuple[Smt, ...]) -> Smt:
    if any(value is deciding for value in values):
        return deciding
    rest = list(dict.fromkeys(value for value in values if isinstance(value, str)))
    return apply(word, *rest) if len(rest) > 1 else rest[0] if rest else not deciding

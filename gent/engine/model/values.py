"""Operations on the model's values, which are Python's own immutable ones.

Each raises Undefined where Python would raise, and Open where the value would be too large.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import floor
from typing import Any

from ..sorts import NOTHING, FrozenDict
from ..sorts.rounding import Rounded, is_in_doubt, real
from .terms import Open, Undefined

_LONGEST = 200_000
_MOST_BITS = 10_000


def defined(function: Callable[..., Any], *args: Any) -> Any:
    try:
        return function(*args)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        raise Undefined from None


def present(value: Any) -> Any:
    if value is NOTHING:
        raise Undefined
    return value


def some(parts: Iterable[Callable[[], bool]]) -> bool:
    """`any` over items that have no order, so that it must not matter which is undefined."""
    doubts = []
    for part in parts:
        try:
            if part():
                return True
        except Open as doubt:
            doubts.append(doubt)
    if doubts:
        raise min(doubts, key=lambda each: isinstance(each, Undefined))
    return False


# Numbers


def bounded(number: Any) -> Any:
    if number.numerator.bit_length() + number.denominator.bit_length() > _MOST_BITS:
        raise Open
    return real(number.numerator, number.denominator) if type(number) is Fraction else number


def ratio(dividend: Any, divisor: Any) -> Any:
    if divisor == 0:
        raise Undefined
    if isinstance(dividend, Rounded) or isinstance(divisor, Rounded):
        return bounded(dividend / divisor)
    # Even where the quotient is exact, a class may have multiplied by an inverse that is not.
    return bounded(dividend * real(divisor.denominator, divisor.numerator))


def beyond_doubt(left: Any, right: Any) -> Any:
    """The difference, for a rule that cannot go on both ways where rounding could turn its sign."""
    if is_in_doubt(left, right):
        raise Open
    return left - right


def exact_ratio(dividend: Any, divisor: Any) -> Any:
    """Marked only if an operand is."""
    if isinstance(dividend, Rounded) or isinstance(divisor, Rounded) or divisor == 0:
        return ratio(dividend, divisor)
    return Fraction(dividend, divisor)


def remainder(dividend: Any, divisor: Any) -> Any:
    return dividend - divisor * floor(exact_ratio(dividend, divisor))


def whole_power(base: int, exponent: int) -> Any:
    if exponent < 0:
        raise Undefined
    return power(base, exponent)


def power(base: Any, exponent: int) -> Any:
    bits = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
    if bits * abs(exponent) > _MOST_BITS:
        raise Open
    return ratio(1, base**-exponent) if exponent < 0 else bounded(base**exponent)


# Lists and text


def length(count: int) -> int:
    if count > _LONGEST:
        raise Open
    return max(count, -1)


def short(items: Any) -> Any:
    if len(items) > _LONGEST:
        raise Open
    return items


def repeated(items: Any, times: int) -> Any:
    return items * times if length(len(items) * times) > 0 else items[:0]


def counting(*bounds: int) -> tuple[int, ...]:
    return tuple(short(defined(range, *bounds)[: _LONGEST + 1]))


def item(whole: Any, key: Any) -> Any:
    try:
        return whole[key]
    except LookupError:
        raise Undefined from None


def sliced(items: Any, start: Any, stop: Any, step: int = 1) -> Any:
    if step == 0:
        raise Undefined
    return items[None if start is NOTHING else start : None if stop is NOTHING else stop : step]


def spliced(items: Any, start: Any, stop: Any, inserted: Any) -> Any:
    before = items[:0] if start is NOTHING else items[:start]
    removed = sliced(items, start, stop)
    return short(before + inserted + items[len(before) + len(removed) :])


def replaced(items: tuple[Any, ...], index: int, *inserted: Any) -> tuple[Any, ...]:
    """With another item at the index, or with none there."""
    if not -len(items) <= index < len(items):
        raise Undefined
    at = index % len(items)
    return items[:at] + inserted + items[at + 1 :]


# Dicts


def stored(items: FrozenDict, key: Any, value: Any) -> FrozenDict:
    changed = FrozenDict(items)
    changed[key] = value
    return changed


def without(items: FrozenDict, key: Any) -> FrozenDict:
    changed = FrozenDict(items)
    if changed.pop(key, None) is None:
        raise Undefined
    return changed


def unambiguous(pairs: Iterable[tuple[Any, Any]]) -> FrozenDict:
    """A dict from pairs that have no order, so that none of them can be said to come last."""
    found = FrozenDict()
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise Undefined
    return found


def leaves(value: Any, shape: Any) -> list[Any]:
    """The parts of a value that its shape marks with True.

    The shape of a tuple is a tuple of shapes, and that of a list, a set or a dict is a list of one,
    for each item or pair.
    """
    if not shape or value is None or value is NOTHING:
        return []
    if shape is True:
        return [value]
    if isinstance(shape, tuple):
        return [leaf for pair in zip(value, shape, strict=True) for leaf in leaves(*pair)]
    if isinstance(value, dict):
        keys, values = shape[0]
        return leaves(value.keys(), [keys]) + leaves(value.values(), [values])
    if isinstance(shape[0], bool):
        return [each for each in value if each is not NOTHING] if shape[0] else []
    return [leaf for each in value for leaf in leaves(each, shape[0])]

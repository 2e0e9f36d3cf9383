"""Operations on the model's values, which are Python's own immutable ones.

Each raises Undefined where Python would raise, and Open where the value would be too large.
"""

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import partial
from math import floor, isqrt
from operator import itemgetter
from typing import Any

from ..sorts import NOTHING, FrozenDict
from ..sorts.rounding import Rounded, every_way, is_in_doubt, real
from .terms import Open, Undefined

_LONGEST = 200_000
_MOST_BITS = 10_000
_ROOT_STEPS = 2**80  # A square root is kept in steps much finer than a float's.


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
    if dividend == 0:
        return 0
    # Even where the quotient is exact, a class may have multiplied by an inverse that is not.
    return bounded(dividend * real(divisor.denominator, divisor.numerator))


def beyond_doubt(left: Any, right: Any) -> Any:
    """The difference, for a rule that cannot go on both ways where rounding could turn its sign."""
    if is_in_doubt(left, right):
        raise Open
    return left - right


def settled(function: Callable[[], Any]) -> Any:
    """The value, for a rule that cannot go on both ways where rounding could turn it."""
    ways = every_way(function)
    if not ways or len(set(ways)) > 1:
        raise Open
    return ways[0]


def exact_ratio(dividend: Any, divisor: Any) -> Any:
    """Marked only if an operand is."""
    if isinstance(dividend, Rounded) or isinstance(divisor, Rounded) or divisor == 0:
        return ratio(dividend, divisor)
    return Fraction(dividend, divisor)


def remainder(dividend: Any, divisor: Any) -> Any:
    return dividend - divisor * floor(exact_ratio(dividend, divisor))


def round_to(number: Any, digits: int) -> Any:
    scale = power(10, abs(digits))
    if digits < 0:
        return round(exact_ratio(number, scale)) * scale
    return real(round(number * scale), scale)


def square_root(number: Any) -> Any:
    top, bottom = number.numerator, number.denominator
    if top < 0:
        raise Undefined
    root = Fraction(isqrt(top * bottom * _ROOT_STEPS**2), bottom * _ROOT_STEPS)
    if isinstance(number, Rounded) or root * root != number:
        return bounded(Rounded(root))
    return bounded(root)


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


def by_key(pairs: Iterable[tuple[Any, Any]], reverse: bool) -> tuple[Any, ...]:
    """The items of (key, item) pairs, in the order of their keys. Ties stay as they are."""
    return tuple([each for _, each in sorted(pairs, key=itemgetter(0), reverse=reverse)])


def untied_by_key(pairs: Collection[tuple[Any, Any]], reverse: bool) -> tuple[Any, ...]:
    """For pairs that have no order, so that two with one key cannot be given one."""
    unambiguous(pairs)
    return by_key(pairs, reverse)


def first_by_key(best: Callable[..., Any], pairs: Iterable[tuple[Any, Any]]) -> Any:
    return defined(partial(best, key=itemgetter(0)), pairs)[1]


def only_by_key(best: Callable[..., Any], pairs: Collection[tuple[Any, Any]]) -> Any:
    """For pairs that have no order, so that neither of two that tie can be said to come first."""
    key = defined(best, [each[0] for each in pairs])
    return unambiguous(each for each in pairs if each[0] == key)[key]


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

"""What the model computes with: terms, and the ways in which a term can lack a value."""

from collections.abc import Callable
from sys import getrefcount
from typing import Any

ABSENT = -1  # Stands for any element that a state does not hold.


class Open(Exception):
    """The axioms do not determine this value."""


class Undefined(Open):
    """A call outside its domain, or a division by zero."""


class Term(tuple[Any, ...]):
    """A state of the model: an operation's name, then its arguments. Each is made only once."""

    __slots__ = ()
    __hash__ = object.__hash__
    __eq__ = object.__eq__
    __ne__ = object.__ne__


def drop_unused(table: dict[Any, Any]) -> None:
    """Remove the values that only this table holds. No weak reference can be made to a tuple."""
    table[object()] = Term()  # Comes out first, and shows how many references an unused one has.
    unused, kept = 0, []
    try:
        while table:  # Newest first, so that a term lets go of its parts before their turn.
            key, term = table.popitem()
            references = getrefcount(term)
            unused = unused or references
            if references > unused:
                kept.append((key, term))
    finally:
        table.update(reversed(kept))


def attempt(function: Callable[..., Any], *args: Any) -> Any:
    """The function's value, or None if that is open or undefined."""
    try:
        return function(*args)
    except Open:
        return None


def any_of(*parts: Callable[[], bool]) -> bool:
    """`or`, which one true part decides even if others have no value."""
    failure: Open | None = None
    for part in parts:
        try:
            if part():
                return True
        except Open as reason:
            failure = reason if failure is None or isinstance(failure, Undefined) else failure
    if failure:
        raise failure
    return False


def divide(dividend: int, divisor: int) -> tuple[int, int]:
    if divisor == 0:
        raise Undefined
    return divmod(dividend, divisor)


def multiply(left: int, right: int) -> int:
    """Gives up on numbers that a runaway rule would square without end."""
    if left.bit_length() + right.bit_length() > 10_000:
        raise Open
    return left * right

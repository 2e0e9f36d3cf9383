"""What the translation knows of a Python expression."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from gent.engine.sorts import Sort
from gent.engine.sorts.annotated import NONE, Floats, Given, Ints, Unions
from gent.engine.sorts.annotated.points import FLOAT_SCALE
from gent.language.spec.model import FALSE, INT, Const, Prim, Term, Var


@dataclass(frozen=True)
class Part:
    """An argument, or a part of one."""

    path: str
    sort: Sort


@dataclass(frozen=True)
class Known:
    value: Any


@dataclass(frozen=True)
class Several:
    items: tuple["Meaning", ...]


@dataclass(frozen=True)
class Scaled:
    """A float, as a whole number of 1/FLOAT_SCALE."""

    term: Term


@dataclass(frozen=True)
class Bound:
    """A method of an argument."""

    function: Any
    receiver: Part


Meaning = Term | Part | Known | Several | Scaled | Bound
Scope = dict[str, Meaning]


def number(value: int) -> Const:
    return Const(int(value), INT)


def disjunction(*formulas: Term) -> Term:
    if not formulas:
        return FALSE
    return Prim("or", formulas) if len(formulas) > 1 else formulas[0]


def is_opaque(variable: Var) -> bool:
    return variable.name.startswith("?")


def is_integer(sort: Sort) -> bool:
    return type(sort) is Ints


def present(meaning: Meaning) -> Meaning:
    """An optional argument, taken as being there."""
    if isinstance(meaning, Part) and isinstance(meaning.sort, Unions):
        options = meaning.sort.options
        others = [each for each in options if each is not NONE and not isinstance(each, Given)]
        if others:
            return Part(meaning.path, others[0])
    return meaning


def as_scaled(meaning: Meaning) -> Term | None:
    match present(meaning):
        case Scaled(term):
            return term
        case Part(path, Floats()):
            return Var(path, INT)
        case Known(float() | Decimal() | Fraction() as value):
            with suppress(ValueError, OverflowError):  # It may be infinite, or not a number.
                return number(round(Fraction(value) * FLOAT_SCALE))
    return None


def is_rounded(meaning: Meaning) -> bool:
    """Whether it is a constant that lies between two of z3's steps."""
    if not isinstance(meaning, Known) or as_scaled(meaning) is None:
        return False
    return (Fraction(meaning.value) * FLOAT_SCALE).denominator != 1

"""What the translation knows of a Python expression."""

from dataclasses import dataclass
from typing import Any

from gent.contracts.shapes import (
    INTEGER,
    NONE,
    Either,
    Scalar,
    Shape,
)
from gent.language.spec.model import (
    FALSE,
    INT,
    Const,
    Prim,
    Term,
    Var,
)

FLOAT_SCALE = 1024  # z3 counts a float in these parts of one, which add up exactly.


@dataclass(frozen=True)
class Part:
    """An argument, or a part of one."""

    path: str
    shape: Shape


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


Meaning = Term | Part | Known | Several | Scaled
Scope = dict[str, Meaning]


def number(value: int) -> Const:
    return Const(int(value), INT)


def disjunction(*formulas: Term) -> Term:
    return Prim("or", formulas) if len(formulas) > 1 else formulas[0] if formulas else FALSE


def is_opaque(variable: Var) -> bool:
    return variable.name.startswith("?")


def present(meaning: Meaning) -> Meaning:
    """An optional argument, taken as being there."""
    if isinstance(meaning, Part) and isinstance(meaning.shape, Either):
        others = [each for each in meaning.shape.options if each != NONE]
        if len(others) == 1 or INTEGER in others:
            return Part(meaning.path, INTEGER if INTEGER in others else others[0])
    return meaning


def as_scaled(meaning: Meaning) -> Term | None:
    match present(meaning):
        case Scaled(term):
            return term
        case Part(path, shape) if shape == Scalar(float):
            return Var(path, INT)
        case Known(float(value)) if abs(value) < 1e15:
            return number(round(value * FLOAT_SCALE))
    return None

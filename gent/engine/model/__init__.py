"""The spec as a program that gives the value of any term."""

from .evaluation import Model, Signature
from .likeness import Likeness
from .terms import ABSENT, Open, Term, Undefined, any_of, attempt, divide, multiply

__all__ = [
    "ABSENT",
    "Likeness",
    "Model",
    "Open",
    "Signature",
    "Term",
    "Undefined",
    "any_of",
    "attempt",
    "divide",
    "multiply",
]

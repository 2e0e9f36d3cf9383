"""What a value comes to as a number, a truth or a length, and the variables that stand for it."""

import re
from typing import Any

from gent.binding.contracts.points.meanings import (
    Known,
    Meaning,
    Part,
    as_scaled,
    disjunction,
    is_integer,
    is_opaque,
    number,
    present,
)
from gent.engine.sorts.annotated import BOOL as BOOLEANS
from gent.engine.sorts.annotated import NONE, Collections, Samples, Texts, Unions
from gent.engine.sorts.annotated.points import FLOAT_SCALE
from gent.language.spec.model import BOOL, FALSE, INT, Const, Prim, Term, Var
from gent.language.spec.terms import conjunction, equal, negation

LONGEST = 5000
MOST_MEMBERS = 12
_INTEGER = re.compile("-?[0-9]+")
_SIZED = (str, bytes, list, tuple, set, frozenset, dict)


class Readings:
    def __init__(self) -> None:
        self.ranges: dict[Var, Term] = {}  # What each variable's meaning implies.
        self.is_approximate = False  # Whether a term so far may differ from its Python.
        self._presence: dict[str, Term] = {}  # What it takes for an indexed element to exist.
        self._unknowns = 0

    def opaque(self) -> Var:
        self._unknowns += 1
        return Var(f"?{self._unknowns}", INT)

    def truth(self, meaning: Meaning) -> Term:
        match meaning:
            case Known(value) if type(value) in (bool, int, str, list, dict, set, type(None)):
                return Const(bool(value), BOOL)
            case Part(_, Unions() as sort) if NONE in sort.options and present(meaning) != meaning:
                return conjunction(negation(self._is_none(meaning)), self.truth(present(meaning)))
            case Part(_, sort) if sort is BOOLEANS:
                return equal(self.integer(meaning), number(1))
            case Prim() | Const() if meaning.sort == BOOL:
                return meaning
            case Var() if is_opaque(meaning):
                return equal(meaning, number(1))
        return Prim(
            "!=", (self._length(meaning) or as_scaled(meaning) or self.integer(meaning), number(0))
        )

    def integer(self, meaning: Meaning) -> Term:
        match present(meaning):
            case Known(int(value)):
                return number(value)
            case _ if scaled := as_scaled(meaning):
                self.is_approximate = True
                return Prim("/", (scaled, number(FLOAT_SCALE)), INT)
            case Part(path, sort) if is_integer(sort):
                return Var(path, INT)
            case Part(path, sort) if sort is BOOLEANS:
                return self._ranged(path, 1)
            case Part(path, Samples(expressions=texts)) if all(map(_INTEGER.fullmatch, texts)):
                term: Term = number(int(texts[0]))
                for at, text in enumerate(texts[1:MOST_MEMBERS], start=1):
                    chosen = equal(self._ranged(path, len(texts) - 1), number(at))
                    term = Prim("when", (chosen, number(int(text)), term), INT)
                self.is_approximate |= len(texts) > MOST_MEMBERS
                return term
            case Var() | Const() | Prim() as term:
                return term if term.sort == INT else Prim("when", (term, number(1), number(0)), INT)
        return self.opaque()

    def _length(self, meaning: Meaning) -> Term | None:
        match present(meaning):
            case Part(path, Collections() | Texts()):
                return self._ranged(f"{path} length", LONGEST)
            case Known(value) if type(value) in _SIZED:
                return number(len(value))
        return None

    def _sum(self, collection: Meaning) -> Term | None:
        match collection:
            case Part(path, Collections(item=item) as s) if is_integer(item) and s.is_sequence:
                total, size = Var(f"{path} sum", INT), self._ranged(f"{path} length", LONGEST)
                self.ranges[total] = disjunction(
                    equal(total, number(0)), Prim(">", (size, number(0)))
                )
                return total
        return None

    def _is_none(self, meaning: Meaning) -> Term:
        match meaning:
            case Part(path, Unions(options=options)) if NONE in options:
                return equal(self._ranged(f"{path} is None", 1), number(1))
            case Known(value):
                return Const(value is None, BOOL)
            case Var() if is_opaque(meaning):
                return self.truth(self.opaque())
            case Prim() if meaning.sort == BOOL:  # What matching a pattern gave.
                return negation(meaning)
        return FALSE

    def _text_test(self, subject: Meaning, test: str, word: Any) -> Term:
        """A flag, named so that a draw can make it true. z3 knows only the length it needs."""
        part, size = present(subject), self._length(subject)
        if not isinstance(part, Part) or size is None:
            return self.truth(self.opaque())
        flag = self._ranged(f"{part.path} {test} {word!a}", 1)
        holds = equal(flag, number(1))
        least = len(word) if isinstance(part.sort, Texts) else 1
        fits: Term = Prim("=" if test == "equals" else ">=", (size, number(least)))
        if test == "matches":
            fits = holds  # A pattern's length says nothing of the text's.
        fits = conjunction(fits, self._presence.get(part.path, fits))
        self.ranges[flag] = conjunction(self.ranges[flag], disjunction(negation(holds), fits))
        return holds

    def _ranged(self, name: str, most: int) -> Var:
        variable = Var(name, INT)
        bounds = Prim(">=", (variable, number(0))), Prim("<=", (variable, number(most)))
        self.ranges[variable] = conjunction(*bounds)
        return variable

"""Conditions in a rule on `push(S, E)`, as the cells of a long state for which they hold.

gent.engine.model.spines defines cells and fields. A condition comes here in terms of the cell's
fields and of summaries of the state S below it: its HEIGHT, the `count` of a value in a column,
a column's `least` or `greatest` value, and its `previous` one.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gent.language.spec.model import (
    CONNECTIVES,
    FALSE,
    INT,
    OPPOSITES,
    TRUE,
    App,
    Const,
    Prim,
    Sort,
    Term,
    Var,
)
from gent.language.spec.sorts import NUMBERED, TEXT
from gent.language.spec.terms import negation, subterms

HEIGHT = Var("<height>", INT)
ZERO, ONE = Const(0, INT), Const(1, INT)
NEIGHBOURS = ("least", "greatest", "previous")
MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_TOTAL = (*OPPOSITES, *CONNECTIVES, "when", "+", "-", "*", "negate", "min", "max", "abs")
_SIMPLE = (*NUMBERED, *TEXT)  # No order here is partial.


class Irregular(Exception):
    """The rules have a shape for which there is no shortcut."""


class Region(NamedTuple):
    """The cells for which all of this holds. A bound is on HEIGHT or a `count`, and inclusive."""

    facts: tuple[Term, ...] = ()  # The same for every cell.
    lows: tuple[tuple[Term, Term], ...] = ()
    highs: tuple[tuple[Term, Term], ...] = ()
    tests: tuple[Term, ...] = ()  # On the cell's fields.


def linear(term: Term) -> Counter[Term]:
    """A sum as the factor of each of its parts, with ONE for the constant."""
    match term:
        case Const(value) if term.sort == INT:
            return Counter({ONE: value})
        case Prim("negate", (operand,)) if term.sort == INT:
            return linear(minus(ZERO, operand))
        case Prim("+" | "-" as sign, (left, right)) if term.sort == INT:
            found = linear(left)
            if sign == "+":
                found.update(linear(right))
            else:
                found.subtract(linear(right))
            return found
        case Prim("*", (Const(factor), operand)) if term.sort == INT:
            return Counter({part: factor * n for part, n in linear(operand).items()})
    return Counter({term: 1})


def tidied(term: Term) -> Term:
    """A sum with its like parts gathered."""
    found: Term = ZERO
    for part, factor in linear(term).items():
        if factor and found == ZERO:
            found = times(factor, part)
        elif factor:
            found = Prim("+" if factor > 0 else "-", (found, times(abs(factor), part)), INT)
    return found


def plus(left: Term, right: Term) -> Term:
    return Prim("+", (left, right), INT)


def minus(left: Term, right: Term) -> Term:
    return Prim("-", (left, right), INT)


def times(factor: int, term: Term) -> Term:
    if term == ONE:
        return Const(factor, INT)
    return term if factor == 1 else Prim("*", (Const(factor, INT), term), INT)


def is_summary(term: Term, *kinds: str) -> bool:
    return isinstance(term, Prim) and term.symbol in [f"<{kind}>" for kind in kinds]


class Regions:
    """Splits regions by conditions. A call on `base` is one that is known to have a value."""

    def __init__(self, fields: tuple[Var, ...], base: Var, states: list[Sort]) -> None:
        self.fields, self.base, self.states = fields, base, states

    def split(self, region: Region, condition: Term) -> Iterator[tuple[Region, bool]]:
        """The parts of the region, each with the truth of the condition there."""
        match condition:
            case Const(value):
                yield region, bool(value)
            case Prim("not", (operand,)):
                yield from ((part, not truth) for part, truth in self.split(region, operand))
            case Prim(symbol, (left, _)) if symbol in OPPOSITES and self._is_bound(condition):
                yield from self._by_bound(region, symbol, minus(left, condition.operands[1]))
            case _ if self.is_plain(condition):
                yield from self._by_test(region, condition)
            case Prim(symbol, sides) if symbol in OPPOSITES and self._meets_neighbour(sides):
                if (HEIGHT, ONE) not in region.lows:
                    raise Irregular  # The bottom cell has no neighbour.
                yield from self._by_test(region, condition)
            case _:
                test, then, otherwise = as_choice(condition)
                for part, truth in self.split(region, test):
                    yield from self.split(part, then if truth else otherwise)

    def is_plain(self, term: Term) -> bool:
        """Whether the term always has a value, which depends on nothing below the cell."""
        match term:
            case App(operation, operands):
                on_base = self.base in operands or (operation.constructor and not operands)
                others = [each for each in operands if each != self.base]
                return on_base and term.sort not in self.states and all(map(self.is_plain, others))
            case Prim("/" | "%", (dividend, Const(divisor))):
                return bool(divisor) and self.is_plain(dividend)
            case Prim(symbol, operands):
                simple = all(each.sort.kind in _SIMPLE for each in operands)
                return simple and symbol in _TOTAL and all(map(self.is_plain, operands))
        return isinstance(term, Var | Const) and term != HEIGHT and term.sort not in self.states

    def is_fixed(self, term: Term) -> bool:
        """Whether the term is plain, and the same for every cell."""
        return self.is_plain(term) and not any(each in self.fields for each in subterms(term))

    def comparison(self, tests: tuple[Term, ...]) -> tuple[int, str, Term] | None:
        """The column, the operator and the other side, if the tests are one such comparison."""
        match tests:
            case (Prim(symbol, (field, other)),) if symbol in OPPOSITES and field in self.fields:
                if self.is_fixed(other) or self._meets_neighbour((field, other)):
                    return self.fields.index(field), symbol, other
        return None

    def _meets_neighbour(self, sides: tuple[Term, ...]) -> bool:
        return sides[0].sort.kind in _SIMPLE and any(
            isinstance(one, Prim) and is_summary(one, *NEIGHBOURS) and one.operands == (other,)
            for one, other in (sides, sides[::-1])
        )

    def _is_bound(self, comparison: Prim) -> bool:
        if any(each.sort != INT for each in comparison.operands):
            return False
        parts = linear(minus(*comparison.operands))
        return set(parts) == {ONE} or any(map(_is_bounded, parts))

    def _by_test(self, region: Region, test: Term) -> Iterator[tuple[Region, bool]]:
        denial = negation(test)
        if isinstance(test, Prim) and test.symbol in OPPOSITES:
            if test.operands[0] not in self.fields:
                test = Prim(MIRRORED[test.symbol], test.operands[::-1])
            denial = Prim(OPPOSITES[test.symbol], test.operands)
        known = region.facts + region.tests
        if test in known or denial in known:
            yield region, test in known
            return
        for truth, added in ((True, test), (False, denial)):
            if self.is_fixed(added):
                yield region._replace(facts=(*region.facts, added)), truth
            else:
                yield region._replace(tests=(*region.tests, added)), truth

    def _by_bound(self, region: Region, symbol: str, gap: Term) -> Iterator[tuple[Region, bool]]:
        """Splits by `gap < 0` and the like."""
        at_least, at_most = gap, minus(ZERO, gap)
        needs = {
            "<": [minus(at_most, ONE)],
            "<=": [at_most],
            "=": [at_least, at_most],
            ">=": [at_least],
            ">": [minus(at_least, ONE)],
        }
        for truth, holding in ((True, symbol), (False, OPPOSITES[symbol])):
            for way in ("<", ">") if holding == "!=" else (holding,):
                part: Region | None = region
                for each in needs[way]:
                    part = part and self._bounded(part, each)
                if part:
                    yield part, truth

    def _bounded(self, region: Region, gap: Term) -> Region | None:
        """The part of the region where `gap >= 0`, or None if there is surely none."""
        parts = linear(gap)
        subject = next((each for each in parts if parts[each] and _is_bounded(each)), HEIGHT)
        factor = parts[subject]
        rest = tidied(minus(gap, times(factor, subject)))
        if not self.is_fixed(rest):
            raise Irregular
        if not factor:
            if isinstance(rest, Const):
                return region if rest.value >= 0 else None
            return region._replace(facts=(*region.facts, Prim(">=", (rest, ZERO))))
        if isinstance(rest, Const):
            rest = Const(rest.value // abs(factor), INT)
        elif abs(factor) > 1:
            rest = Prim("/", (rest, Const(abs(factor), INT)), INT)
        least = max([0, *_constants(region.lows, subject)])
        most = min(_constants(region.highs, subject), default=None)
        if factor < 0:
            if isinstance(rest, Const) and rest.value < least:
                return None
            return region._replace(highs=tuple(dict.fromkeys([*region.highs, (subject, rest)])))
        low = tidied(minus(ZERO, rest))
        if isinstance(low, Const) and low.value <= least:
            return region
        if isinstance(low, Const) and most is not None and low.value > most:
            return None
        return region._replace(lows=(*region.lows, (subject, low)))


def as_choice(formula: Term) -> tuple[Term, Term, Term]:
    """A connective as a test, what it is if that holds, and what it is otherwise."""
    match formula:
        case Prim("when", (test, then, otherwise)):
            return test, then, otherwise
        case Prim("and" | "or" as symbol, (first, *others)):
            rest = Prim(symbol, tuple(others)) if len(others) > 1 else others[0]
            return (first, rest, FALSE) if symbol == "and" else (first, TRUE, rest)
        case Prim("if", (conclusion, condition)):
            return condition, conclusion, TRUE
        case Prim("iff", (left, right)):
            return left, right, negation(right)
    raise Irregular


def _is_bounded(term: Term) -> bool:
    return term == HEIGHT or is_summary(term, "count")


def _constants(bounds: tuple[tuple[Term, Term], ...], subject: Term) -> list[int]:
    return [limit.value for each, limit in bounds if each == subject and isinstance(limit, Const)]

"""The truth assignments that give a formula a value."""

from collections.abc import Iterable
from functools import reduce

from gent.language.spec.formulas import atoms, is_connective
from gent.language.spec.model import Const, Prim, Term
from gent.language.spec.terms import negation

Assignment = dict[Term, bool]

MOST_ATOMS = 8


def assignments(formula: Term, wanted: bool) -> list[Assignment]:
    """The full DNF; past MOST_ATOMS, enough of it to show each atom's own effect (MC/DC)."""
    found = _minterms(formula, wanted) if is_exhaustive(formula) else _effects(formula, wanted)
    order = {atom: index for index, atom in enumerate(atoms(formula))}
    ordered = (tuple(sorted(each.items(), key=lambda item: order[item[0]])) for each in found)
    return [dict(each) for each in dict.fromkeys(ordered)]


def is_exhaustive(formula: Term) -> bool:
    return len(atoms(formula)) <= MOST_ATOMS


def letters(assignment: Assignment) -> str:
    """Its truth values, as a name."""
    return "".join("T" if value else "F" for value in assignment.values()) or "T"


def _minterms(formula: Term, wanted: bool) -> list[Assignment]:
    if wanted and isinstance(formula, Prim) and formula.symbol == "and":
        rows: list[Assignment] = [{}]
        for ways in [_minterms(operand, True) for operand in formula.operands]:
            merged = [_merge(row, way) for row in rows for way in ways]
            rows = [each for each in merged if each is not None]
        return rows
    return [assignment for assignment, value in _table(formula) if value == wanted]


def _table(formula: Term) -> list[tuple[Assignment, bool]]:
    if isinstance(formula, Const):
        return [({}, bool(formula.value))]
    if not (isinstance(formula, Prim) and is_connective(formula)):
        return [({formula: True}, True), ({formula: False}, False)]
    symbol, tables = formula.symbol, [_table(operand) for operand in formula.operands]
    if symbol == "not":
        return [(assignment, not value) for assignment, value in tables[0]]
    rows = tables[0]
    for table in tables[1:2] if symbol == "when" else tables[1:]:
        rows = [
            (merged, _combine(symbol, first, second))
            for left, first in rows
            for right, second in (tables[2] if symbol == "when" and not first else table)
            if (merged := _merge(left, right)) is not None
        ]
    return rows


def _combine(symbol: str, left: bool, right: bool) -> bool:
    results = {"and": left and right, "or": left or right, "if": left or not right}
    return (results | {"iff": left == right, "when": right})[symbol]


def _effects(formula: Term, wanted: bool) -> list[Assignment]:
    if isinstance(formula, Const):
        return [{}] if formula.value == wanted else []
    if not (isinstance(formula, Prim) and is_connective(formula)):
        return [{formula: wanted}]
    match formula.symbol, formula.operands:
        case "not", (operand,):
            return _effects(operand, not wanted)
        case "if", (conclusion, condition):
            return _effects(Prim("or", (conclusion, negation(condition))), wanted)
        case "iff", (left, right):
            cases = [[(left, value), (right, value == wanted)] for value in (True, False)]
        case "when", (condition, then, otherwise):
            cases = [[(condition, True), (then, wanted)], [(condition, False), (otherwise, wanted)]]
        case symbol, operands if wanted == (symbol == "and"):
            cases = [[(operand, wanted) for operand in operands]]
        case _, operands:  # One operand decides, while the others do not.
            ways = {value: [_effects(each, value) for each in operands] for value in (True, False)}
            return [
                found
                for index, deciding in enumerate(ways[wanted])
                for found in _together(
                    [deciding, *(w[:1] for at, w in enumerate(ways[not wanted]) if at != index)]
                )
                or deciding
            ]
    return [found for case in cases for found in _together([_effects(*part) for part in case])]


def _together(parts: list[list[Assignment]]) -> list[Assignment]:
    """Each way of each part, beside one way of each of the others."""

    def extend(done: Assignment | None, ways: Iterable[Assignment]) -> Assignment | None:
        merged = (_merge(done, way) for way in ways) if done is not None else ()
        return next((each for each in merged if each is not None), None)

    completed = (
        reduce(extend, parts[:index] + parts[index + 1 :], way)  # type: ignore[arg-type]
        for index, ways in enumerate(parts)
        for way in (ways[1:] if index else ways)
    )
    return [each for each in completed if each is not None]


def _merge(left: Assignment, right: Assignment) -> Assignment | None:
    fewer, more = sorted((left, right), key=len)
    if any(more.get(atom, value) != value for atom, value in fewer.items()):
        return None
    return left | right

"""The propositional shape of formulas."""

from collections.abc import Mapping

from gent.language.spec.model import BOOL, CONNECTIVES, Const, Prim, Term
from gent.language.spec.terms import equal


def is_connective(term: Term) -> bool:
    return (
        isinstance(term, Prim)
        and term.sort == BOOL
        and (term.symbol in CONNECTIVES or term.symbol == "when")
    )


def branched(formula: Term) -> Term:
    """Rewrite each `t = a when c else b` as a choice between two equations."""
    match formula:
        case Prim("=", (left, Prim("when", (condition, then, otherwise)))):
            choices = (condition, equal(left, then), equal(left, otherwise))
            return Prim("when", tuple(map(branched, choices)))
        case Prim(symbol, operands) if is_connective(formula):
            return Prim(symbol, tuple(map(branched, operands)))
    return formula


def atoms(formula: Term) -> tuple[Term, ...]:
    """The atoms of a branched formula, each once."""
    if isinstance(formula, Prim) and is_connective(formula):
        return tuple(dict.fromkeys(atom for each in formula.operands for atom in atoms(each)))
    return () if isinstance(formula, Const) else (formula,)


def truth(formula: Term, values: Mapping[Term, bool]) -> bool | None:
    """The value of a branched formula, or None if the atoms in `values` do not decide it."""
    if isinstance(formula, Const):
        return bool(formula.value)
    if not (isinstance(formula, Prim) and is_connective(formula)):
        return values.get(formula)
    if formula.symbol == "when":
        condition = truth(formula.operands[0], values)
        return None if condition is None else truth(formula.operands[1 if condition else 2], values)
    parts = [truth(operand, values) for operand in formula.operands]
    match formula.symbol:
        case "not":
            return _not(parts[0])
        case "or":
            return _any(parts)
        case "and":
            return _not(_any([_not(part) for part in parts]))
        case "if":
            return _any([parts[0], _not(parts[1])])
    return None if None in parts else parts[0] == parts[1]


def _not(value: bool | None) -> bool | None:
    return None if value is None else not value


def _any(parts: list[bool | None]) -> bool | None:
    return True if True in parts else None if None in parts else False

"""How a choice among endless values can be found out: from the result, or from later calls."""

from gent.language.spec.model import App, Case, Comprehension, Const, Machine, Prim, Spec, Term, Var
from gent.language.spec.overloads import applied
from gent.language.spec.sorts import BOOL, INT, REAL, TEXT, Sort, within
from gent.language.spec.terms import children, expanded, substitute, subterms, variables

_DISPLAYS = ("widen", "(,)", "[,]", "{,}", "{:}")
_UNDOING = {"+": "-", "-": "+", "*": "/", "/": "*"}
# What these give depends only on which of the values in their operands are equal.
_BLIND = (*_DISPLAYS, "narrow", "when", "=", "!=", "field", "len", "set", "dict", "list")
_BLIND_ON_CONTAINERS = ("in", "+", "-", "|", "&", "^", ".keys", ".values", ".items", ".get")
_BLIND_ON_DICTS = ("[]", "store", "delete")


def shows(result: Term | None, chosen: Var) -> bool:
    """Whether the chosen value is the result, or stands in it as it is."""
    if isinstance(result, Prim) and result.symbol in _DISPLAYS:
        return any(shows(each, chosen) for each in result.operands)
    return result == chosen


def recovered(result: Term | None, chosen: Var, actual: Term) -> Term | None:
    """The choice in terms of the actual result, as in `actual - 1` for `X + 1`."""
    if result == chosen:
        return actual
    if not isinstance(result, Prim):
        return None
    places = [at for at, each in enumerate(result.operands) if chosen in variables(each)]
    if len(places) != 1 and result.symbol not in _DISPLAYS:
        return None
    for at in places:
        inner = _operand(result, at, actual)
        if inner and (found := recovered(result.operands[at], chosen, inner)):
            return found
    return None


def _operand(term: Prim, at: int, actual: Term) -> Term | None:
    """What the operand at this place must be, for the term to have the actual value."""

    def apply(symbol: str, *operands: Term | None) -> Term | None:
        known = [each for each in operands if each]
        return applied(symbol, known, lambda _: False) if len(known) == len(operands) else None

    operand, other = term.operands[at], term.operands[at - 1]
    match term.symbol:
        case "widen" if term.sort == REAL:
            return apply("round", actual)
        case "widen" if term.sort.kind == "optional":
            return Prim("narrow", (actual,), operand.sort)
        case "(,)":
            return Prim("field", (actual, Const(at, INT)), operand.sort)
        case "{:}" if isinstance(key := children(operand)[0], Const):
            value = apply("[]", actual, key)
            return value and Prim("(,)", (key, value), operand.sort)
        case "str" if operand.sort == INT:
            return apply("int", actual)
        case "+" if term.sort.kind in TEXT:
            return apply(".removeprefix" if at else ".removesuffix", actual, other)
        case "/" if term.sort == INT:
            return None  # It has dropped the remainder.
        case "-" | "/" if at and term.sort in (INT, REAL):
            return apply(term.symbol, other, actual)
        case "+" | "-" | "*" | "/" if term.sort in (INT, REAL):
            return apply(_UNDOING[term.symbol], actual, other)
    return None


def is_only_compared(spec: Spec, machine: Machine, case: Case, choice: Var) -> bool:
    """Whether all that later calls do with a chosen value is to keep it and test it for equality.

    Any value that no call has shown or been given then behaves as any other such value does.
    """
    if choice.sort == REAL:
        return False
    chosen = Var("chosen'", choice.sort)  # Other entries may have its name for something else.

    def plain(term: Term, of: Case) -> Term:
        return substitute(expanded(term, spec.lets), {choice: chosen} if of is case else {})

    cases = [each for entry in machine.entries for each in entry.cases]
    updates = [(v, plain(term, each)) for each in cases for v, term in each.updates.items()]
    terms = [expanded(each.requires, spec.lets) for each in machine.entries]
    terms += [plain(term, each) for each in cases for term in each.terms]
    parts = [part for term in terms for part in subterms(term)]
    holders: set[Term] = {chosen}
    count = 0
    while count < len(holders):
        count = len(holders)
        holders |= {App(v, (machine.this,)) for v, t in updates if _holds(t, holders, chosen.sort)}
        for loop in (each for p in parts if isinstance(p, Comprehension) for each in p.loops):
            if _holds(loop.source, holders, chosen.sort):
                holders.update(variables(loop.target))
    conditions = set(subterms(plain(case.condition, case)))
    return not any(
        _holds(operand, holders, chosen.sort)
        for part in parts
        if isinstance(part, Prim) and not _is_blind(part)
        for operand in part.operands
        if not (operand == chosen and part.sort == BOOL and part in conditions)
    )


def _holds(term: Term, holders: set[Term], sort: Sort) -> bool:
    if sort not in within(term.sort) or (isinstance(term, Prim) and term.symbol == "len"):
        return False
    is_read = isinstance(term, App) and not term.operation.hidden  # Another entry's result.
    return term in holders or is_read or any(_holds(e, holders, sort) for e in children(term))


def _is_blind(term: Prim) -> bool:
    whole = term.operands[-1 if term.symbol == "in" else 0].sort if term.operands else term.sort
    if term.symbol in ("len", "set", "list"):
        return bool(whole.parts)
    computed = [each for each in term.operands if isinstance(each, Prim) and each.sort == INT]
    if any(each.symbol not in ("narrow", "field", "[]") for each in computed):
        return False  # The value may turn out to equal one that no call has shown.
    if term.symbol in _BLIND_ON_DICTS:
        return whole.kind == "dict"
    return term.symbol in _BLIND or (term.symbol in _BLIND_ON_CONTAINERS and bool(whole.parts))

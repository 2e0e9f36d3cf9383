"""Terms as ConGu text."""

from gent.language.spec.model import BOOL, COMPARISONS, App, Axiom, Const, Domain, Prim, Term, Var

_LEVELS = [("if",), ("iff",), ("when",), ("or",), ("and",), ("not",), COMPARISONS]
_LEVELS += [("+", "-"), ("*", "/", "%"), ("negate",)]
_TIGHTNESS = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols}
_OR = _TIGHTNESS["or"]


def show(term: Term, at_least: int = 0) -> str:
    match term:
        case Var(name):
            return name
        case Const(value, sort):
            return str(value).lower() if sort == BOOL else str(value)
        case App(operation, operands):
            return f"{operation.name}({', '.join(map(show, operands))})"
        case Prim("min" | "max" | "abs" as name, operands):
            return f"{name}({', '.join(map(show, operands))})"
        case Prim("=", (left, Prim("when", (condition, then, otherwise)))):
            chosen = " = ".join(show(side, _TIGHTNESS["+"]) for side in (left, then))
            text = f"{chosen} when {show(condition, _OR)} else {_branch(otherwise)}"
            level = _TIGHTNESS["when"]
        case Prim(symbol, operands):
            level = _TIGHTNESS[symbol]
            text = _operator(symbol, operands, level)
    return f"({text})" if level < at_least else text


def show_axiom(axiom: Axiom) -> str:
    return f"[{axiom.label}] {show(axiom.formula)}" if axiom.label else show(axiom.formula)


def show_domain(domain: Domain) -> str:
    return f"{show(domain.call)} if {show(domain.condition)}"


def cite_axiom(axiom: Axiom) -> str:
    return axiom.span.cite(show_axiom(axiom))


def cite_domain(domain: Domain) -> str:
    return domain.span.cite(show_domain(domain))


def _operator(symbol: str, operands: tuple[Term, ...], level: int) -> str:
    if symbol == "not":
        return f"not {show(operands[0], level)}"
    if symbol == "negate":
        return f"-{show(operands[0], level + 1)}"
    if symbol == "when":
        condition, then, otherwise = operands
        first = show(then, _TIGHTNESS["+"])
        return f"{first} when {show(condition, _OR)} else {_branch(otherwise)}"
    left = level if level >= _TIGHTNESS["+"] else _OR if symbol == "iff" else level + 1
    right = _OR if symbol == "if" else level + 1
    rest = [show(operand, right) for operand in operands[1:]]
    return f" {symbol} ".join([show(operands[0], left), *rest])


def _branch(term: Term) -> str:
    return show(term, 0 if isinstance(term, Prim) and term.symbol == "when" else _OR)

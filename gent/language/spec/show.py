"""Terms as ConGu text."""

from collections.abc import Iterable
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

from gent.language.spec.model import (
    BOOL,
    COMPARISONS,
    FALSE,
    THIS,
    TRUE,
    App,
    Axiom,
    Comprehension,
    Const,
    Domain,
    Prim,
    Term,
    Var,
)
from gent.language.spec.sorts import REAL
from gent.language.spec.terms import children

_LEVELS = [("if",), ("iff",), ("when",), ("or",), ("and",), ("not",), (*COMPARISONS, "in")]
_LEVELS += [("|",), ("^",), ("&",), ("<<", ">>"), ("+", "-"), ("*", "/", "%"), ("negate",), ("**",)]
_TIGHTNESS = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols}
_IFF, _OR, _OPERAND, _ATOM = _TIGHTNESS["iff"], _TIGHTNESS["or"], _TIGHTNESS["|"], len(_LEVELS)


def show(term: Term, at_least: int = 0) -> str:
    """A state spec's terms come out as its entries have them, without the object."""
    match term:
        case Var(name):
            return name.rstrip("'")
        case Const():
            text = _constant(term)
            level = _TIGHTNESS["negate"] if text.startswith("-") else _ATOM
        case App(operation, (Var(name), *rest)) if name == THIS:
            return (
                operation.name
                if operation.hidden and not rest
                else f"{operation.name}({_list(rest)})"
            )
        case App(operation, operands):
            return f"{operation.name}({_list(operands)})"
        case Comprehension(element):
            return f"[{show(element)}{_loops(term)}]"
        case Prim("widen" | "narrow", (inner,)):
            return show(inner, at_least)
        case Prim("=", (left, Prim("when", (condition, then, otherwise)))):
            chosen = " = ".join(show(side, _OPERAND) for side in (left, then))
            text = f"{chosen} when {show(condition, _OR)} else {_branch(otherwise)}"
            level = _TIGHTNESS["when"]
        case Prim("not", (Prim("in", (item, items)),)):
            text, level = f"{show(item, _OPERAND)} not in {show(items, _OPERAND)}", _TIGHTNESS["in"]
        case Prim(symbol, operands) if symbol in _TIGHTNESS:
            level = _TIGHTNESS[symbol]
            text = _operator(symbol, operands, level)
        case Prim():
            return _bracketed(term)
    return f"({text})" if level < at_least else text


def show_real(value: Fraction | int) -> str:
    """With a decimal point, or as a quotient where the digits would not end."""
    with localcontext(prec=1000):
        decimal = Decimal(value.numerator) / value.denominator
    if decimal != value:
        return f"{value.numerator}.0 / {value.denominator}"
    return f"{decimal:f}.0" if value.denominator == 1 else f"{decimal:f}"


def show_text(value: str | bytes) -> str:
    text = repr(value)
    return text if '"' in text or "\\'" in text else text.replace("'", '"')


def show_axiom(axiom: Axiom) -> str:
    return f"[{axiom.label}] {show(axiom.formula)}" if axiom.label else show(axiom.formula)


def show_domain(domain: Domain) -> str:
    return f"{show(domain.call)} if {show(domain.condition)}"


@lru_cache(maxsize=4096)  # Each of many proofs may cite every axiom.
def cite_axiom(axiom: Axiom) -> str:
    return axiom.span.cite(show_axiom(axiom))


def _operator(symbol: str, operands: tuple[Term, ...], level: int) -> str:
    if symbol == "not":
        return f"not {show(operands[0], level)}"
    if symbol == "negate":
        return f"-{show(operands[0], level + 1)}"
    if symbol == "when":
        condition, then, otherwise = operands
        first = show(then, _OPERAND)
        return f"{first} when {show(condition, _OR)} else {_branch(otherwise)}"
    if symbol == "**":
        return f"{show(operands[0], _ATOM)} ** {show(operands[1], level - 1)}"
    left = level if level >= _OPERAND else _OR if symbol == "iff" else level + 1
    right = _OR if symbol == "if" else level + 1
    rest = [show(operand, right) for operand in operands[1:]]
    return f" {symbol} ".join([show(operands[0], left), *rest])


def _branch(term: Term) -> str:
    return show(term, 0 if isinstance(term, Prim) and term.symbol == "when" else _OR)


def _constant(term: Const) -> str:
    if term.sort == BOOL:
        return str(term.value).lower()
    if term.sort == REAL and isinstance(term.value, Fraction):
        return show_real(term.value)
    return show_text(term.value) if isinstance(term.value, str | bytes) else str(term.value)


def _bracketed(term: Prim) -> str:
    """The forms that end in a bracket."""
    match term.symbol, term.operands:
        case "None", _:
            return "None"
        case "(,)", (only,):
            return f"({show(only)},)"
        case "[,]" | "(,)" | "{,}" as symbol, operands:
            return f"{symbol[0]}{_list(operands)}{symbol[2]}"
        case "{:}", pairs:
            return f"{{{', '.join(map(_pair, pairs))}}}"
        case "set", (Comprehension(element) as items,):
            return f"{{{show(element)}{_loops(items)}}}"
        case "dict", (Comprehension(Prim("(,)") as element) as items,):
            return f"{{{_pair(element)}{_loops(items)}}}"
        case "[]" | "field", (whole, key):
            return f"{show(whole, _ATOM)}[{show(key)}]"
        case "[:]", (whole, *bounds):
            parts = ["" if text == "None" else text for text in map(show, bounds)]
            return f"{show(whole, _ATOM)}[{':'.join(parts)}]"
        case symbol, (Comprehension(Prim("(,)", (key, item)), (loop,)), *rest) if ":key" in symbol:
            words = [show(loop.source), f"key=lambda {show(item)}: {show(key)}"]
            words += [f"reverse={show(each, _OPERAND)}" for each in rest if each != FALSE]
            return f"{symbol.removesuffix(':key')}({', '.join(words)})"
        case symbol, (receiver, *rest) if symbol.startswith("."):
            return f"{show(receiver, _ATOM)}{symbol}({_list(rest)})"
        case symbol, (Comprehension(element) as items,):
            return f"{symbol}({show(element)}{_loops(items)})"
    return f"{term.symbol}({_list(term.operands)})"


def _list(terms: Iterable[Term]) -> str:
    return ", ".join(map(show, terms))


def _pair(pair: Term) -> str:
    return ": ".join(map(show, children(pair)))


def _loops(term: Comprehension) -> str:
    text = ""
    for target, source, condition in term.loops:
        text += f" for {show(target)} in {show(source, _IFF)}"
        if condition != TRUE:
            text += f" if {show(condition, _IFF)}"
    return text

"""Fitting terms to sorts, and operands to a row of the table of built-in operators."""

import ast
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from gent.language.spec import operators
from gent.language.spec.model import Comprehension, Const, Prim, Term
from gent.language.spec.sorts import (
    BOOL,
    BRACES,
    BYTES,
    INT,
    REAL,
    SCALARS,
    STR,
    UNKNOWN,
    Sort,
    compound,
    has_order,
    item_sort,
    join,
    present,
    within,
)

IsOrdered = Callable[[Sort], bool]  # Whether a parameter sort has an order.


class Builtin(NamedTuple):
    """One row of the table, for one symbol."""

    signature: str
    operands: tuple[Sort, ...]
    result: Sort
    partial: bool
    python: str


@cache
def symbols() -> frozenset[str]:
    return frozenset(symbol for row in operators.ROWS for symbol in row[0].split())


@cache
def builtins(symbol: str) -> list[Builtin]:
    found = []
    for names, signature, python in operators.ROWS:
        if symbol in names.split():
            parts = _pattern(
                ast.parse(signature.replace(" -->?", ",").replace(" -->", ",")).body[0]
            )
            *operands, result = parts.parts
            found.append(Builtin(signature, tuple(operands), result, "?" in signature, python))
    return found


def builtin_of(term: Prim) -> Builtin | None:
    """The row that a checked term was made from, unless it is one of the checker's own forms."""
    return _row(term.symbol, tuple(each.sort for each in term.operands))


@cache
def _row(symbol: str, sorts: tuple[Sort, ...]) -> Builtin | None:
    fitting = (row for row in builtins(symbol) if _solve(row, sorts, lambda _: True) is not None)
    return next(fitting, None)


def applied(symbol: str, operands: Sequence[Term], is_ordered: IsOrdered) -> Prim | None:
    """The operator on these operands, each widened as it needs, if some row takes them."""
    sorts = [each.sort for each in operands]
    for row in builtins(symbol):
        if (solved := _solve(row, sorts, is_ordered)) is not None:
            wanted = [_filled(*pair, solved) for pair in zip(row.operands, sorts, strict=True)]
            if (fitted := _all_fitted(operands, wanted)) is not None:
                return Prim(symbol, fitted, _filled(row.result, UNKNOWN, solved))
    return None


def fit(term: Term, sort: Sort) -> Term | None:
    """The term as one of this sort, if it can be.

    `widen` changes no value. `narrow` gives what an optional holds, and is undefined on None.
    """
    if term.sort == sort:
        return term
    match term:
        case Const(value) if term.sort == INT and sort == REAL:
            return Const(value, REAL)
        case Prim("None") if sort.kind == "optional":
            return Prim("None", (), sort)
        case Prim("widen", (inner,)):
            return fit(inner, sort)
        case Prim("when", (condition, *branches)):
            fitted = _all_fitted(branches, [sort, sort])
            return Prim("when", (condition, *fitted), sort) if fitted else None
    if term.sort.kind == "optional" and sort.kind != "optional":
        if present(term.sort) == UNKNOWN:
            return None
        return fit(Prim("narrow", (term,), present(term.sort)), sort)
    if sort.kind == "optional" and term.sort.kind != "optional":
        held = fit(term, present(sort))
        return held and Prim("widen", (held,), sort)
    if rebuilt := _rebuilt(term, sort):
        return rebuilt
    # An empty set cannot pass for an empty dict, so only the `{}` as written can become one.
    if join(term.sort, sort) == sort and BRACES not in within(term.sort):
        return Prim("widen", (term,), sort)
    return None


def _rebuilt(term: Term, sort: Sort) -> Term | None:
    """A term that is put together from parts, with each part fitted."""
    if term.sort == BRACES and sort.kind in ("set", "dict"):
        return Prim("{,}" if sort.kind == "set" else "{:}", (), sort)
    if term.sort.kind != sort.kind or not sort.parts or len(term.sort.parts) != len(sort.parts):
        return None
    item = compound("tuple", *sort.parts) if sort.kind == "dict" else sort.parts[0]
    match term:
        case Comprehension(element, loops):
            fitted = fit(element, item)
            return fitted and Comprehension(fitted, loops, sort)
        case Prim("(,)"):
            wanted = list(sort.parts)
        case Prim("[,]" | "{,}" | "{:}", operands):
            wanted = [item] * len(operands)
        case Prim("+" | "|"):
            wanted = [sort, sort]
        case Prim("*", operands):
            wanted = [INT if each.sort == INT else sort for each in operands]
        case Prim("set" | "dict", (Comprehension(sort=inner),)):
            wanted = [compound(inner.kind, item)]
        case _:
            return None
    parts = _all_fitted(term.operands, wanted)
    return None if parts is None else Prim(term.symbol, parts, sort)


def _all_fitted(terms: Sequence[Term], sorts: Sequence[Sort]) -> tuple[Term, ...] | None:
    fitted = [each for pair in zip(terms, sorts, strict=True) if (each := fit(*pair))]
    return tuple(fitted) if len(fitted) == len(terms) else None


def _pattern(node: ast.AST) -> Sort:
    if isinstance(node, ast.Expr):
        return _pattern(node.value)
    if isinstance(node, ast.Tuple):
        return compound("tuple", *map(_pattern, node.elts))
    if isinstance(node, ast.Subscript):
        inner = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return compound(ast.unparse(node.value), *map(_pattern, inner))
    name = ast.unparse(node)
    return {"int": INT, "bool": BOOL, **SCALARS}.get(name, Sort(name, "variable"))


def _solve(row: Builtin, sorts: Sequence[Sort], is_ordered: IsOrdered) -> dict[str, Sort] | None:
    """The sort for each of the row's letters, if the row takes operands of these sorts."""
    if len(sorts) != len(row.operands):
        return None
    solved: dict[str, Sort] = {}
    for pattern, sort in zip(row.operands, sorts, strict=True):
        takes_none = pattern.name in ("T", "K", "V") or pattern.kind == "optional"
        if not _match(pattern, sort if takes_none else present(sort), solved):
            return None
    if solved.get("N") == UNKNOWN:
        solved["N"] = INT
    if solved.get("N", INT) not in (INT, REAL) or solved.get("S", STR) not in (STR, BYTES):
        return None
    for sort in within(solved.get("O", INT)):
        plain = sort.kind in ("int", "bool", "real", "str", "bytes", "list", "tuple", "unknown")
        if not (plain or (sort.kind == "parameter" and is_ordered(sort))):
            return None
    return solved


def _match(pattern: Sort, sort: Sort, solved: dict[str, Sort]) -> bool:
    if pattern.kind == "variable":
        joined = join(solved.get(pattern.name, UNKNOWN), sort)
        solved[pattern.name] = joined or UNKNOWN
        return joined is not None and joined.kind != "bag"
    if pattern.kind in ("each", "ordered"):
        item = item_sort(sort)
        if item is None or (pattern.kind == "ordered" and not has_order(sort)):
            return False
        return _match(pattern.parts[0], item, solved)
    if not pattern.parts or pattern.kind == "optional":
        return join(pattern, sort) == pattern
    if (sort, pattern.kind) in ((BRACES, "set"), (BRACES, "dict"), (UNKNOWN, "tuple")):
        return True
    if sort.kind != pattern.kind or len(sort.parts) != len(pattern.parts):
        return False
    return all(_match(*pair, solved) for pair in zip(pattern.parts, sort.parts, strict=True))


def _filled(pattern: Sort, given: Sort, solved: dict[str, Sort]) -> Sort:
    """The pattern with sorts for its letters. `given` says which kind of thing is iterated."""
    if pattern.kind == "variable":
        return solved.get(pattern.name, UNKNOWN)
    parts = [_filled(part, UNKNOWN, solved) for part in pattern.parts]
    if pattern.kind not in ("each", "ordered"):
        return compound(pattern.kind, *parts) if parts else pattern
    given = present(given)
    if given == BRACES:
        return compound("set", *parts)
    if given.kind == "tuple":
        return compound("tuple", *parts * len(given.parts))
    return compound(given.kind, *parts, *given.parts[1:]) if given.parts else given

"""Checking the terms that are written as in Python: displays, comprehensions and built-ins."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gent.common import limits
from gent.common.errors import GentError, Span, counted, error, nearest
from gent.language.spec import overloads
from gent.language.spec.model import FALSE, Comprehension, Const, Loop, Prim, Term, Var
from gent.language.spec.sizes import limit_size
from gent.language.spec.sorts import (
    BOOL,
    BRACES,
    BYTES,
    INT,
    NONE,
    REAL,
    STR,
    UNKNOWN,
    Sort,
    compound,
    has_order,
    item_sort,
    join,
    present,
)
from gent.language.spec.terms import apart
from gent.language.spec.terms import conjunction as all_of
from gent.language.syntax import tree

if TYPE_CHECKING:
    from gent.language.spec.sorting import Sorter

ZERO = Const(0, INT)
NO_ORDER = "Sets and dicts have no order. Use `sorted(...)`, or make a set or a dict."
_EMPTY: dict[str, Term] = {
    "list": Prim("[,]", (), compound("list", UNKNOWN)),
    "set": Prim("{,}", (), compound("set", UNKNOWN)),
    "frozenset": Prim("{,}", (), compound("set", UNKNOWN)),
    "dict": Prim("{:}", (), compound("dict", UNKNOWN, UNKNOWN)),
    "str": Const("", STR),
    "bytes": Const(b"", BYTES),
}
_INTERNAL = ("store", "delete", "negate", "in")
_KEYWORDS = {"min": "default", "max": "default", "sorted": "reverse", "enumerate": "start"}
_KEYS = "Write it as in `key=len` or `key=lambda X: X[1]`."
_INSTEAD = {
    ".append": "`X + [A]`",
    ".extend": "`X + Y`",
    ".insert": "`X[:I] + [A] + X[I:]`",
    ".add": "`X | {A}`",
    ".discard": "`X - {A}`",
    ".remove": "`X - {A}`, or the update `del X[I]`",
    ".pop": "`X[:-1]`, or the update `del X[K]` or `discard X[K]`",
    ".update": "`X | Y`",
    ".sort": "`sorted(X)`",
    ".reverse": "`reversed(X)`",
    ".popleft": "`X[1:]`",
    ".clear": "`[]` or `{}`",
}


def functions() -> list[str]:
    return [each for each in overloads.symbols() if each.isalpha() and each not in _INTERNAL]


def builtin(sorter: "Sorter", symbol: str, operands: Sequence[Term], span: Span) -> Prim:
    if term := overloads.applied(symbol, operands, sorter.is_ordered):
        return term
    rows = overloads.builtins(symbol)
    if not rows:
        if symbol in _INSTEAD:
            hint = f"The changed value is {_INSTEAD[symbol]}."
            raise error(f"a term changes nothing, so it has no `{symbol[1:]}`", span, hint)
        methods = sorted(each[1:] for each in overloads.symbols() if each.startswith("."))
        raise error(f"there is no method called `{symbol[1:]}`", span, nearest(symbol[1:], methods))
    raise _misfit(symbol, rows, [each.sort for each in operands], span)


def _misfit(symbol: str, rows: list[overloads.Builtin], sorts: list[Sort], span: Span) -> GentError:
    special = {"[]": "an index", "[:]": "a slice", "negate": "`-`", "delete": "`del`"}
    name = "`:=`" if symbol.startswith("store") else special.get(symbol, f"`{symbol.lstrip('.')}`")
    fitting = [row for row in rows if len(row.operands) == len(sorts)]
    if not fitting:
        receiver = 1 if symbol.startswith(".") else 0
        takes = counted(len(rows[0].operands) - receiver, "argument")
        return error(f"{name} takes {takes}, not {len(sorts) - receiver}", span)
    given = " and ".join(f"`{sort.name}`" for sort in sorts)
    patterns = [pattern.name for row in fitting for pattern in row.operands]
    in_order = [
        present(sort).kind
        for row in fitting
        for pattern, sort in zip(row.operands, sorts, strict=True)
        if pattern.kind == "ordered" or (pattern.kind == "list" and symbol[0] == "[")
    ]
    if "set" in in_order or "bag" in in_order or ("dict" in in_order and symbol != "[]"):
        return error(f"{name} does not take {given}", span, NO_ORDER)
    if symbol == "**" and sorts[1] == REAL:
        return error("an exponent must be an `int`", span, "For a square root, write `sqrt(X)`.")
    if any("O" in each for each in patterns) and len(set(sorts)) == 1:
        hint = "Only numbers, text, lists and tuples are ordered, and a `TotalOrder` parameter."
        return error(f"{name} does not take {given}", span, hint)
    fitting = [row for row in fitting if row.operands[0].kind == sorts[0].kind] or fitting
    forms = "; ".join(row.signature.partition(" -->")[0] for row in fitting)
    for letter, words in {"N": "number", "O": "T", "S": "text", "each": "iterable"}.items():
        forms = forms.replace(letter, words)
    return error(f"{name} does not take {given}", span, f"It takes: {forms}.")


def function(sorter: "Sorter", call: tree.Call) -> Term:
    name, arguments, span = call.name.text, call.arguments, call.span
    if not arguments and name in _EMPTY:
        return _EMPTY[name]
    key = None
    if name in ("min", "max", "sorted"):
        key = next((each for each in arguments[1:] if _is_key(each)), None)
        arguments = tuple(each for each in arguments if each is not key)
    match arguments:
        case (first, tree.Operator("=", (tree.Name(word), value))) if word == _KEYWORDS.get(name):
            if name == "enumerate" or word not in sorter.variables:
                items = _keyed(sorter, first, key) if key else sorter.items(first)
                return _with_keyword(sorter, name, bool(key), items, sorter.term(value), span)
    if key:
        listed = arguments[0]
        if len(arguments) > 1:
            listed = tree.Operator("[,]", arguments, listed.span.to(arguments[-1].span))
        return _ranked(sorter, name, _keyed(sorter, listed, key), FALSE, span)
    operands = [sorter.items(each) for each in arguments]
    if len(operands) > limits.NESTING_OF_VALUES:
        raise error(f"`{name}` has too many arguments", span, "Put them in a list.")
    while name in ("min", "max") and len(operands) > 2:
        operands[:2] = [builtin(sorter, name, operands[:2], span)]
    return builtin(sorter, name, operands, span)


def _is_key(argument: tree.Expression) -> bool:
    match argument:
        case tree.Operator("=", (tree.Name("key"), _)) | tree.Operator("lambda", _):
            return True
    return False


def _keyed(sorter: "Sorter", items: tree.Expression, key: tree.Expression) -> Term:
    """The pairs `(F(X), X) for X in items`."""
    match key:
        case tree.Operator("lambda", (item, value)):
            pass
        case tree.Operator("=", (_, tree.Name() as named)):
            item = tree.Name("X", key.span)
            value = tree.Call(named, (item,), named.span)
        case _:
            raise error("a key is a function's name, or a `lambda`", key.span, _KEYS)
    try:
        keys = comprehension(sorter, tree.Generator(value, (tree.Loop(item, items, ()),), key.span))
    except GentError as failure:
        if failure.problems[0].span != key.span:
            raise
        raise error("this key is no function of the items", key.span, _KEYS) from None
    rank = sorter.fitted(keys.element, present(keys.element.sort), value.span)
    if not overloads.applied("min", [rank, rank], sorter.is_ordered):
        raise error(f"this key is of sort `{rank.sort.name}`, which has no order", value.span)
    target = keys.loops[0].target
    pair = Prim("(,)", (rank, target), compound("tuple", rank.sort, target.sort))
    return Comprehension(pair, keys.loops, compound(keys.sort.kind, pair.sort))


def _ranked(sorter: "Sorter", name: str, pairs: Term, reverse: Term, span: Span) -> Term:
    operands = [pairs, sorter.fitted(reverse, BOOL, span)] if name == "sorted" else [pairs]
    return builtin(sorter, f"{name}:key", operands, span)


def _with_keyword(
    sorter: "Sorter", name: str, has_keys: bool, items: Term, value: Term, span: Span
) -> Term:
    if name == "enumerate":
        return builtin(sorter, name, [items, value], span)
    limit_size(items, span, {})
    plain = (
        _ranked(sorter, name, items, value, span)
        if has_keys
        else builtin(sorter, name, [items], span)
    )
    if name == "sorted" and has_keys:
        return plain
    if name == "sorted":
        backwards = builtin(sorter, "reversed", [plain], span)
        if value == FALSE:
            return plain
        return Prim("when", (sorter.fitted(value, BOOL, span), backwards, plain), plain.sort)
    is_empty = Prim("=", (builtin(sorter, "len", [items], span), ZERO))
    branches = sorter.joined([plain, value], [span, span])
    return Prim("when", (is_empty, *branches[::-1]), branches[0].sort)


def display(sorter: "Sorter", written: tree.Operator) -> Term:
    symbol, operands, span = written
    if operands and isinstance(operands[0], tree.Generator):
        items = sorter.items(operands[0])
        if symbol == "[,]":
            return items
        return builtin(sorter, "set" if symbol == "{,}" else "dict", [items], span)
    terms = [sorter.term(each) for each in operands]
    if symbol == "(,)":
        return Prim(symbol, tuple(terms), compound("tuple", *(each.sort for each in terms)))
    if not terms:
        return _EMPTY["list"] if symbol == "[,]" else Prim(symbol, (), BRACES)
    fitted = sorter.joined(terms, [each.span for each in operands])
    if symbol == "{:}":
        return Prim(symbol, fitted, compound("dict", *fitted[0].sort.parts))
    return Prim(symbol, fitted, compound("list" if symbol == "[,]" else "set", fitted[0].sort))


def comprehension(sorter: "Sorter", generator: tree.Generator) -> Comprehension:
    loops = []
    for written in generator.loops:
        source = sorter.items(written.source)
        source = sorter.fitted(source, present(source.sort), written.source.span)
        item = item_sort(source.sort)
        if item is None:
            hint = "For the integers below `N`, write `range(N)`." if source.sort == INT else ""
            message = f"a value of sort `{source.sort.name}` cannot be iterated"
            raise error(message, written.source.span, hint)
        bound: dict[str, Var] = {}
        target = _target(written.target, item, bound, set(sorter.in_scope))
        sorter = sorter.with_variables(bound)
        condition = all_of(*[sorter.term(each, BOOL) for each in written.conditions])
        loops.append(Loop(target, source, condition))
    element = sorter.term(generator.element)
    kind = "list" if all(has_order(loop.source.sort) for loop in loops) else "bag"
    return Comprehension(element, tuple(loops), compound(kind, element.sort))


def _target(written: tree.Expression, sort: Sort, bound: dict[str, Var], outer: set[Term]) -> Term:
    if isinstance(written, tree.Name):
        if written.text in bound and written.text != "_":
            raise error(f"`{written.text}` is bound twice here", written.span)
        bound[written.text] = apart(Var(written.text, sort), outer)
        outer.add(bound[written.text])
        return bound[written.text]
    assert isinstance(written, tree.Operator)
    if written.symbol == "()":
        return _target(written.operands[0], sort, bound, outer)
    if sort.kind != "tuple" or len(sort.parts) != len(written.operands):
        message = f"each item is of sort `{sort.name}`, which does not unpack like this"
        raise error(message, written.span, "For a dict's pairs, iterate over `D.items()`.")
    pairs = zip(written.operands, sort.parts, strict=True)
    return Prim("(,)", tuple([_target(*pair, bound, outer) for pair in pairs]), sort)


def subscript(sorter: "Sorter", written: tree.Operator) -> Term:
    whole = sorter.term(written.operands[0])
    keys = bounds(sorter, written)
    fields = present(whole.sort).parts
    if present(whole.sort).kind != "tuple":
        return builtin(sorter, written.symbol, [whole, *keys], written.span)
    whole = sorter.fitted(whole, present(whole.sort), written.span)
    numbers = [each.value for each in keys if isinstance(each, Const) and each.sort == INT]
    if written.symbol == "[]" and numbers:
        if not -len(fields) <= numbers[0] < len(fields):
            raise error(f"a `{whole.sort.name}` has no item {numbers[0]}", written.span)
        at = numbers[0] % len(fields)
        return Prim("field", (whole, Const(at, INT)), fields[at])
    if join(*fields) is None:
        message = f"the items of a `{whole.sort.name}` differ in sort"
        raise error(message, written.span, "Take one at a time, with a number as the index.")
    as_list = builtin(sorter, "list", [whole], written.span)
    return builtin(sorter, written.symbol, [as_list, *keys], written.span)


def bounds(sorter: "Sorter", written: tree.Operator) -> list[Term]:
    """An index, or a slice's start and stop, and its step if it has one."""
    keys = list(written.operands[1:])
    if keys[2:] and isinstance(keys[2], tree.Omitted):
        keys.pop()
    none = Prim("None", (), NONE)
    return [none if isinstance(each, tree.Omitted) else sorter.term(each) for each in keys]

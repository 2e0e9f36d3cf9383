"""Sorts: the built-in ones, and how the sorts of two terms fit together."""

from typing import NamedTuple


class Sort(NamedTuple):
    """The kinds are `data` (it has constructors), `parameter`, and the built-in ones.

    Those are int, bool, real, str and bytes, and with `parts`: list, set, dict, tuple and optional.
    Four more occur only in certain places:

    - `iterable`, in `Operation.declared`. Everywhere else it is a list.
    - `bag`: items in no order, which may repeat, such as a dict's values. Only an operand has it.
    - `unknown`: the item sort of a `[]` or a `None` that nothing says more about.
    - `braces`: a `{}` that nothing makes a set or a dict. Its value is the empty set.
    """

    name: str
    kind: str
    parts: tuple["Sort", ...] = ()


INT, BOOL, REAL = Sort("int", "int"), Sort("bool", "bool"), Sort("real", "real")
STR, BYTES = Sort("str", "str"), Sort("bytes", "bytes")
UNKNOWN, BRACES = Sort("?", "unknown"), Sort("{}", "braces")
SCALARS = {"real": REAL, "str": STR, "bytes": BYTES}
# How many sorts each takes. A tuple takes any number.
COMPOUNDS = {"list": 1, "set": 1, "dict": 2, "tuple": None, "optional": 1, "iterable": 1}

# Kinds that the compiler treats alike.
NUMBERED = ("int", "bool", "parameter", "data")  # z3 can take a value for an integer, or a term.
TEXT = ("str", "bytes")
CONTAINERS = ("list", "set", "dict")
SIZED = (*TEXT, *CONTAINERS)


def compound(kind: str, *parts: Sort) -> Sort:
    if kind == "optional" and parts[0].kind == "optional":
        return parts[0]
    return Sort(f"{kind}[{', '.join(part.name for part in parts)}]", kind, parts)


NONE = compound("optional", UNKNOWN)


def present(sort: Sort) -> Sort:
    """The sort without None."""
    return sort.parts[0] if sort.kind == "optional" else sort


def within(sort: Sort) -> list[Sort]:
    """The sort and all that it is made of."""
    return [sort, *(each for part in sort.parts for each in within(part))]


def as_held(sort: Sort) -> Sort:
    """The sort with each iterable in it as the list that it is to the spec."""
    if not sort.parts:
        return sort
    return compound("list" if sort.kind == "iterable" else sort.kind, *map(as_held, sort.parts))


def item_sort(sort: Sort) -> Sort | None:
    """What iterating over a value gives, if it can be iterated."""
    if sort.kind in (*CONTAINERS, "bag"):
        return sort.parts[0]
    if sort.kind == "tuple":
        return join(*sort.parts)
    return {STR: STR, BYTES: INT, BRACES: UNKNOWN}.get(sort)


def has_order(sort: Sort) -> bool:
    """Whether iterating over a value gives its items in an order that the spec knows."""
    return sort.kind in ("list", "tuple", *TEXT)


def join(*sorts: Sort) -> Sort | None:
    """The narrowest sort that all of these widen to, if there is one."""
    joined: Sort | None = UNKNOWN
    for sort in sorts:
        joined = joined and _join(joined, sort)
    return joined


def _join(one: Sort, other: Sort) -> Sort | None:
    if other in (one, UNKNOWN):
        return one
    if one == UNKNOWN:
        return other
    kinds = {one.kind, other.kind}
    if "optional" in kinds:
        inner = _join(present(one), present(other))
        return inner and compound("optional", inner)
    if kinds == {"int", "real"}:
        return REAL
    if kinds in ({"braces", "set"}, {"braces", "dict"}):
        return other if one == BRACES else one
    if len(kinds) > 1 or not one.parts or len(one.parts) != len(other.parts):
        return None
    parts = [
        joined for pair in zip(one.parts, other.parts, strict=True) if (joined := _join(*pair))
    ]
    return compound(one.kind, *parts) if len(parts) == len(one.parts) else None

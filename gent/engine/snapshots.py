"""Results as plain data, so that those of two different classes can be compared.

A snapshot is a value of the standard library's that has no parts, or else a `Shot`. It keeps no
class's name, since a rewrite has classes of its own.
"""

import ast
import enum
import math
import sys
from collections import abc
from contextlib import suppress
from itertools import islice
from numbers import Number
from typing import Any, NamedTuple

from .oracles.base import describe
from .sorts import Mock

_ATOMS = (type(None), Number, str, bytes, bytearray, Mock)
_MOST_ITEMS, _DEEPEST, _LONGEST_LITERAL = 2000, 5, 200
_BRACKETS = {"tuple": ("(", ")"), "set": ("{", "}"), "dict": ("{", "}")}
_UNORDERED = type(iter(set[Any]()))


class Shot(NamedTuple):
    """The kinds are list, tuple, set, dict, iterator, collection, object, member and error."""

    kind: str
    parts: tuple[Any, ...] = ()
    labels: tuple[str, ...] = ()  # A dict's keys or an object's fields, as Python.


class Untold(NamedTuple):
    """A part that differs between runs of the reference. `kind` is the type that it keeps."""

    kind: type = object


def snapshot(value: Any, depth: int = 0) -> Any:
    """Uses up an iterator."""
    if isinstance(value, enum.Enum):
        return Shot("member", (value.name,), ("name",))
    if isinstance(value, _ATOMS):
        return value
    if depth == _DEEPEST or callable(value):
        return Untold()
    if isinstance(value, BaseException):
        return error_shot(value)
    if isinstance(value, abc.Mapping):
        pairs = {show(snapshot(key, depth + 1)): each for key, each in value.items()}
        keys = tuple(sorted(pairs))
        return Shot("dict", tuple([snapshot(pairs[key], depth + 1) for key in keys]), keys)
    if isinstance(value, abc.Iterable):
        return _collection(value, depth)
    kind = type(value)
    if kind.__module__.partition(".")[0] in sys.stdlib_module_names:
        return Untold(kind) if _has_no_equality(kind) else value
    fields = {}
    for name in (each for each in dir(value) if not each.startswith("_")):
        with suppress(Exception):
            if not callable(field := getattr(value, name)):
                fields[name] = snapshot(field, max(depth + 1, _DEEPEST - 3))
    return Shot("object", tuple(fields.values()), tuple(fields))


def _has_no_equality(kind: Any) -> bool:
    return kind.__eq__ is object.__eq__


def error_shot(error: BaseException) -> Shot:
    """The exception's own name, and those of its bases."""
    return Shot("error", (), tuple([each.__name__ for each in type(error).__mro__[:-2]]))


def _collection(value: Any, depth: int) -> Shot:
    parts = []
    try:
        for each in islice(value, _MOST_ITEMS):
            parts.append(each if type(each) is int else snapshot(each, depth + 1))
    except Exception as error:
        parts.append(error_shot(error))
    if isinstance(value, set | frozenset | _UNORDERED):
        return Shot("set", tuple(sorted(parts, key=show)))
    for kind in (list, tuple, abc.Iterator):
        if isinstance(value, kind):
            return Shot(kind.__name__.lower(), tuple(parts))
    return Shot("collection", tuple(parts))


def broken_claim(given: Any, wanted: Any, path: str = "result") -> str | None:
    """None if the snapshots agree, or else Python that is true of `wanted` and not of `given`."""
    if type(wanted) is Untold:
        fits = type(given) is Untold or isinstance(given, wanted.kind)
        return None if fits else f"type({path}).__name__ == {wanted.kind.__name__!r}"
    if type(given) is not Shot or type(wanted) is not Shot:
        return None if _same_atoms(given, wanted) else _claim(wanted, path)
    if wanted.kind == given.kind == "error":
        return None if is_same_error(given, wanted) else _claim(wanted, path)
    if wanted.kind == "set" and given.kind in ("collection", "iterator"):
        given = Shot("set", tuple(sorted(given.parts, key=show)))
    elif wanted.kind == "collection" and given.kind == "set":
        wanted = Shot("set", tuple(sorted(wanted.parts, key=show)))
    kinds = {given.kind, wanted.kind}
    if len(kinds) > 1 and kinds not in ({"collection", "list"}, {"collection", "tuple"}):
        return _kind_claim(wanted, path)
    if wanted.kind == "object":
        theirs = dict(zip(given.labels, given.parts, strict=True))
        fields = zip(wanted.labels, wanted.parts, strict=True)
        claims = (broken_claim(theirs[n], e, f"{path}.{n}") for n, e in fields if n in theirs)
        return next(filter(None, claims), None)
    if given.labels != wanted.labels or len(given.parts) != len(wanted.parts):
        return _claim(wanted, path)
    for at, (one, other) in enumerate(zip(given.parts, wanted.parts, strict=True)):
        if claim := broken_claim(one, other, _path_into(wanted, at, path)):
            return _claim(wanted, path) if _is_literal(wanted) or wanted.kind == "set" else claim
    return None


def is_same_error(given: Shot, wanted: Shot) -> bool:
    """Whether each `except` that names the wanted type, or a built-in base, takes the given."""
    builtins = vars(sys.modules["builtins"])
    needed = [wanted.labels[0], *(each for each in wanted.labels if each in builtins)]
    return all(each in given.labels for each in needed)


def common(one: Any, other: Any) -> Any:
    """What two snapshots have in common, with `Untold` for the rest."""
    if broken_claim(other, one) is None:
        return one
    if type(one) is Shot and type(other) is Shot and one.kind not in ("error", "set"):
        if (one.kind, one.labels, len(one.parts)) == (other.kind, other.labels, len(other.parts)):
            return one._replace(parts=tuple(map(common, one.parts, other.parts)))
    is_alike = type(one) is type(other) and type(one) not in (Shot, Untold)
    return Untold(type(one)) if is_alike else Untold()


def show(shot: Any) -> str:
    if type(shot) is Untold:
        return "..."
    if type(shot) is not Shot:
        return describe(shot)
    parts = list(map(show, shot.parts))
    if shot.kind == "error":
        return f"<{shot.labels[0]}>"
    if shot.kind in ("object", "member"):
        return f"<{', '.join(map('='.join, zip(shot.labels, parts, strict=True))) or 'an object'}>"
    if shot.kind == "dict":
        parts = list(map(": ".join, zip(shot.labels, parts, strict=True)))
    if shot.kind == "set" and not parts:
        return "set()"
    opening, closing = _BRACKETS.get(shot.kind, ("[", "]"))
    comma = "," if shot.kind == "tuple" and len(parts) == 1 else ""
    text = f"{opening}{', '.join(parts)}{comma}{closing}"
    return f"iter({text})" if shot.kind == "iterator" else text


def _same_atoms(given: Any, wanted: Any) -> bool:
    if type(given) is Shot or type(wanted) is Shot:
        return False
    if isinstance(wanted, float) and isinstance(given, int | float):
        with suppress(OverflowError):  # Another order of sums rounds otherwise.
            both_nan = math.isnan(given) and math.isnan(wanted)
            return both_nan or math.isclose(given, wanted, abs_tol=1e-12)
    with suppress(Exception):
        return bool(given == wanted) or repr(given) == repr(wanted)
    return False


def _is_literal(shot: Any, inner: bool = False) -> bool:
    if type(shot) is not Shot:
        with suppress(ValueError, SyntaxError):
            return isinstance(shot, Mock) or (
                type(shot) is not Untold and ast.literal_eval(repr(shot)) == shot
            )
        return False
    kinds = ("list", "tuple", "set", "dict", *(() if inner else ("iterator", "collection")))
    is_plain = shot.kind in kinds and all(_is_literal(each, True) for each in shot.parts)
    has_odd_keys = any("<" in each or "..." in each for each in shot.labels)
    return is_plain and not has_odd_keys and len(show(shot)) <= _LONGEST_LITERAL


def _claim(wanted: Any, path: str) -> str:
    if type(wanted) is not Shot:
        if isinstance(wanted, bool | None):
            return f"{path} is {wanted}"
        return (
            f"{path} == {wanted!r}" if _is_literal(wanted) else f"repr({path}) == {show(wanted)!r}"
        )
    if wanted.kind in ("object", "member", "error"):
        return _kind_claim(wanted, path)
    if not _is_literal(wanted):
        return f"len(list({path})) == {len(wanted.parts)}"
    if wanted.kind in ("iterator", "collection"):
        return f"list({path}) == {show(wanted._replace(kind='list'))}"
    return f"{'set' if wanted.kind == 'set' else ''}({path}) == {show(wanted)}"


def _kind_claim(wanted: Shot, path: str) -> str:
    if wanted.kind in ("list", "tuple", "set", "dict"):
        kinds = "set | frozenset" if wanted.kind == "set" else wanted.kind
        return f"isinstance({path}, {kinds})"
    fields = wanted.labels if wanted.kind in ("object", "member") else ()
    needed = {"iterator": "__next__", "collection": "__len__"}.get(wanted.kind, "__dict__")
    return f"hasattr({path}, {next(iter(fields), needed)!r})"


def _path_into(shot: Shot, at: int, path: str) -> str:
    if shot.kind == "member":
        return f"{path}.name"
    if shot.kind == "dict" and "<" not in shot.labels[at]:
        return f"{path}[{shot.labels[at]}]"
    return f"{path}[{at}]" if shot.kind in ("list", "tuple") else f"list({path})[{at}]"

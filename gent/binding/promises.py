"""What a class must have promised before a line that serves many classes may ask it.

Python gives every class `copy.copy`, and any constructor can be handed an iterator. That either
is possible does not mean that the class's author meant it to work.
"""

import ast
import re
from collections import abc
from collections.abc import Collection
from typing import Any

from gent.binding.inspection import member, signature
from gent.binding.needs import COLLECTIONS

_COPYING = ("__copy__", "__reduce__", "__reduce_ex__")
_ANY_ITERABLE = re.compile(r"\b(Iterable|Iterator|Any|object)\b")
# For each kind of argument, the annotations that admit it.
_ADMITS = {
    "list": re.compile(r"\b([Ll]ist|(Mutable)?Sequence|Collection)\b"),
    "dict": re.compile(r"\b([Dd]ict|(Mutable)?Mapping|Collection|SupportsKeysAndGetItem)\b"),
}
_CONCRETE = re.compile(r"(?i)\b(list|tuple|dict|(frozen|abstract)?set|\w*sequence|\w*mapping)\b")


def unpromised(owner: type, factory: Any, tree: ast.AST, objects: Collection[str]) -> str | None:
    """What the code relies on that the class has not promised, in words that follow "does not"."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name("copy"), "copy"), [ast.Name(name)]):
                if name in objects and not defines_copying(owner):
                    return "say how it is copied, so `copy.copy` may share its state"
            case ast.Call(ast.Name("Impl"), [argument, *_]):
                kind = _kind_of(argument)
                if kind and not _is_made_from(owner, factory, kind):
                    article = "an" if kind == "iterator" else "a"
                    return f"say that it can be made from {article} {kind}"
    return None


def defines_copying(owner: type) -> bool:
    return issubclass(owner, COLLECTIONS) or any(member(owner, each) for each in _COPYING)


def _kind_of(argument: ast.expr) -> str | None:
    match argument:
        case ast.GeneratorExp() | ast.Call(ast.Name("iter" | "reversed" | "map" | "zip")):
            return "iterator"
        case ast.List() | ast.ListComp() | ast.Call(ast.Name("list" | "sorted")):
            return "list"
        case ast.Dict() | ast.DictComp() | ast.Call(ast.Name("dict")):
            return "dict"
    return None


def _is_made_from(owner: type, factory: Any, kind: str) -> bool:
    if issubclass(owner, abc.Set) and _builds_sets_by_its_constructor(owner) and factory is owner:
        return True
    try:
        first = next(iter(signature(factory).parameters.values()), None)
    except ValueError:
        return kind != "iterator" or issubclass(owner, COLLECTIONS)
    if first is None:
        return False
    written = "" if first.annotation is first.empty else str(first.annotation)
    if _ANY_ITERABLE.search(written.partition("[")[0]) or re.search(r"Itera(ble|tor)\b", written):
        return True
    if _CONCRETE.search(written):
        return kind in _ADMITS and bool(_ADMITS[kind].search(written))
    if kind != "iterator" or re.fullmatch(r"_*(it|iter\w*)", first.name):
        return True
    # It takes what the collection that it inherits from takes, unless it has named its own.
    is_standard = getattr(member(owner, "__init__"), "__module__", "") == "collections"
    return is_standard or (issubclass(owner, COLLECTIONS) and first.kind is first.VAR_POSITIONAL)


def _builds_sets_by_its_constructor(owner: type) -> bool:
    """`collections.abc.Set` makes the results of `|` and `&` by giving the class a generator."""
    names = ("_from_iterable", "__or__")
    return all(member(owner, name) is member(abc.Set, name) for name in names)

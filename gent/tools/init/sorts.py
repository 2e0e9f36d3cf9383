"""The spec's sort for a Python annotation, and its term for a default."""

import ast
import json
import math
import re
from inspect import Parameter, formatannotation
from typing import Any

from gent.common.names import Names

USUAL_PARAMETERS = ("Element", "Key", "Value")
_SIMPLE = {
    "int": "int",
    "bool": "bool",
    "float": "real",
    "str": "str",
    "bytes": "bytes",
    "SupportsInt": "int",
    "SupportsIndex": "int",
    "SupportsFloat": "real",
}
_CONTAINERS = {
    **dict.fromkeys(["list", "sequence", "mutablesequence", "deque", "collection"], "list"),
    **dict.fromkeys(["iterable", "iterator", "generator"], "iterable"),
    **dict.fromkeys(["set", "frozenset", "abstractset"], "set"),
    **dict.fromkeys(["dict", "mapping", "mutablemapping", "defaultdict", "ordereddict"], "dict"),
}
_VARIABLES = {"K": "Key", "KT": "Key", "V": "Value", "VT": "Value"}


class Sorts:
    """A type that the language has no sort for becomes one of the spec's `parameters`."""

    def __init__(self, own: str, own_class: str) -> None:
        self.own, self.own_class = own, own_class
        self.parameters: dict[str, str] = {}  # By the name of the type.

    def of(self, annotation: Any) -> str:
        text = annotation if isinstance(annotation, str) else formatannotation(annotation)
        if text.startswith("<class"):  # As Python 3.11 writes `typing.SupportsInt`.
            text = annotation.__name__
        try:
            tree = ast.parse(re.sub(r"[~+]|ForwardRef", "", text), mode="eval").body
        except SyntaxError:
            return self._parameter("")
        return self._parameter("") if annotation is Parameter.empty else self._read(tree)

    def _read(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(str(text)):
                return self.of(text)
            case ast.BinOp(left, ast.BitOr(), right):
                return self._union([left, right])
            case ast.Subscript(head, inner):
                parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
                return self._generic(ast.unparse(head).rpartition(".")[2], parts)
        return self._generic(ast.unparse(node).rpartition(".")[2], [])

    def _union(self, options: list[ast.expr]) -> str:
        kept = [each for each in options if ast.unparse(each) not in ("None", "NoneType")]
        first = self._read(kept[0]) if kept else self._parameter("")
        return optional(first) if len(kept) < len(options) and first != self.own else first

    def _generic(self, name: str, parts: list[ast.expr]) -> str:
        kind = name.lower()
        if name in ("Self", self.own_class):
            return self.own
        if name in _SIMPLE:
            return _SIMPLE[name]
        if kind == "optional" and parts:
            return self._union([*parts, ast.Constant(None)])
        if kind == "union" and parts:
            return self._union(parts)
        is_endless = not parts or ast.unparse(parts[-1]) == "..."
        if kind not in _CONTAINERS and kind != "tuple":
            return self._parameter(name)
        if kind == "tuple" and not is_endless and len(parts) > 1:
            return f"tuple[{', '.join(map(self._part, parts))}]"
        container = _CONTAINERS.get(kind, "list")
        if container != "dict":
            return f"{container}[{self._part(parts[0]) if parts else self._parameter('')}]"
        if len(parts) == 2:
            return f"dict[{self._part(parts[0])}, {self._part(parts[1])}]"
        return f"dict[{self._parameter('K')}, {self._parameter('V')}]"

    def _part(self, node: ast.expr) -> str:
        """Neither an object under test nor an iterable can be inside a value."""
        sort = self._read(node)
        return self._parameter("") if sort == self.own else as_value(sort)

    def _parameter(self, kind: str) -> str:
        kind = re.sub(r"\W|^_", "", kind)
        if kind in ("Any", "object", "Hashable") or len(kind) < 3:
            kind = _VARIABLES.get(kind, "Element")
        if kind not in self.parameters:
            # A parameter that is named like a spec would take on that spec's axioms.
            wish = kind if kind in USUAL_PARAMETERS else f"Any{kind[0].upper()}{kind[1:]}"
            self.parameters[kind] = Names({self.own, *self.parameters.values()}).fresh(wish)
        return self.parameters[kind]


def as_value(sort: str) -> str:
    """Only an argument can be an `iterable`."""
    return sort.replace("iterable[", "list[")


def optional(sort: str) -> str:
    return sort if sort.startswith("optional[") else f"optional[{as_value(sort)}]"


def term_for(value: Any, sort: str) -> str | None:
    """None if the value is no constant of the sort."""
    if sort.startswith("optional["):
        inner = sort.removeprefix("optional[").removesuffix("]")
        return "None" if value is None else term_for(value, inner)
    if value in ((), [], {}) and "[" in sort and not sort.startswith("tuple"):
        return "{}" if sort.startswith(("dict", "set")) else "[]"
    if _SIMPLE.get(type(value).__name__) != sort and (type(value), sort) != (int, "real"):
        return None
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").removesuffix(".") if math.isfinite(value) else None
    if isinstance(value, bytes):
        return f'b"{value.decode()}"' if value.isalnum() or not value else None
    return json.dumps(value, ensure_ascii=False)

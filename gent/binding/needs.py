"""What a piece of Python asks of a class."""

import ast
import re
from collections import UserDict, UserList, deque
from collections.abc import Collection, Iterator
from types import EllipsisType
from typing import Any

from gent.binding.inspection import (
    accepts,
    defined_in,
    delegated_methods,
    has_attribute,
    is_method,
    member,
    method_accepts,
    signature,
)

# The special methods behind functions and operators, without their underscores.
FUNCTIONS = ("len", "abs", "iter", "hash", "next", "round")
OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
    ast.BitOr: "or",
    ast.BitAnd: "and",
    ast.BitXor: "xor",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
}
_ITEMS: dict[type, str] = {ast.Load: "getitem", ast.Store: "setitem", ast.Del: "delitem"}
SPECIAL_METHODS = frozenset(
    f"__{name}__"
    for name in (
        *FUNCTIONS,
        *_ITEMS.values(),
        *OPERATORS.values(),
        *(f"i{each}" for each in OPERATORS.values()),
        *("reversed", "contains", "call"),
    )
)
COLLECTIONS = (list, tuple, dict, set, frozenset, deque, bytearray)
_PICKLING = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__")
_MORE_ITEMS = re.compile(r"\*\*_*(kw|kwds|kwargs|items)\b.*")
_CONTENTS = re.compile(
    r"iterable|it|items|data|values|elements|init(ial|list)?|source|pairs|mapping|dict|other"
    r"|seq(uence)?|entries|contents"
)


def lacks(owner: type, factory: Any, tree: ast.AST, objects: Collection[str]) -> str | None:
    """What the code asks of `Impl`, or of the `objects` of the class, that the class has not."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("Impl"), [ast.Constant(EllipsisType())]):
                pass
            case ast.Call(ast.Name("Impl"), arguments):
                fits = accepts(factory, len(arguments), _keywords(node)) and _names(factory, node)
                if not (fits and _takes(factory, arguments)):
                    return f"a constructor for `{ast.unparse(node)}`"
            case ast.Call(ast.Attribute(ast.Name("pickle" | "copy"), "dumps" | "deepcopy")):
                if objects and not _defines_pickling(owner):
                    return "a way of its own to be pickled"
            case ast.Call(ast.Attribute(ast.Name(receiver), name)) if receiver in objects:
                if gap := _lacks_method(owner, name, node, node is getattr(tree, "value", None)):
                    return gap
            case ast.Attribute(ast.Name(receiver), name):
                if (receiver in objects and not has_attribute(owner, name)) or (
                    receiver == "Impl" and not hasattr(factory, name)
                ):
                    return f"an attribute `{name}`"
        ways = [f"__{each}__" for each in special_methods(node, objects)]
        if ways and all(member(owner, each) is None for each in ways):
            return f"a method `{ways[0]}`"
    return None


def members_used(owner: type, tree: ast.AST, objects: Collection[str]) -> Iterator[str]:
    for node in ast.walk(tree):
        if name := special_method_used(owner, node, objects):
            yield name
        match node:
            case ast.Attribute(ast.Name(receiver), name) if receiver in objects:
                yield name


def special_method_used(owner: type, node: ast.AST, objects: Collection[str]) -> str | None:
    names = [f"__{each}__" for each in special_methods(node, objects)]
    match node:
        case ast.UnaryOp(ast.Not(), ast.Name(name)) if name in objects:
            names = ["__bool__", "__len__"]  # It needs neither, but uses one that is there.
    return next((each for each in names if member(owner, each)), None)


def _defines_pickling(owner: type) -> bool:
    """A collection's own way does not count for a subclass that is made differently."""
    is_made_alike = all(is_standard(defined_in(owner, each)) for each in ("__init__", "__new__"))
    if is_made_alike and issubclass(owner, (*COLLECTIONS, UserDict, UserList)):
        return True
    return any(not is_standard(defined_in(owner, each)) for each in _PICKLING)


def is_standard(owner: type) -> bool:
    return owner.__module__ in ("builtins", "collections")


def _lacks_method(owner: type, name: str, call: ast.Call, is_whole_line: bool) -> str | None:
    found = member(owner, name)
    if found is None and call.args and name in delegated_methods(owner):
        return None
    may_be_property = is_whole_line and not call.args and not call.keywords
    if not is_method(found) and not (may_be_property and found):
        return f"a method `{name}`"
    if not method_accepts(owner, name, len(call.args), _keywords(call)):
        return f"a method `{name}` that can be called as `{ast.unparse(call)}`"
    return None


def special_methods(node: ast.AST, objects: Collection[str]) -> list[str]:
    """Those of which the class needs any one for this node, the usual one first."""
    match node:
        case ast.Call(ast.Name(name)) if name in objects:
            return ["call"]
        case ast.Call(ast.Name(function), [ast.Name(name), *_]) if name in objects:
            if function in ("list", "tuple", "set", "frozenset", "sorted", "reversed"):
                return ["reversed" if function == "reversed" else "iter", "getitem"]
            return [function] if function in FUNCTIONS else []
        case ast.comprehension(_, ast.Name(name)) | ast.Starred(ast.Name(name)) if name in objects:
            return ["iter", "getitem"]
        case ast.Subscript(ast.Name(name), _, context) if name in objects:
            return [_ITEMS[type(context)]]
        case ast.Compare(ast.Name(name), [ast.NotEq()]) if name in objects:
            return ["eq"]
        case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Name(name)]) if name in objects:
            return ["contains", "iter", "getitem"]
        case ast.Compare(ast.Name(name), [comparison]) if name in objects:
            return _operator(comparison)
        case ast.UnaryOp(operator, ast.Name(name)) if name in objects:
            return _operator(operator)
        case ast.BinOp(ast.Name(name), operator) if name in objects:
            return _operator(operator)
        case ast.BinOp(_, operator, ast.Name(name)) if name in objects:
            return _operator(operator, prefix="r")
        case ast.AugAssign(ast.Name(name), operator) if name in objects:
            return _operator(operator, prefix="i")
    return []


def _operator(operator: ast.AST, prefix: str = "") -> list[str]:
    return [prefix + OPERATORS[type(operator)]] if type(operator) in OPERATORS else []


def _keywords(call: ast.Call) -> tuple[str, ...]:
    return tuple(each.arg or "any_keyword" for each in call.keywords)


def _names(factory: Any, call: ast.Call) -> bool:
    """Whether the call's keywords are the factory's own. `**options` would swallow any."""
    try:
        own = signature(factory).parameters
    except ValueError:
        # A native class has no signature, but its own description names its parameters.
        native = defined_in(factory, "__init__") if isinstance(factory, type) else factory
        described = f"{native.__doc__} {getattr(native, '__text_signature__', '')}"
        return set(_keywords(call)) <= set(re.findall(r"\w+", described))
    if any(each.arg is None for each in call.keywords):  # As in `dict(items, **more)`.
        return len(own) == 2 and bool(_MORE_ITEMS.fullmatch(str(list(own.values())[1])))
    return all(each in own for each in _keywords(call))


def _takes(factory: Any, arguments: list[ast.expr]) -> bool:
    """Where the argument is a collection, whether the first parameter looks meant for one."""
    if not arguments or isinstance(arguments[0], ast.Name | ast.Constant):
        return True
    try:
        first = next(iter(signature(factory).parameters.values()))
    except ValueError:
        return not hasattr(factory, "default_factory")
    if first.kind is first.VAR_POSITIONAL:  # `*items` takes elements, one by one.
        return first.name.strip("_") in ("a", "args")
    return (
        bool(_CONTENTS.fullmatch(first.name.strip("_").lower()))
        or isinstance(first.default, tuple | list | dict | set | frozenset)
        or any(word in str(first.annotation) for word in ("Iterable", "Mapping", "Sequence"))
    )

"""What a class's public members take, give and change, read from their definitions."""

import ast
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from types import NoneType, UnionType
from typing import Any, ForwardRef, NamedTuple, Union, get_args, get_origin

from gent.binding.inspection import (
    annotations,
    definition,
    instance_attributes,
    is_static,
    member,
    only_changes,
    required_parameters,
    signature,
)
from gent.tools.init.shapes import Shape

_SPECIAL = {
    "__len__": ("size", "len({0})", "int"),
    "__contains__": ("contains", "{1} in {0}", "bool"),
}
_MUTATORS = re.compile(
    "append|appendleft|add|extend|insert|pop|popleft|popitem|remove|discard|clear|update|sort"
    "|reverse|setdefault|heappush|heappop|insort"
)


class Member(NamedTuple):
    name: str
    code: str  # With {0} for the object, and {1} and so on for the arguments.
    parameters: list[tuple[str, str]]  # Each name, with the name of its type if that is known.
    result: str
    changes: bool = False
    raises: tuple[str, ...] = ()
    about: str = ""


def creator(shape: Shape) -> Member:
    initialiser = member(shape.owner, "__init__") if shape.factory is shape.owner else shape.factory
    code = f"Impl({_arguments(shape.needs)})"
    return Member("make", code, _typed(shape.needs), "Self", raises=_raised(initialiser))


def members(shape: Shape) -> Iterator[Member]:
    owner = shape.owner
    defined = (name for base in owner.__mro__[:-1] for name in vars(base))
    for name in dict.fromkeys([*defined, *sorted(instance_attributes(owner))]):
        found = member(owner, name)
        if name in _SPECIAL:
            title, code, result = _SPECIAL[name]
            needs = required_parameters(found)[1:]
            yield Member(title, code, _typed(needs), result)
        elif name.startswith("_") or not name.isidentifier() or is_static(owner, name):
            continue
        elif isinstance(found, property | cached_property):
            getter = found.fget if isinstance(found, property) else found.func
            yield Member(name, f"{{0}}.{name}", [], _result(getter), False, _raised(getter))
        elif inspect.isroutine(found):
            yield _method(owner, name, found)
        elif name in instance_attributes(owner):
            yield Member(name, f"{{0}}.{name}", [], _attribute_type(owner, name))


def _method(owner: type, name: str, function: Any) -> Member:
    needs, result = required_parameters(function)[1:], _result(function)
    code = f"{{0}}.{name}({_arguments(needs)})"
    if inspect.iscoroutinefunction(function):
        code = f"await {code}"
    changes = only_changes(function) or _changes_self(owner, function, set())
    about = (inspect.getdoc(function) or "").partition("\n")[0]
    result = "Self" if result == owner.__name__ else result
    return Member(name, code, _typed(needs), result, changes, _raised(function), about)


def _arguments(parameters: list[inspect.Parameter]) -> str:
    return ", ".join(
        f"{each.name}={{{at}}}" if each.kind is each.KEYWORD_ONLY else f"{{{at}}}"
        for at, each in enumerate(parameters, start=1)
    )


def _typed(parameters: list[inspect.Parameter]) -> list[tuple[str, str]]:
    return [(each.name, _type_name(each.annotation)) for each in parameters]


def _type_name(annotation: Any) -> str:
    if annotation is inspect.Parameter.empty:
        return ""
    if isinstance(annotation, ForwardRef):
        annotation = annotation.__forward_arg__
    if get_origin(annotation) in (Union, UnionType):  # Each version of Python names it differently.
        annotation = " | ".join(_type_name(each) or "object" for each in get_args(annotation))
    name = "None" if annotation is NoneType else str(getattr(annotation, "__name__", annotation))
    name = name.strip("'\"").partition("[")[0]
    return "" if name in ("Any", "object", "Hashable") else name.rpartition(".")[2]


def _result(function: Any) -> str:
    """The annotated type, or else what the `return` statements make plain."""
    with suppress(TypeError, ValueError):
        if name := _type_name(signature(function).return_annotation):
            return name
    values = [node.value for node in _nodes(function) if isinstance(node, ast.Return)]
    return next(filter(None, map(_plain_type, values)), "")


def _plain_type(value: ast.expr | None) -> str:
    match value:
        case ast.Compare() | ast.UnaryOp(ast.Not()):
            return "bool"
        case ast.Call(ast.Name("len")):
            return "int"
        case ast.Call(ast.Name("int" | "bool" | "list" | "dict" | "set" | "tuple" as name)):
            return name
        case ast.Constant(constant) if constant is not None:
            return type(constant).__name__
        case ast.List() | ast.Dict() | ast.Set() | ast.Tuple():
            return type(value).__name__.lower()
    return ""


def _attribute_type(owner: type, name: str) -> str:
    for base in owner.__mro__:
        if name in (declared := annotations(base)):
            return _type_name(declared[name])
    initialiser = member(owner, "__init__")
    given = dict(_typed(required_parameters(initialiser)))
    for node in _nodes(initialiser):
        match node:
            case ast.AnnAssign(ast.Attribute(_, target), annotation) if target == name:
                return _type_name(ast.unparse(annotation))
            case ast.Assign([ast.Attribute(_, target)], value) if target == name:
                return _plain_type(value) or given.get(ast.unparse(value)) or "unknown"
    return "unknown"


def _changes_self(owner: type, function: Any, seen: set[str]) -> bool:
    for node in _nodes(function):
        match node:
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                if ast.unparse(node).startswith("self"):
                    return True
            case ast.Call(ast.Attribute(ast.Name("self"), name)) if name not in seen:
                seen.add(name)
                if _changes_self(owner, member(owner, name), seen):
                    return True
            case ast.Call(ast.Attribute(_, name) | ast.Name(name)) if _MUTATORS.fullmatch(name):
                if re.match(r"self\.|[\w.]*(heap|insort)\w*\(self\.", ast.unparse(node)):
                    return True
    return False


def _raised(function: Any) -> tuple[str, ...]:
    raised = (node.exc for node in _nodes(function) if isinstance(node, ast.Raise) and node.exc)
    return tuple(dict.fromkeys(ast.unparse(each).partition("(")[0] for each in raised))


def _nodes(function: Any) -> list[ast.AST]:
    tree = definition(function)
    return list(ast.walk(tree)) if tree else []

"""What a class's public members take, give and change, read from their definitions."""

import ast
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from inspect import Parameter
from typing import Any, NamedTuple

from gent.binding.inspection import annotations, definition, member, only_changes, signature
from gent.binding.like.forms import Form, class_forms, creator_forms
from gent.tools.init.subjects import Subject

_TEXT_METHODS = ("split", "strip", "lower", "upper", "startswith", "endswith", "encode", "casefold")
_MUTATORS = re.compile(
    "append|appendleft|add|extend|insert|pop|popleft|popitem|remove|discard|clear|update|sort"
    "|reverse|setdefault|heappush|heappop|insort"
)


class Member(NamedTuple):
    form: Form
    changes: bool
    result: Any  # Its annotation.
    raises: tuple[str, ...]
    about: str

    def type_of(self, parameter: Parameter) -> Any:
        """Its annotation, or else what its default or its uses make plain."""
        if parameter.annotation is not parameter.empty:
            return parameter.annotation
        if type(parameter.default) in (int, float, str, bytes, bool):
            return type(parameter.default)
        for node in _nodes(self.form.function):
            match node:
                case ast.Attribute(ast.Name(name), method) if name == parameter.name:
                    if method in _TEXT_METHODS:
                        return str
                case (
                    ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right)
                    | ast.AugAssign(left, ast.Add() | ast.Sub(), right)
                    | ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right])
                ) if parameter.name in (ast.unparse(left), ast.unparse(right)):
                    return int
        return parameter.empty


def members(subject: Subject) -> Iterator[Member]:
    """The constructor comes first. A native method has no signature, and gets no parameters."""
    owner, seen = subject.owner, set()
    for form in (*creator_forms(subject.factory, "make"), *class_forms(owner)):
        if form.text in seen or form.name in ("__hash__", "__str__", "__copy__"):
            continue
        seen.add(form.text)
        found = member(owner, form.name)
        function = form.function
        if form.kind == "attribute":
            function = found.func if isinstance(found, cached_property) else found.fget
        result: Any = Parameter.empty
        with suppress(TypeError, ValueError):
            result = signature(function).return_annotation
        changes = only_changes(function) or _changes_self(owner, function, set())
        about = (getattr(function, "__doc__", None) or "").strip().partition("\n")[0]
        is_own = inspect.isfunction(function)
        yield Member(form, changes, result, _raised(function), about if is_own else "")


def attributes(owner: type) -> Iterator[tuple[str, Any, ast.expr]]:
    """Each attribute that is set or declared, with its annotation and its first value."""
    declared = {name: kind for base in owner.__mro__ for name, kind in annotations(base).items()}
    for node in getattr(definition(member(owner, "__init__")), "body", ()):
        match node:
            case ast.AnnAssign(ast.Attribute(ast.Name("self"), name), kind, ast.AST() as value):
                declared.pop(name, None)
                yield name, ast.unparse(kind), value
            case ast.Assign([ast.Attribute(ast.Name("self"), name)], value):
                yield name, declared.pop(name, Parameter.empty), value
    # A dataclass sets each field from the parameter of its name.
    for name, kind in declared.items():
        if not (name.isupper() or "ClassVar" in str(kind)):
            yield name, kind, ast.Name(name)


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

"""A binding read backwards: which call of which method it is, and where its arguments go."""

import ast
import inspect
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from gent.binding.inspection import is_static, member, signature
from gent.binding.model import Spelling
from gent.binding.needs import FUNCTIONS, OPERATORS
from gent.common import resources
from gent.engine.methods import Method
from gent.engine.sorts import ListOf

Key = int | str  # An argument's position, or its keyword.


class CannotFollow(Exception):
    """Says why."""


class _Call(NamedTuple):
    receiver: ast.expr | None  # None for the constructor.
    method: str
    arguments: Sequence[ast.expr] = ()
    keywords: Sequence[ast.keyword] = ()
    negated: bool = False
    is_property: bool = False


@dataclass(frozen=True, eq=False)
class Pattern:
    """Each number in `receiver`, `places` and `slices` is the position of an operation's argument.

    A conventional line is one of the library's. Those are written for Python's own ways: an
    iterable gives its items in the order of adding, and a slice may reach past the end.
    """

    method: Method
    name: str  # Of the class's member.
    receiver: int | None
    places: Mapping[Key, int]
    slices: Mapping[Key, tuple[int, int]]
    constants: Mapping[Key, Any]
    negated: bool
    is_property: bool
    is_reversed: bool  # Whether another object is given as its items, the last first.
    is_conventional: bool

    @cached_property
    def iterables(self) -> list[Key]:
        """The arguments that may be given as any iterable."""
        sorts = self.method.sorts
        return [
            key
            for key, at in self.places.items()
            if isinstance(sorts[at], ListOf) or (sorts[at].is_object and self.method.gives_object)
        ]

    def match(self, receiver: Any, given: Mapping[Key, Any]) -> list[Any] | None:
        """The operation's arguments. A default never stands in for one: it may be a marker."""
        if len(given) != len(self.places) + len(self.slices) + len(self.constants):
            return None
        for key, constant in self.constants.items():
            if key not in given or type(given[key]) is not type(constant) or given[key] != constant:
                return None
        arguments = [receiver] * len(self.method.sorts)
        for key, at in self.places.items():
            if key not in given:
                return None
            arguments[at] = given[key]
        for key, (start, stop) in self.slices.items():
            part = given.get(key)
            if type(part) is not slice or part.step is not None:
                return None
            arguments[start], arguments[stop] = part.start, part.stop
            if self.is_conventional:
                arguments[start] = 0 if part.start is None else part.start
                arguments[stop] = sys.maxsize if part.stop is None else part.stop
        return arguments


def positions(owner: type, method: str) -> dict[str, int]:
    """Where each keyword would stand if it were passed by position."""
    with suppress(AttributeError, TypeError, ValueError):
        listed = list(signature(getattr(owner, method)).parameters.values())[1:]
        return {p.name: at for at, p in enumerate(listed) if p.kind is p.POSITIONAL_OR_KEYWORD}
    return {}


def read_pattern(
    spelling: Spelling, method: Method, owner: type, namespace: dict[str, Any]
) -> Pattern:
    if spelling.code.awaits:
        raise CannotFollow("it awaits")
    if spelling.gives:
        raise CannotFollow("it replaces the object")
    names = {each.name: at for at, each in enumerate(spelling.parameters)}
    call = _call(spelling.code.tree, owner, namespace)
    receiver = _receiver(call, names, owner)
    by_keyword = positions(owner, call.method)
    given: dict[Key, ast.expr] = dict(enumerate(call.arguments))
    given |= {by_keyword.get(each.arg or "", each.arg or ""): each.value for each in call.keywords}
    places, slices, constants, is_reversed = {}, {}, {}, False
    for key, node in given.items():
        match node, _items_of(node):
            case ast.Name(name), _ if name in names:
                places[key] = names[name]
            case ast.Slice(ast.Name(start), ast.Name(stop), None), _ if {start, stop} <= {*names}:
                slices[key] = names[start], names[stop]
            case _, (name, backwards) if name in names and method.gives_object:
                if not method.sorts[names[name]].is_object:
                    raise CannotFollow(f"`{ast.unparse(node)}` is no plain argument")
                places[key], is_reversed = names[name], backwards
            case _:
                constants[key] = _constant(node)
    passed = [receiver, *places.values(), *(at for pair in slices.values() for at in pair)]
    if sorted(at for at in passed if at is not None) != list(range(len(names) - spelling.left_out)):
        raise CannotFollow("it does not pass each argument exactly once")
    is_conventional = resources.in_library(spelling.operation.span.source.path)
    return Pattern(
        method,
        call.method,
        receiver,
        places,
        slices,
        constants,
        call.negated,
        call.is_property,
        is_reversed,
        is_conventional,
    )


def _receiver(call: _Call, names: Mapping[str, int], owner: type) -> int | None:
    if call.receiver is None:
        return None
    if not (isinstance(call.receiver, ast.Name) and call.receiver.id in names):
        raise CannotFollow("it is not a single call on the object")
    found = member(owner, call.method)
    if found is None or is_static(owner, call.method):
        raise CannotFollow(f"`{call.method}` is no method or property of the class")
    if call.is_property and not inspect.isdatadescriptor(found):
        raise CannotFollow(f"`{call.method}` is a plain attribute")
    return names[call.receiver.id]


def _constant(node: ast.expr) -> Any:
    try:
        if isinstance(node, ast.Slice):
            parts = (node.lower, node.upper, node.step)
            return slice(*(each and ast.literal_eval(each) for each in parts))
        return ast.literal_eval(node)
    except ValueError:
        raise CannotFollow(f"`{ast.unparse(node)}` is no plain argument") from None


def _items_of(node: ast.expr) -> tuple[str, bool] | None:
    """The name whose items this passes on, as `list(t)` does, and whether it turns them round."""
    match node:
        case ast.Name(name):
            return name, False
        case ast.Call(ast.Name("list" | "tuple" | "iter" | "dict"), [inner], []):
            return _items_of(inner)
        case ast.Call(ast.Attribute(inner, "items"), [], []):
            return _items_of(inner)
        case ast.Subscript(inner, ast.Slice(None, None, None)):
            return _items_of(inner)
        case ast.Call(ast.Name("reversed"), [inner], []) if found := _items_of(inner):
            return found[0], not found[1]
    return None


def _call(node: ast.AST, owner: type, namespace: dict[str, Any]) -> _Call:
    truth = "__bool__" if member(owner, "__bool__") else "__len__"
    match node:
        case ast.Expr(value):
            return _call(value, owner, namespace)
        case ast.UnaryOp(ast.Not(), ast.Name() as receiver):
            return _Call(receiver, truth, negated=True)
        case ast.UnaryOp(ast.Not(), operand):
            inner = _call(operand, owner, namespace)
            return inner._replace(negated=not inner.negated)
        case ast.UnaryOp(ast.USub(), receiver):
            return _Call(receiver, "__neg__")
        case ast.Call(ast.Name("bool"), [receiver], []):
            return _Call(receiver, truth)
        case ast.Call(ast.Name(name), [receiver], []) if name in FUNCTIONS:
            return _Call(receiver, f"__{name}__")
        case ast.Call(callee, arguments, keywords) if _names_class(callee, owner, namespace):
            return _Call(None, "__init__", arguments, keywords)
        case ast.Call(ast.Attribute(receiver, name), arguments, keywords):
            return _Call(receiver, name, arguments, keywords)
        case ast.Attribute(receiver, name):
            return _Call(receiver, name, is_property=True)
        case ast.Subscript(receiver, key):
            return _Call(receiver, "__getitem__", [key])
        case ast.Assign([ast.Subscript(receiver, key)], value):
            return _Call(receiver, "__setitem__", [key, value])
        case ast.Delete([ast.Subscript(receiver, key)]):
            return _Call(receiver, "__delitem__", [key])
        case ast.Compare(item, [ast.In() | ast.NotIn() as test], [receiver]):
            return _Call(receiver, "__contains__", [item], negated=isinstance(test, ast.NotIn))
        case ast.Compare(receiver, [test], [other]) if type(test) in OPERATORS:
            return _Call(receiver, f"__{OPERATORS[type(test)]}__", [other])
        case ast.BinOp(receiver, operator, other) if type(operator) in OPERATORS:
            return _Call(receiver, f"__{OPERATORS[type(operator)]}__", [other])
        case ast.AugAssign(receiver, operator, other) if type(operator) in OPERATORS:
            return _Call(receiver, f"__i{OPERATORS[type(operator)]}__", [other])
    raise CannotFollow("it is not a single call on the object")


def _names_class(node: ast.expr, owner: type, namespace: dict[str, Any]) -> bool:
    if all(isinstance(each, ast.Name | ast.Attribute | ast.Load) for each in ast.walk(node)):
        with suppress(NameError, AttributeError):
            return eval(ast.unparse(node), namespace) is owner
    return False

"""A binding read backwards: which call of which method it is, and where its arguments go."""

import ast
import inspect
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from gent.binding.inspection import is_static, member, signature
from gent.binding.model import Spelling
from gent.binding.needs import FUNCTIONS, OPERATORS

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
    spelling: Spelling
    method: str
    receiver: int | None  # Among the operation's arguments, as are the values of `places`.
    places: Mapping[Key, int]
    constants: Mapping[Key, Any]
    negated: bool
    is_property: bool

    def match(self, receiver: Any, given: Mapping[Key, Any]) -> list[Any] | None:
        """The operation's arguments. A default never stands in for one: it may be a marker."""
        if len(given) != len(self.places) + len(self.constants):
            return None
        for key, constant in self.constants.items():
            if key not in given or type(given[key]) is not type(constant) or given[key] != constant:
                return None
        arguments = [receiver] * len(self.spelling.parameters)
        for key, at in self.places.items():
            if key not in given:
                return None
            arguments[at] = given[key]
        return arguments


def positions(owner: type, method: str) -> dict[str, int]:
    """Where each keyword would stand if it were passed by position."""
    with suppress(AttributeError, TypeError, ValueError):
        listed = list(signature(getattr(owner, method)).parameters.values())[1:]
        return {p.name: at for at, p in enumerate(listed) if p.kind is p.POSITIONAL_OR_KEYWORD}
    return {}


def read_pattern(spelling: Spelling, owner: type, namespace: dict[str, Any]) -> Pattern:
    if spelling.code.awaits:
        raise CannotFollow("it awaits")
    if spelling.gives:
        raise CannotFollow("it replaces the object")
    names = [each.name for each in spelling.parameters]
    call = _call(spelling.code.tree, owner, namespace)
    if call.receiver and not (isinstance(call.receiver, ast.Name) and call.receiver.id in names):
        raise CannotFollow("it is not a single call on the object")
    by_keyword = positions(owner, call.method)
    given: dict[Key, ast.expr] = dict(enumerate(call.arguments))
    given |= {by_keyword.get(each.arg or "", each.arg or ""): each.value for each in call.keywords}
    places, constants = {}, {}
    for key, node in given.items():
        if isinstance(node, ast.Name) and node.id in names:
            places[key] = names.index(node.id)
            continue
        try:
            constants[key] = ast.literal_eval(node)
        except ValueError:
            raise CannotFollow(f"`{ast.unparse(node)}` is no plain argument") from None
    receiver = None
    if isinstance(call.receiver, ast.Name):
        receiver = names.index(call.receiver.id)
        found = member(owner, call.method)
        if found is None or is_static(owner, call.method):
            raise CannotFollow(f"`{call.method}` is no method or property of the class")
        if call.is_property and not inspect.isdatadescriptor(found):
            raise CannotFollow(f"`{call.method}` is a plain attribute")
    passed = [*places.values(), *([] if receiver is None else [receiver])]
    if sorted(passed) != list(range(len(names))):
        raise CannotFollow("it does not pass each argument exactly once")
    return Pattern(
        spelling, call.method, receiver, places, constants, call.negated, call.is_property
    )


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

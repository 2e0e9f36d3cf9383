"""The ways to call each public member of a class or a module, before any sort is known."""

import ast
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from inspect import Parameter
from typing import Any, NamedTuple

from gent.binding.contracts.routines import OPERATORS as PROTOCOLS
from gent.binding.inspection import is_static, member, signature
from gent.binding.needs import OPERATORS
from gent.binding.promises import defines_copying
from gent.binding.untested import public_methods

_OTHER_PROTOCOLS = {
    f"__{name}__": f"{name}({{0}})" for name in ("reversed", "round", "int", "float", "str")
}
_NATIVE_PARAMETERS = ("a", "b", "c")


class Form(NamedTuple):
    """The kinds are creator, function, method, attribute and operator.

    The text has `{0}` for the object, or else for the class or module. Where it ends in `(`,
    the arguments follow. Otherwise it has `{1}` and so on for them.
    """

    name: str
    kind: str
    text: str
    parameters: tuple[Parameter, ...] = ()
    function: Any = None  # Whose annotations and source go with it.

    @property
    def has_receiver(self) -> bool:
        return self.kind not in ("creator", "function")


def module_forms(module: Any) -> Iterator[Form]:
    for name in public_methods(module):
        function = getattr(module, name)
        yield from _calls(name, "function", f"{{0}}.{name}(", function, skipped=0)


def creator_forms(factory: Any, title: str) -> Iterator[Form]:
    for form in _calls(title, "creator", "{0}(", factory, skipped=0):
        yield form._replace(function=factory.__init__ if inspect.isclass(factory) else factory)


def class_forms(owner: type, has_statics: bool = True) -> Iterator[Form]:
    specials = [
        name for name in (*PROTOCOLS, *_OTHER_PROTOCOLS, *_operators()) if member(owner, name)
    ]
    for name in dict.fromkeys([*public_methods(owner), *specials]):
        found = member(owner, name)
        if name.startswith("__") and name != "__call__":
            yield from _special(name, found)
        elif isinstance(found, property | cached_property):
            yield attribute_form(name)
            if setter := getattr(found, "fset", None):
                yield Form(name, "method", f"{{0}}.{name} = {{1}}", _given(setter, 1), setter)
        elif not is_static(owner, name):
            callee = "{0}(" if name == "__call__" else f"{{0}}.{name}("
            yield from _calls(name, "method", callee, getattr(owner, name), skipped=1)
        elif has_statics:
            yield from _calls(name, "function", f"{{0}}.{name}(", getattr(owner, name), skipped=0)
    if member(owner, "__copy__") or (owner.__module__ == "builtins" and defines_copying(owner)):
        yield Form("__copy__", "method", "copy.copy({0})")


def attribute_form(name: str) -> Form:
    return Form(name, "attribute", f"{{0}}.{name}")


def _calls(name: str, kind: str, text: str, function: Any, skipped: int) -> Iterator[Form]:
    if inspect.iscoroutinefunction(function):
        text = f"await {text}"
    try:
        parameters = list(signature(function).parameters.values())
    except (TypeError, ValueError):  # It is native. Trying shows how many arguments it takes.
        for count in range(len(_NATIVE_PARAMETERS) + 1):
            yield Form(name, kind, text, _unknown(count))
        return
    if parameters and parameters[0].kind is not Parameter.VAR_POSITIONAL:
        parameters = parameters[skipped:]
    listed: list[Parameter] = []
    for each in parameters:
        if each.kind is Parameter.VAR_POSITIONAL:  # As two more that may be left out.
            extra = each.replace(kind=Parameter.POSITIONAL_ONLY, default=...)
            listed += [extra, extra]
        elif each.kind is not Parameter.VAR_KEYWORD:
            listed.append(each)
    yield Form(name, kind, text, tuple(listed), function)


def _special(name: str, function: Any) -> Iterator[Form]:
    text = _operators().get(name) or _OTHER_PROTOCOLS.get(name) or PROTOCOLS.get(name)
    if name == "__hash__":  # The numbers themselves are the class's own affair.
        text = "{0} != {1} or hash({0}) == hash({1})"
    if text:
        count = len(set(re.findall(r"\{[12]\}", text)))
        is_protocol = name in PROTOCOLS and name != "__hash__"
        yield Form(
            name, "method" if is_protocol else "operator", text, _given(function, count), function
        )


def _given(function: Any, count: int) -> tuple[Parameter, ...]:
    """The first parameters after `self`, as ones that must be given."""
    with suppress(TypeError, ValueError):
        own = list(signature(function).parameters.values())[1 : count + 1]
        if len(own) == count and all(each.kind <= Parameter.POSITIONAL_OR_KEYWORD for each in own):
            return tuple(each.replace(default=Parameter.empty) for each in own)
    return _unknown(count)


def _unknown(count: int) -> tuple[Parameter, ...]:
    return tuple(Parameter(name, Parameter.POSITIONAL_ONLY) for name in _NATIVE_PARAMETERS[:count])


def _operators() -> dict[str, str]:
    """For each special method that an operator calls, that use of it."""
    found, first, second = {}, ast.Name("{0}"), ast.Name("{1}")
    for kind, name in OPERATORS.items():
        if issubclass(kind, ast.unaryop):
            found[f"__{name}__"] = ast.unparse(ast.UnaryOp(kind(), first))
        elif issubclass(kind, ast.cmpop):
            found[f"__{name}__"] = ast.unparse(ast.Compare(first, [kind()], [second]))
        elif issubclass(kind, ast.operator):
            found[f"__{name}__"] = ast.unparse(ast.BinOp(first, kind(), second))
            found[f"__r{name}__"] = ast.unparse(ast.BinOp(second, kind(), first))
            found[f"__i{name}__"] = ast.unparse(ast.AugAssign(first, kind(), second))
    return found

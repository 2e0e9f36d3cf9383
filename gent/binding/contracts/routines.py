"""The functions, constructors and methods of a module, with the contracts that icontract keeps."""

import ast
import enum
import inspect
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter
from types import ModuleType
from typing import Any

from gent.binding.contracts.exceptions import PROTOCOLS, declared
from gent.binding.contracts.sources import body_of, package_of, statements
from gent.binding.inspection import annotations, definition, is_static, member, signature
from gent.engine.preconditions import checker_of, constructors

# The special methods that a program calls by other means, and how.
OPERATORS = {
    "__len__": "len({0})",
    "__bool__": "bool({0})",
    "__iter__": "iter({0})",
    "__next__": "next({0})",
    "__hash__": "hash({0})",
    "__abs__": "abs({0})",
    "__contains__": "{1} in {0}",
    "__getitem__": "{0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
    "__delitem__": "del {0}[{1}]",
}
_ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "and", "or", "xor"]
_DRIVEN = {*OPERATORS, "__call__", "__neg__"}
_DRIVEN |= {f"__{prefix}{name}__" for name in _ARITHMETIC for prefix in ("", "i")}


@dataclass(frozen=True, eq=False)
class Routine:
    """The kinds are function, constructor, method, getter and setter."""

    kind: str
    name: str
    function: Any  # With its decorators.
    owner: type | None = None
    accessor: str = ""  # What leads from a property to its function.

    @property
    def title(self) -> str:
        if self.owner is None:
            return self.name
        if self.kind == "constructor":
            return self.owner.__qualname__
        return f"{self.owner.__qualname__}.{self.name}"

    @property
    def has_receiver(self) -> bool:
        return self.kind not in ("function", "constructor")

    @cached_property
    def body(self) -> Any:
        return body_of(self.function)

    @cached_property
    def statements(self) -> list[ast.stmt]:
        tree = definition(self.body)
        return statements(tree) if tree else []

    @cached_property
    def preconditions(self) -> list[list[Any]]:
        return list(getattr(checker_of(self.function), "__preconditions__", ()))

    @cached_property
    def postconditions(self) -> list[Any]:
        return list(getattr(checker_of(self.function), "__postconditions__", ()))

    @property
    def contracts(self) -> list[Any]:
        return [*(each for group in self.preconditions for each in group), *self.postconditions]

    @cached_property
    def implicit(self) -> str | None:
        """The name of `self` or `cls`."""
        if self.kind == "function" and not inspect.ismethod(self.function):
            return None
        return next(iter(self._signature), None)

    @cached_property
    def parameters(self) -> list[Parameter]:
        listed = [each for each in self._signature.values() if each.name != self.implicit]
        return [each for each in listed if each.kind is not Parameter.VAR_KEYWORD]

    @cached_property
    def declared(self) -> list[type[Exception]]:
        bases = self.owner.__mro__ if self.owner else ()
        documented = [self.function, *(vars(base).get(self.name) for base in bases)]
        if self.kind == "constructor":
            documented.append(self.owner)
        text = "\n\n".join(inspect.cleandoc(each.__doc__ or "") for each in documented if each)
        found = list(declared(self.body, text))
        if self.name in PROTOCOLS and not self.contracts:
            found.append(PROTOCOLS[self.name])
        return list(dict.fromkeys(found))

    @property
    def only_raises(self) -> bool:
        """Whether it is written never to return, as a method that a class withholds is."""
        result = annotations(self.body).get("return") if self.statements else ""
        if re.search(r"\b(NoReturn|Never)\b", str(result)):
            return True
        returns = (n for s in self.statements for n in ast.walk(s) if isinstance(n, ast.Return))
        return any(isinstance(each, ast.Raise) for each in self.statements) and not any(returns)

    @property
    def only_stores(self) -> bool:
        """Whether it is a constructor with no contract that just keeps its arguments."""
        if self.kind != "constructor" or self.contracts:
            return False
        plain = ast.Name | ast.Constant | ast.List | ast.Dict | ast.Tuple
        return all(
            isinstance(each, ast.Assign | ast.AnnAssign | ast.Expr)
            and isinstance(each.value, plain)
            for each in self.statements
        )

    @cached_property
    def _signature(self) -> dict[str, Parameter]:
        return dict(signature(self.body).parameters) if inspect.isfunction(self.body) else {}


def functions_of(module: ModuleType) -> Iterator[Routine]:
    """All of them, with contracts or without."""
    for name, value in _own(module):
        if inspect.isfunction(body_of(value)):
            yield Routine("function", name, value)


def classes_of(module: ModuleType) -> Iterator[type]:
    """All of them, with contracts or without."""
    for _, value in _own(module):
        if inspect.isclass(value):
            yield from _with_nested(value)


def _with_nested(kind: type) -> Iterator[type]:
    if not issubclass(kind, enum.Enum):
        yield kind
    for name, each in vars(kind).items():
        if inspect.isclass(each) and each.__qualname__ == f"{kind.__qualname__}.{name}":
            yield from _with_nested(each)


def has_contracts(owner: type) -> bool:
    routines = [constructor_of(owner), *members_of(owner)]
    return bool(invariants_of(owner)) or any(each.contracts for each in routines)


def invariants_of(owner: type) -> list[Any]:
    return list(member(owner, "__invariants__") or ())


def constructor_of(owner: type) -> Routine:
    name, function = next(constructors(owner, ["__init__", "__new__"]), ("", object.__init__))
    return Routine("constructor", name, function, owner)


def is_public(routine: Routine) -> bool:
    if routine.name.startswith("__") and routine.name.endswith("__"):
        # Those that `dataclass` writes have no source.
        is_generated = routine.kind == "method" and not definition(routine.body)
        return (routine.name in _DRIVEN and not is_generated) or bool(routine.contracts)
    return not routine.name.startswith("_")


def members_of(owner: type) -> Iterator[Routine]:
    """Its methods of every kind, in the order of their names, which is the same on every Python."""
    names = {name for base in owner.__mro__ for name in vars(base)} - {"__init__", "__new__"}
    for name in sorted(names):
        found = member(owner, name)
        if isinstance(found, property):
            options = [("getter", found.fget, ".fget"), ("setter", found.fset, ".fset")]
        elif isinstance(found, cached_property):
            options = [("getter", found.func, ".func")]
        elif is_static(owner, name):
            options = [("function", getattr(owner, name), "")]
        else:
            options = [("method", found, "")]
        for kind, function, accessor in options:
            body = body_of(function)
            if inspect.isfunction(body) and package_of(body) not in sys.stdlib_module_names:
                yield Routine(kind, name, function, owner, accessor)


def _own(module: ModuleType) -> Iterator[tuple[str, Any]]:
    """What the module defines, and what a package takes from its own modules. Each only once."""
    seen = set()
    for name, value in list(vars(module).items()):
        defined = value if inspect.isclass(value) else body_of(value)
        if inspect.isclass(defined) or inspect.isfunction(defined):
            is_own = f"{defined.__module__}.".startswith(f"{module.__name__}.")
            if is_own and id(value) not in seen and name != "__annotate__":
                seen.add(id(value))
                yield name, value

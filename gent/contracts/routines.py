"""The functions, constructors and methods of a module, with the contracts that icontract keeps."""

import ast
import enum
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter
from types import ModuleType
from typing import Any

from gent.contracts.exceptions import declared
from gent.contracts.sources import definition, package_of

# The special methods that a program calls by other means, and how.
OPERATORS = {
    "__len__": "len({0})",
    "__bool__": "bool({0})",
    "__iter__": "iter({0})",
    "__next__": "next({0})",
    "__hash__": "hash({0})",
    "__abs__": "abs({0})",
    "__contains__": "_ = {1} in {0}",
    "__getitem__": "_ = {0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
    "__delitem__": "del {0}[{1}]",
}
_ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "and", "or", "xor"]
_DRIVEN = {
    *OPERATORS,
    "__call__",
    "__neg__",
    *(f"__{i}{n}__" for n in _ARITHMETIC for i in ("", "i")),
}


@dataclass(frozen=True, eq=False)
class Routine:
    """The kinds are function, constructor, method, getter and setter."""

    kind: str
    name: str
    function: Any  # With its decorators.
    owner: type | None = None

    @property
    def title(self) -> str:
        if self.owner is None:
            return self.name
        return self.owner.__name__ + f".{self.name}" * (self.kind != "constructor")

    @property
    def has_receiver(self) -> bool:
        return self.kind not in ("function", "constructor")

    @cached_property
    def body(self) -> Any:
        return inspect.unwrap(self.function)

    @cached_property
    def preconditions(self) -> list[list[Any]]:
        """All of one group must hold. A subclass adds a group, and so accepts more."""
        return list(getattr(_checker(self.function), "__preconditions__", ()))

    @cached_property
    def postconditions(self) -> list[Any]:
        return list(getattr(_checker(self.function), "__postconditions__", ()))

    @property
    def contracts(self) -> list[Any]:
        return [*(each for group in self.preconditions for each in group), *self.postconditions]

    @cached_property
    def implicit(self) -> str | None:
        """The name of `self` or `cls`."""
        is_static = self.kind == "function" and not inspect.ismethod(self.function)
        return None if is_static else next(iter(self._signature), None)

    @cached_property
    def parameters(self) -> list[Parameter]:
        listed = list(self._signature.values())[self.implicit is not None :]
        return [each for each in listed if each.kind is not Parameter.VAR_KEYWORD]

    @cached_property
    def declared(self) -> tuple[type[Exception], ...]:
        bases = self.owner.__mro__ if self.owner else ()
        documented = [self.function, *(vars(base).get(self.name) for base in bases)]
        documented += [self.owner] * (self.kind == "constructor")
        text = "\n\n".join(inspect.cleandoc(each.__doc__ or "") for each in documented if each)
        return declared(self.body, text, bool(self.contracts))

    @property
    def is_generated(self) -> bool:
        """A dataclass's constructor, say."""
        return self.kind == "constructor" and not self.contracts and not definition(self.body)

    @property
    def only_stores(self) -> bool:
        """Whether it is a constructor with no contract that just keeps its arguments."""
        tree = definition(self.body)
        if self.kind != "constructor" or self.contracts or isinstance(tree, ast.Lambda):
            return False
        plain = ast.Name | ast.Constant | ast.List | ast.Dict | ast.Tuple
        return tree is None or all(
            isinstance(each, ast.Assign | ast.AnnAssign | ast.Expr)
            and isinstance(each.value, plain)
            for each in tree.body
        )

    @cached_property
    def _signature(self) -> dict[str, Parameter]:
        if not inspect.isfunction(self.body):
            return {}
        return dict(inspect.signature(self.body).parameters)


def functions_of(module: ModuleType) -> Iterator[Routine]:
    for name, value in _own(module):
        if not inspect.isclass(value) and _checker(value):
            yield Routine("function", name, value)


def classes_of(module: ModuleType) -> Iterator[type]:
    for _, value in _own(module):
        if inspect.isclass(value) and not issubclass(value, enum.Enum):
            routines = [constructor_of(value), *_members(value)]
            if invariants_of(value) or any(each.contracts for each in routines):
                yield value


def invariants_of(owner: type) -> list[Any]:
    return list(getattr(owner, "__invariants__", ()))


def constructor_of(owner: type) -> Routine:
    for base in owner.__mro__:
        for name in ("__init__", "__new__"):
            function = getattr(base, name) if name in vars(base) else None
            body = function and inspect.unwrap(function)
            # icontract gives a subclass an `__init__` that only passes its arguments on.
            if inspect.isfunction(body) and package_of(body) not in ("icontract", "typing"):
                return Routine("constructor", name, function, owner)
    return Routine("constructor", "__init__", object.__init__, owner)


def methods_of(owner: type) -> list[Routine]:
    """What a client may call on an object."""
    members = [each for each in _members(owner) if each.has_receiver]
    return [each for each in members if _is_public(each)]


def static_methods_of(owner: type) -> list[Routine]:
    return [each for each in _members(owner) if not each.has_receiver and each.contracts]


def private_methods_of(owner: type) -> list[Routine]:
    members = [each for each in _members(owner) if each.has_receiver and each.contracts]
    return [each for each in members if not _is_public(each)]


def _is_public(routine: Routine) -> bool:
    is_special = routine.name.startswith("__") and routine.name.endswith("__")
    if is_special:
        return routine.name in _DRIVEN or bool(routine.contracts)
    return not routine.name.startswith("_")


def _members(owner: type) -> Iterator[Routine]:
    names = dict.fromkeys(name for base in reversed(owner.__mro__) for name in vars(base))
    for name in names:
        member = inspect.getattr_static(owner, name)
        if isinstance(member, property):
            found = [("getter", member.fget), ("setter", member.fset)]
        elif isinstance(member, staticmethod | classmethod):
            found = [("function", getattr(owner, name))]
        else:
            found = [("method", member)] * inspect.isfunction(member)
        for kind, function in found:
            body = function and inspect.unwrap(function)
            is_users = inspect.isfunction(body) and package_of(body) not in sys.stdlib_module_names
            if is_users and name not in ("__init__", "__new__"):
                yield Routine(kind, name, function, owner)


def _own(module: ModuleType) -> Iterator[tuple[str, Any]]:
    """What the module defines, and what a package takes from its own modules. Each only once."""
    seen = set()
    for name, value in list(vars(module).items()):
        home = f"{getattr(value, '__module__', '')}." if callable(value) else ""
        if home.startswith(f"{module.__name__}.") and id(value) not in seen:
            seen.add(id(value))
            yield name, value


def _checker(function: Any) -> Any:
    from icontract._checkers import find_checker  # icontract's documented way in.

    return find_checker(function)

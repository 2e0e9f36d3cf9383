"""The public methods and optional parameters of a class that no line of its bindings calls."""

import ast
import inspect
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from gent.binding.inspection import is_method, is_static, is_switched_off, member, signature
from gent.binding.model import Bindings
from gent.binding.needs import SPECIAL_METHODS, special_method_used
from gent.binding.targets import Target
from gent.language.spec.model import Machine, Sort, Spec

CONSTRUCTOR = "__init__"


class Use(NamedTuple):
    """A piece of Python that tests run, and its names for objects of the class."""

    tree: ast.AST
    objects: Collection[str]


COMPARING = Use(ast.parse("x == x, hash(x)"), ["x"])  # What the engine does with no line.


class Untested(NamedTuple):
    public: list[str]  # Every public method, called or not.
    methods: list[str]
    parameters: dict[str, list[str]]  # Of the methods that are called.

    def notes(self, title: str) -> Iterator[str]:
        if self.methods:
            called = len(self.public) - len(self.methods)
            yield (
                f"the tests call {called} of the {len(self.public)} public methods of {title}, "
                f"and not {', '.join(self.methods)}"
            )
        if self.parameters:
            calls = (f"{name}({', '.join(each)})" for name, each in self.parameters.items())
            yield f"no test gives these optional parameters of {title}: {', '.join(calls)}"


def note_untested(spec: Spec, bindings: Bindings, targets: Mapping[Sort | None, Target]) -> None:
    for sort, target in targets.items():
        uses = [
            Use(code.tree, [each.name for each in spelling.parameters if each.sort == sort])
            for spelling in bindings.all_spellings
            for code in spelling.fragments
        ]
        if sort in bindings.cleanups:
            name, code = bindings.cleanups[sort]
            uses.append(Use(code.tree, [name]))
        if sort in bindings.comparable:
            uses.append(COMPARING)
        for implementation, made in zip(target.implementations, target.owners, strict=True):
            factory, title = implementation.target, implementation.dotted
            owner = factory if inspect.ismodule(factory) else made
            if owner and sort not in bindings.members and title not in bindings.called:
                gaps = untested(owner, factory, target.expression, uses)
                bindings.called[title] = {name: name not in gaps.methods for name in gaps.public}
                bindings.notes += gaps.notes(title)
                if sort and sort in spec.machines:
                    bindings.notes += _unread_variables(spec.machines[sort], owner, gaps.methods)


def _unread_variables(machine: Machine, owner: Any, uncalled: list[str]) -> Iterator[str]:
    """How to compare the state variables that have the name of a member that no test calls."""
    names = [each.name for each in machine.variables if each.name in uncalled]
    lines = [f"`{e}(x) is x.{e}{'()' if is_method(member(owner, e)) else ''};`" for e in names]
    if lines:
        yield f"to compare the state with the class's, add to the refinement: {', '.join(lines)}"


def public_methods(owner: Any) -> list[str]:
    """A module's functions, or a class's methods, properties, and operators of its own."""
    if inspect.ismodule(owner):
        own = (
            name
            for name, found in vars(owner).items()
            if inspect.isroutine(found) and not name.startswith("_")
            if name in getattr(owner, "__all__", ()) or found.__module__ == owner.__name__
        )
        return sorted(own)
    names = set()
    for base in owner.__mro__[:-1]:
        for name in vars(base):
            found = member(owner, name)
            if is_switched_off(found) or _is_unordered(name, found):
                continue
            if name in SPECIAL_METHODS:
                # What `collections.abc` supplies is made of the class's other methods.
                if found and getattr(found, "__module__", "") != "collections.abc":
                    names.add(name)
            elif name.isidentifier() and not name.startswith("_"):
                if is_method(found) or isinstance(found, property | cached_property):
                    names.add(name)
    return sorted(names, key=lambda name: (name.startswith("_"), name))


def _is_unordered(name: str, found: Any) -> bool:
    """A native type with `==` lists `<` and the rest too, though a mapping has no order."""
    native = getattr(found, "__objclass__", object)
    return name in ("__lt__", "__le__", "__gt__", "__ge__") and issubclass(native, Mapping)


def untested(owner: Any, factory: Any, expression: str, uses: Iterable[Use]) -> Untested:
    """`expression` is how the uses name `factory`, which makes the objects of `owner`."""
    calls: dict[str, list[ast.Call]] = {}
    for tree, objects in uses:
        for node in ast.walk(tree):
            if special := special_method_used(owner, node, objects):
                calls.setdefault(special, [])
            named = node.func if isinstance(node, ast.Call) else node
            if isinstance(node, ast.Call) and ast.unparse(named) == expression:
                calls.setdefault(CONSTRUCTOR, []).append(node)
            elif isinstance(named, ast.Attribute):
                if ast.unparse(named.value) in (expression, *objects):
                    calls.setdefault(named.attr, [])
                    if isinstance(node, ast.Call):
                        calls[named.attr].append(node)
    public = public_methods(owner)
    parameters = {}
    for name in (CONSTRUCTOR, *public):
        if calls.get(name) and (left := _never_given(owner, factory, name, calls[name])):
            parameters[getattr(factory, "__name__", name) if name == CONSTRUCTOR else name] = left
    return Untested(public, [name for name in public if name not in calls], parameters)


def _never_given(owner: Any, factory: Any, name: str, calls: list[ast.Call]) -> list[str]:
    parameters: list[inspect.Parameter] = []
    with suppress(TypeError, ValueError):
        function = factory if name == CONSTRUCTOR else getattr(owner, name, None)
        parameters = list(signature(function).parameters.values())
    if name != CONSTRUCTOR and inspect.isclass(owner) and not is_static(owner, name):
        parameters = [e for at, e in enumerate(parameters) if at or e.kind is e.VAR_POSITIONAL]
    return [
        each.name
        for at, each in enumerate(parameters)
        if each.default is not each.empty and not each.name.startswith("_")
        if not any(_gives(call, at, each) for call in calls)
    ]


def _gives(call: ast.Call, at: int, parameter: inspect.Parameter) -> bool:
    if any(each.arg in (parameter.name, None) for each in call.keywords):
        return True
    is_spread = any(isinstance(each, ast.Starred) for each in call.args)
    return parameter.kind is not parameter.KEYWORD_ONLY and (is_spread or at < len(call.args))

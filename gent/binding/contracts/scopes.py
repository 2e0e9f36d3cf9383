"""What the names and type variables in an annotation mean."""

import ast
import inspect
import sys
import types
import typing
from collections.abc import Hashable
from typing import Any

from gent.binding.contracts.routines import Routine
from gent.binding.contracts.sources import visible
from gent.binding.inspection import annotations
from gent.engine.sorts.annotated import AnnotatedSort

QUALIFIERS = ("Annotated", "Final", "Required", "NotRequired", "ReadOnly")
_DEEPEST = 5  # Objects and aliases inside one another.


class NoValues(Exception):
    """gent has no values for the annotation. The message says why."""


class TooDeep(NoValues):
    """A recursive type is followed only so far."""


class Scope(typing.NamedTuple):
    """What an annotation's names and type variables mean."""

    names: dict[str, Any]
    variables: tuple[tuple[Any, AnnotatedSort], ...] = ()
    depth: int = 0
    has_pasts: bool = True  # False for the arguments of the calls that make an object's past.

    def inside(self, generic: Any, arguments: list[AnnotatedSort]) -> "Scope":
        """The scope within a class or an alias that was given these type arguments."""
        if self.depth >= _DEEPEST:
            raise TooDeep("its type always contains itself")
        variables = tuple(zip(getattr(generic, "__parameters__", ()), arguments, strict=False))
        return self._replace(variables=variables, depth=self.depth + 1)


def evaluated(annotation: Any, names: dict[str, Any]) -> Any:
    """The annotation, or what it says if it is text."""
    for _ in range(2):  # Under `from __future__ import annotations`, quoted text is quoted twice.
        text = getattr(annotation, "__forward_arg__", annotation)
        if isinstance(text, str):
            try:
                annotation = eval(text, dict(names))
            except Exception:
                raise NoValues(f"`{text}` cannot be resolved") from None
    return annotation


def is_required(annotation: Any, names: dict[str, Any], by_default: bool) -> bool:
    """Python's own record of a TypedDict's keys misses a qualifier that is written as text."""
    try:
        annotation = evaluated(annotation, names)
    except NoValues:
        text = str(annotation)
        return "NotRequired[" not in text and (by_default or "Required[" in text)
    while (qualifier := getattr(typing.get_origin(annotation), "__name__", "")) in QUALIFIERS:
        if qualifier in ("Required", "NotRequired"):
            return qualifier == "Required"
        annotation = typing.get_args(annotation)[0]
    return by_default


def promises_a_value(routine: Routine) -> bool:
    """Whether the routine is annotated to return something, which None is not."""
    try:
        result = evaluated(annotations(routine.body)["return"], names_for(routine))
    except (KeyError, NoValues):
        return False
    is_union = typing.get_origin(result) in (typing.Union, types.UnionType)
    options = typing.get_args(result) if is_union else [result]
    is_stub = all(
        isinstance(each, ast.Pass) or isinstance(getattr(each, "value", None), ast.Constant)
        for each in routine.statements
    ) and not any(isinstance(each, ast.Return) for each in routine.statements)
    return not is_stub and all(_excludes_none(typing.get_origin(each) or each) for each in options)


def _excludes_none(kind: Any) -> bool:
    if not inspect.isclass(kind):
        return kind is typing.Self
    is_loose = kind in (Any, object, type(None), Hashable, typing.Annotated)
    return not is_loose and not getattr(kind, "_is_protocol", False)


def names_for(routine: Routine) -> dict[str, Any]:
    names, owner = visible(routine.body), routine.owner
    if owner:
        home = vars(sys.modules[owner.__module__])
        names = {owner.__name__: owner} | home | names | {"Self": owner}
    for generic in (owner, routine.body):
        names |= {each.__name__: each for each in getattr(generic, "__type_params__", ())}
    return names

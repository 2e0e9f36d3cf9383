"""Matching an operation to a class that has no refinement line for it."""

import inspect
import keyword
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gent.binding.fragments import Fragment
from gent.binding.inspection import (
    instance_attributes,
    is_method,
    is_static,
    member,
    only_changes,
)
from gent.binding.model import Spelling
from gent.binding.passing import Argument, passed
from gent.common.names import Names, readable, snake_case
from gent.language.spec.model import BOOL, INT, Operation, Var
from gent.language.spec.terms import general_call

# For each special method: how it is written, and the names of operations that mean it.
PROTOCOLS = [
    ("__len__", "len({0})", "size length len count cardinality"),
    ("__bool__", "not {0}", "empty is_empty"),
    ("__len__", "not {0}", "empty is_empty"),
    ("__contains__", "{1} in {0}", "is_in contains has member is_member includes has_key"),
    ("__contains__", "{1} in {0}", "contains_key belongs elem"),
    ("__getitem__", "{0}[{1}]", "get at lookup get_item nth element_at"),
    ("__setitem__", "{0}[{1}] = {2}", "put set set_item set_at store"),
    ("__delitem__", "del {0}[{1}]", "delete remove del delete_at remove_at del_item remove_key"),
    ("__iter__", "list({0})", "iter iterate to_list as_list"),
    ("__ge__", "{0} >= {1}", "geq ge superset is_superset"),
    ("__le__", "{0} <= {1}", "leq le subset is_subset"),
    ("__gt__", "{0} > {1}", "gt greater greater_than"),
    ("__lt__", "{0} < {1}", "lt less less_than"),
    ("__eq__", "{0} == {1}", "eq equals equal"),
    ("__add__", "{0} + {1}", "plus add sum concat"),
    ("__sub__", "{0} - {1}", "minus sub subtract difference"),
    ("__mul__", "{0} * {1}", "times mul multiply prod product"),
    ("__neg__", "-{0}", "neg negate sym"),
    ("__or__", "{0} | {1}", "union"),
    ("__and__", "{0} & {1}", "intersection intersect"),
    ("__xor__", "{0} ^ {1}", "symmetric_difference"),
    ("__abs__", "abs({0})", "abs"),
]


class _Guess(NamedTuple):
    code: str
    function: Any = None  # What the code calls, where that is known.


def parameters_of(operation: Operation) -> tuple[Var, ...]:
    names = Names()
    return tuple(
        Var(names.fresh(*readable(each.name), snake_case(each.sort.name)), each.sort)
        for each in general_call(operation).operands
        if isinstance(each, Var)
    )


def python_names(operation: Operation) -> list[str]:
    """What a class may call the operation, the likeliest first."""
    name = snake_case(operation.name)
    names = [operation.name, name]
    if operation.home:  # `isEmptyBag` and `addFQ` only carry the sort's name to be unique.
        sort = operation.home.name.partition("[")[0]
        initials = "".join(re.findall("[A-Z]", sort)).lower()
        names.append(re.sub(f"_({re.escape(snake_case(sort))}|{initials})$", "", name))
    plain, capital = names[-1], operation.name[0].upper() + operation.name[1:]
    if operation.result == BOOL:
        names += [f"is_{plain}", f"is{capital}", plain.removeprefix("is_")]
    elif not operation.gives_state:
        names += [f"get_{plain}", f"get{capital}", plain.removeprefix("get_")]
    return list(dict.fromkeys(f"{each}_" if keyword.iskeyword(each) else each for each in names))


def by_convention(
    operation: Operation, target: Any, owner: type | None, names: Sequence[str] = ()
) -> Iterator[Spelling]:
    """The spellings that fit. `target` is what `Impl` names, and `owner` its objects' class.

    `names` are the spec's for the arguments, where it has any.
    """
    parameters = parameters_of(operation)
    arguments = [Argument(e.name, names[at] if names else "") for at, e in enumerate(parameters)]
    for code, function in _guesses(operation, arguments, target, owner):
        fragment = Fragment(f"await {code}" if inspect.iscoroutinefunction(function) else code)
        style = "is"
        if operation.changed is not None:
            style = "does" if only_changes(function) or not fragment.is_expression else "either"
        yield Spelling(operation, parameters, style, fragment, guessed=True)


def _guesses(
    operation: Operation, arguments: list[Argument], target: Any, owner: type | None
) -> Iterator[_Guess]:
    at = operation.receiver
    if at is None or inspect.ismodule(target):
        yield from _in_target(operation, arguments, target, owner)
    if at is None:
        if operation.result == operation.home or (operation.home is None and not owner):
            if callable(target) and (given := passed(target, arguments)) is not None:
                yield _Guess(f"Impl({given})", target)
        for name in (operation.name.upper(), snake_case(operation.name).upper()):
            if not arguments and hasattr(target, name):
                yield _Guess(f"Impl.{name}")
    elif owner:
        yield from _on_object(operation, arguments, at, owner)
    elif not inspect.ismodule(target):
        # Nothing is known of the class: the plainest reading stands.
        rest = [each.python for each in arguments]
        yield _Guess(f"{rest.pop(at)}.{snake_case(operation.name)}({', '.join(rest)})")


def _in_target(
    operation: Operation, arguments: list[Argument], target: Any, owner: type | None
) -> Iterator[_Guess]:
    """The functions and constants of a module, or the static ones of a class."""
    for name in python_names(operation):
        found = getattr(target, name, None)
        callable_here = not inspect.isclass(target) or is_static(target, name)
        if callable(found) and callable_here and (given := passed(found, arguments)) is not None:
            yield _Guess(f"Impl.{name}({given})", found)
        elif found is not None and not arguments and not callable(found):
            if not operation.gives_state or isinstance(found, owner or object):
                yield _Guess(f"Impl.{name}")


def _on_object(
    operation: Operation, arguments: list[Argument], at: int, owner: type
) -> Iterator[_Guess]:
    receiver, rest = arguments[at].python, arguments[:at] + arguments[at + 1 :]

    def by_name(name: str) -> Iterator[_Guess]:
        found = member(owner, name)
        if is_method(found):
            function, takes_self = getattr(owner, name, None), not is_static(owner, name)
            if (given := passed(function, rest, takes_self)) is not None:
                yield _Guess(f"{receiver}.{name}({given})", found)
            elif not takes_self and (given := passed(function, arguments)) is not None:
                yield _Guess(f"Impl.{name}({given})", found)
        elif not rest and found is not None:
            yield _Guess(f"{receiver}.{name}")

    # Getters and plain attributes are wilder guesses: `size` there may be anything, unlike `len`.
    names, own = python_names(operation), snake_case(operation.name)
    getters = [name for name in names if name.startswith("get") and snake_case(name) != own]
    yield from (each for name in names if name not in getters for each in by_name(name))
    for special, template in protocols_for(operation):
        if member(owner, special) is not None:
            yield _Guess(template.format(receiver, *(each.python for each in rest)))
    yield from (each for name in getters for each in by_name(name))
    attributes = [name for name in names if not rest and name in instance_attributes(owner)]
    yield from (_Guess(f"{receiver}.{name}") for name in attributes)


def protocols_for(operation: Operation) -> Iterator[tuple[str, str]]:
    names = [name.rstrip("_") for name in python_names(operation)]
    for special, template, meanings in PROTOCOLS:
        fits = template.count("{") == len(operation.arguments)
        if special in ("__setitem__", "__delitem__"):
            fits = fits and operation.changed is not None
        elif template == "len({0})":
            fits = fits and operation.result == INT
        if fits and set(meanings.split()) & set(names):
            yield special, template

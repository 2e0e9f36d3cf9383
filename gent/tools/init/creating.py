"""The lines that make an object, where a library spec's own would not make this class's."""

import gc
import re
import sys
from collections import abc
from contextlib import suppress
from functools import cache
from inspect import Parameter
from pathlib import Path
from typing import Any

from gent.binding.convention import parameters_of
from gent.binding.guarding import attempt
from gent.binding.inspection import is_method, member, signature
from gent.common.errors import error
from gent.common.names import snake_case
from gent.engine.guards.wall import walled
from gent.language.spec.model import Operation
from gent.tools.init.subjects import Subject

_SIZE = re.compile(r"(?i).*(size|len|cap|limit|max|count|burst|entries|items_?max).*|n")
_TIME = re.compile(r"(?i).*(ttl|time(out)?|seconds|age|life|expir|period|rate|window).*")
_CEILING = re.compile(r"(?i).*(max|capacity|limit|ttl|expir).*")
_PLACE = re.compile(r"(?i).*(path|file_?name|dir|directory|folder)|file|db|database|root")
PLENTY = "100_000"  # More than any test fills, or waits for.
_NUMERIC = ("", "int", "float")  # As `_type_name` gives them.
_PLAUSIBLE = (
    ("^str|name$", '"a"'),
    ("^bool", "False"),
    ("dict|mapping", "{}"),
    ("list|iterable|sequence|items|data|values|elements", "[]"),
    ("^int|^float", "1"),
)
_READ_ONLY = ((abc.Mapping, abc.MutableMapping, "{}"), (abc.Set, abc.MutableSet, "[]"))


def creator_lines(make: Operation, subject: Subject, is_bound: bool) -> list[str]:
    """`is_bound` says whether the library's line fits the signature. Empty if it will do."""
    settings = [each.name for each in parameters_of(make)]
    head = f"{make.name}({', '.join(settings)}) is Impl"
    parameters = _parameters(subject)
    if parameters is None:
        if settings or _can_be_made(subject.factory):
            return []
        return [f"{head}(...);  // TODO: give the arguments that the class needs."]
    given = _matched(parameters, make)
    if len(given) < len(settings):
        return []
    invented = {
        each.name: value
        for each in parameters
        if each.name not in given and (value := _invented(each, subject.owner))
    }
    in_order = list(given) == [each.name for each in parameters[: len(given)]]
    if is_bound and in_order and set(invented.values()) <= {"[]", "{}"}:
        return []
    arguments = _arguments(parameters, given | invented)
    line = f"{head}({arguments})"
    line += " unchecked;" if given and make.partial else ";"
    paths = [each for each in invented.values() if "tmp_path" in each]
    if PLENTY in invented.values():
        if _allocates_plenty(subject.factory, arguments, tuple(settings)):
            raise error(
                f"this spec has no limit, and `{subject.impl}` is too slow to make with a high one",
                hint="It allocates all its room at once. Choose a spec that has a capacity.",
            )
        line += "  // TODO: this spec has no such limit, so it is too large to be reached."
    elif len(invented) > len(paths):
        line += "  // TODO: check these arguments."
    if not paths:
        return [line]
    lines = ["fixture tmp_path;", line]
    if is_method(member(subject.owner, "close")):
        lines.append("finally(x) does x.close();")
    return lines


def takes_capacity(make: Operation, subject: Subject) -> bool:
    """False if the spec gives a capacity that no parameter looks meant for."""
    parameters = _parameters(subject)
    if parameters and [each.kind for each in make.arguments] == ["int"]:
        return bool(_matched(parameters, make)) or _is_the_only_number(parameters, make, subject)
    return True


def _is_the_only_number(parameters: list[Parameter], make: Operation, subject: Subject) -> bool:
    """A class that says what it is, and takes one number, takes the number that such things do."""
    first, *others = parameters
    is_a_count = type(first.default) is int and not _TIME.fullmatch(first.name)
    return is_a_count and not others and subject.says_it_is(snake_case(make.result.name))


def _parameters(subject: Subject) -> list[Parameter] | None:
    """The constructor's named ones. None for a native class, which does not show them."""
    try:
        parameters = signature(subject.factory).parameters.values()
    except ValueError:
        return None
    return [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def _matched(parameters: list[Parameter], make: Operation) -> dict[str, str]:
    """For some of the class's parameters, the spec's parameter that goes there."""
    values: dict[str, str] = {}
    numeric = [each for each in parameters if _type_name(each) in _NUMERIC]
    needed = [
        each
        for each in numeric
        if each.default is each.empty
        if not (_PLACE.fullmatch(each.name) or _TIME.fullmatch(each.name))
    ]
    for setting in parameters_of(make):
        pattern = _SIZE if setting.sort.kind == "int" else _TIME
        named = [each for each in numeric if pattern.fullmatch(each.name)]
        if free := [each.name for each in (*named, *needed) if each.name not in values]:
            values[free[0]] = setting.name
    return values


def _arguments(parameters: list[Parameter], values: dict[str, str]) -> str:
    arguments = []
    for each in parameters:
        if each.name in values:
            prefix = "" if each.kind is each.POSITIONAL_ONLY else f"{each.name}="
            arguments.append(prefix + values[each.name])
    return ", ".join(arguments)


def _invented(parameter: Parameter, owner: type) -> str | None:
    """None for an optional parameter that can be left as it is."""
    name, kind = parameter.name, _type_name(parameter)
    is_needed = parameter.default is parameter.empty
    # An optional `dir` is where to put a file, and must exist.
    if _PLACE.fullmatch(name) and (
        is_needed or (name != "dir" and parameter.default != ":memory:")
    ):
        return 'tmp_path / "data"' if "path" in kind else 'str(tmp_path / "data")'
    if not is_needed:
        is_low = type(parameter.default) in (int, float) and 0 < parameter.default < int(PLENTY)
        return PLENTY if is_low and _CEILING.fullmatch(name) else None
    if kind in _NUMERIC and (_SIZE.fullmatch(name) or _TIME.fullmatch(name)):
        return PLENTY
    for words, value in _PLAUSIBLE:
        if re.search(words, kind or name):
            return value
    # A collection that cannot be changed must be given its contents when it is made.
    for base, mutable, empty in _READ_ONLY:
        if issubclass(owner, base) and not issubclass(owner, mutable):
            return empty
    return "None"


def _type_name(parameter: Parameter) -> str:
    if parameter.annotation is parameter.empty:
        return ""
    text = getattr(parameter.annotation, "__name__", "")
    text = str(parameter.annotation) if text in ("", "Optional", "Union") else text
    return re.sub(r"typing\.|optional\[|\]$| \| none", "", text.lower())


@cache
def _allocates_plenty(factory: Any, arguments: str, variables: tuple[str, ...]) -> bool:
    """Whether an object is made for each free place. The tests make thousands of containers."""
    with attempt(), walled():
        names = {"Impl": factory, "tmp_path": Path.cwd(), **dict.fromkeys(variables, 1)}
        made = [eval(f"Impl({arguments})", names)]  # The first may also import modules.
        gc.collect()  # Or old garbage, freed meanwhile, would offset the count.
        before = sys.getallocatedblocks()
        made.append(eval(f"Impl({arguments})", names))
        return sys.getallocatedblocks() - before > int(PLENTY) // 2
    return False


def _can_be_made(factory: Any) -> bool:
    with attempt(), walled(), suppress(TypeError):
        factory()
        return True
    return False

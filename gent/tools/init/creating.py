"""The lines that make an object, where a library spec's own would not make this class's."""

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
from gent.engine.guards.wall import walled
from gent.language.spec.model import Operation
from gent.tools.init.subjects import Subject

_SIZE = re.compile(r"(?i).*(size|len|cap|limit|max|count|burst|entries|items_?max).*|n")
_TIME = re.compile(r"(?i).*(ttl|time(out)?|seconds|age|life|expir|period|rate|window).*")
_CEILING = re.compile(r"(?i).*(max|capacity|limit|ttl|expir).*")
_PLACE = re.compile(r"(?i).*(path|file_?name|dir|directory|folder)|file|db|database|root")
_PLENTY = "100_000"  # More than any test fills, or waits for.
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
    unused = {each.name: each.sort.kind for each in parameters_of(make)}
    head = f"{make.name}({', '.join(unused)}) is Impl"
    try:
        parameters = [
            each
            for each in signature(subject.factory).parameters.values()
            if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        ]
    except ValueError:
        if unused or _can_be_made(subject.factory):
            return []
        return [f"{head}(...);  // TODO: give the arguments that the class needs."]
    values = _matched(parameters, unused)
    if unused:
        return []
    given = dict(values)
    for each in parameters:
        if each.name not in values and (value := _invented(each, subject.owner)):
            values[each.name] = value
    invented = [value for name, value in values.items() if name not in given]
    in_order = list(given) == [each.name for each in parameters[: len(given)]]
    if is_bound and in_order and all(each in ("[]", "{}") for each in invented):
        return []
    arguments = [
        values[each.name]
        if each.kind is each.POSITIONAL_ONLY
        else f"{each.name}={values[each.name]}"
        for each in parameters
        if each.name in values
    ]
    line = f"{head}({', '.join(arguments)}){' unchecked' if given and make.partial else ''};"
    if _PLENTY in invented:
        if _allocates_plenty(subject.factory, ", ".join(arguments), tuple(given.values())):
            raise error(
                f"this spec has no limit, and `{subject.impl}` is too slow to make with a high one",
                hint="It allocates all its room at once. Choose a spec that has a capacity.",
            )
        line += "  // TODO: this spec has no such limit, so it is too large to be reached."
    elif any("tmp_path" not in each for each in invented):
        line += "  // TODO: check these arguments."
    if not any("tmp_path" in each for each in invented):
        return [line]
    closing = ["finally(x) does x.close();"] if is_method(member(subject.owner, "close")) else []
    return ["fixture tmp_path;", line, *closing]


def _matched(parameters: list[Parameter], unused: dict[str, str]) -> dict[str, str]:
    """For some of the class's parameters, the spec's. Those are taken out of `unused`."""
    values: dict[str, str] = {}
    needed = [each for each in parameters if each.default is each.empty]
    for name, kind in list(unused.items()):
        pattern = _SIZE if kind == "int" else _TIME
        named = [each for each in parameters if pattern.fullmatch(each.name)]
        others = [e for e in needed if not (_PLACE.fullmatch(e.name) or _TIME.fullmatch(e.name))]
        for each in (*named, *others):
            if each.name not in values and _type_name(each) in ("", "int", "float"):
                values[each.name] = name
                del unused[name]
                break
    return values


def _invented(parameter: Parameter, owner: type) -> str | None:
    """None for an optional parameter that can be left as it is."""
    name, kind = parameter.name, _type_name(parameter)
    is_needed = parameter.default is parameter.empty
    # An optional `dir` is where to put a file, and must exist.
    if _PLACE.fullmatch(name) and (
        is_needed or (name != "dir" and parameter.default != ":memory:")
    ):
        return 'tmp_path / "data"' if "path" in kind else 'str(tmp_path / "data")'
    is_limit = bool(_SIZE.fullmatch(name) or _TIME.fullmatch(name)) and kind in ("", "int", "float")
    if not is_needed:
        is_low = type(parameter.default) in (int, float) and 0 < parameter.default < 100_000
        return _PLENTY if is_low and _CEILING.fullmatch(name) else None
    if is_limit:
        return _PLENTY
    plausible = [value for words, value in _PLAUSIBLE if re.search(words, kind or name)]
    # A collection that cannot be changed must be given its contents when it is made.
    plausible += [empty for base, mutable, empty in _READ_ONLY if _is_only(owner, base, mutable)]
    return plausible[0] if plausible else "None"


def _is_only(owner: type, base: type, mutable: type) -> bool:
    return issubclass(owner, base) and not issubclass(owner, mutable)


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
        before = sys.getallocatedblocks()
        made.append(eval(f"Impl({arguments})", names))
        return sys.getallocatedblocks() - before > int(_PLENTY) // 2
    return False


def _can_be_made(factory: Any) -> bool:
    with attempt(), walled(), suppress(TypeError):
        factory()
        return True
    return False

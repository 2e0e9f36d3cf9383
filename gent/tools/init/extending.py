"""A spec that extends one of the library's, with the lines that the class needs."""

import inspect
import re
from dataclasses import dataclass, field
from pathlib import Path

from gent.binding.binder import bind
from gent.binding.convention import parameters_of
from gent.binding.hints import Unmatched, line_for
from gent.binding.inspection import is_method, member, method_accepts
from gent.common.errors import GentError, Source
from gent.common.names import Names
from gent.language.spec.checker import load
from gent.language.spec.finder import library
from gent.language.spec.model import Operation, Spec
from gent.tools.init.shapes import Shape

# What else classes call the library's operations. The forms that never wait come first.
_OTHER_NAMES = {
    "push": "put_nowait put add insert enqueue",
    "enqueue": "put_nowait put add offer write",
    "pop": "get_nowait extract_min delete_min poll take dequeue",
    "dequeue": "get_nowait get poll take read",
    "peek": "top find_min get_min first",
    "front": "first head",
    "size": "qsize",
}
_READ_BY = {"pop": "peek", "dequeue": "front"}
_SIZES = re.compile("size|len|cap|limit|max|count|ttl|time|seconds|^n$", re.IGNORECASE)


@dataclass
class Extension:
    name: str
    parent: str  # As the command line names it.
    base: Spec
    impl: str
    lines: list[str] = field(default_factory=list)
    hidden: int = 0

    @property
    def text(self) -> str:
        lines = self.lines or [f"// Lines here replace {self.parent}'s for the same operation."]
        return "\n".join(
            [
                f"// {self.impl} is held to the library's {self.parent}: "
                f"see `gent show {self.parent}`.",
                f"specification {self.name} extends {self.base.name}",
                "  // Operations, domains and axioms of your own go here.",
                "end specification",
                "",
                f"refinement {self.name}",
                *(f"  {line}" for line in lines),
                "end refinement\n",
            ]
        )


def extend(parent: str, shape: Shape, impl: str, name: str, path: Path) -> Extension:
    """Raises the binder's error if the class cannot be bound to this spec."""
    base = load(library()[parent])
    extension = Extension(name, parent, base, impl, _creators(base, shape))
    try:
        _bind(extension, path)
    except GentError as failure:
        for problem in failure.problems:
            if isinstance(problem, Unmatched) and problem.key in base.by_key:
                _mend(extension, shape, problem)
        _bind(extension, path)
    return extension


def _bind(extension: Extension, path: Path) -> None:
    bind(load(Source(str(path), extension.text)), [extension.impl], [], Names(), {})


def _creators(base: Spec, shape: Shape) -> list[str]:
    """A line for `make`, if the class needs arguments that the spec does not give it."""
    make, needs = base.by_key.get("make"), shape.needs
    if make is None:
        return []
    given = [each.name for each in parameters_of(make)]
    if not given and shape.hides_its_needs():
        return ["make() is Impl(...);  // TODO: give the arguments that the class needs."]
    by_name = [each for each in needs if each.kind is each.KEYWORD_ONLY]
    if len(needs) <= len(given) and not by_name:
        return []
    values = [*given, *map(_plausible, needs[len(given) :])]
    arguments = (
        value if each.kind is each.POSITIONAL_ONLY else f"{each.name}={value}"
        for each, value in zip(needs, values, strict=False)
    )
    line = f"make({', '.join(given)}) is Impl({', '.join(arguments)})"
    line += " unchecked;" if given else ";"
    return [f"{line}  // TODO: check these arguments." if len(needs) > len(given) else line]


def _plausible(parameter: inspect.Parameter) -> str:
    kind = getattr(parameter.annotation, "__name__", str(parameter.annotation)).lower()
    if kind in ("int", "float") or (kind == "_empty" and _SIZES.search(parameter.name)):
        return "100_000"  # As a capacity, it is more than any test fills.
    for words, value in (
        ("^str", '"a"'),
        ("^bool", "False"),
        ("dict|mapping", "{}"),
        ("list|iterable|sequence|items|data|values|elements", "[]"),
    ):
        if re.search(words, parameter.name if kind == "_empty" else kind):
            return value
    return "None"


def _mend(extension: Extension, shape: Shape, problem: Unmatched) -> None:
    """Add the line that answers one of the binder's complaints, if there is one."""
    operation = extension.base.by_key[problem.key]
    if line := _by_other_name(operation, shape):
        extension.lines.append(line)
    elif not operation.constructor:
        todo = f"TODO: to test it, write `{problem.line};`"
        extension.lines.append(f"hidden {operation.name};  // {todo}")
        extension.hidden += 1


def _by_other_name(operation: Operation, shape: Shape) -> str | None:
    owner, names = shape.owner, [each.name for each in parameters_of(operation)]
    for method in _OTHER_NAMES.get(operation.name, "").split():
        if is_method(member(owner, method)) and method_accepts(owner, method, len(names) - 1):
            line = line_for(operation, names, f"{names[0]}.{method}({', '.join(names[1:])})")
            if observer := _READ_BY.get(operation.name):
                line += f" returns {observer}({names[0]})"
            return f"{line};"
    return None

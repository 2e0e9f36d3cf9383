"""A spec that extends one of the library's, with the lines that the class needs."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from gent.binding.binder import bind
from gent.binding.convention import parameters_of
from gent.binding.hints import RejectsMocks, Unmatched, line_for
from gent.binding.inspection import is_method, member, method_accepts, signature
from gent.binding.model import Bindings, Spelling
from gent.binding.trials import KINDS_OF_VALUE
from gent.common.errors import GentError, Problem, Source
from gent.common.names import Names
from gent.language.spec.checker import load
from gent.language.spec.finder import library
from gent.language.spec.model import Operation, Refinement, Sort, Spec
from gent.language.syntax.parser import parse_lines
from gent.suite.invented import bind_accepted
from gent.tools.init.creating import PLENTY, creator_lines, takes_capacity
from gent.tools.init.peculiar import peculiar_lines
from gent.tools.init.subjects import Subject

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
VALUE = "value"  # The spec that any class with `==` can be held to.
_READ_BY = {"pop": "peek", "dequeue": "front"}
_MOST_ROUNDS = 5  # Of mending. The binder stops at the first stage that has errors.


@dataclass
class Extension:
    subject: Subject
    parent: str  # As the command line names it.
    base: Spec
    lines: list[str] = field(default_factory=list)
    hidden: int = 0  # The operations that the spec needs, and the class lacks.
    guesses: int = 0  # The operations that were bound to a method of another name.
    is_made_wrongly: bool = False  # A capacity goes to a parameter that is something else.
    left_out: list[str] = field(default_factory=list)  # The library's calls that it turns away.
    bindings: Bindings = field(default_factory=Bindings)

    @property
    def text(self) -> str:
        name, impl, parent = self.subject.name, self.subject.impl, self.parent
        lines = self.lines or [f"// Lines here replace {parent}'s for the same operation."]
        return "\n".join(
            [
                f"// {impl} is held to the library's {parent}: see `gent show {parent}`.",
                f"specification {name} extends {self.base.name}",
                "  // Operations, domains and axioms of your own go here.",
                "end specification",
                "",
                f"refinement {name}",
                *(f"  {line}" for line in lines),
                "end refinement\n",
            ]
        )

    @property
    def methods(self) -> dict[str, bool]:
        """Each public method of the class, and whether the tests call it."""
        return self.bindings.called.get(self.subject.impl, {})

    @property
    def called(self) -> set[str]:
        return {name for name, is_called in self.methods.items() if is_called}

    @property
    def axioms(self) -> set[str]:
        """Where each is written."""
        return {each.span.place for each in self.base.axioms}

    @property
    def creators(self) -> list[Operation]:
        makers = (each for each in self.base.operations if each.constructor)
        return [each for each in makers if each.result == self.base.main and each.changed is None]

    @property
    def bound_creators(self) -> list[Operation]:
        return [each for each in self.creators if self.bindings.first(each)]

    @property
    def is_claimed(self) -> bool:
        return self.subject.says_it_is(self.parent) and not self.is_made_blindly

    @property
    def is_made_blindly(self) -> bool:
        """A class that had to be given `None` for want of better may fail for that alone."""
        return self.parent != VALUE and self._has_argument("None")

    @property
    def ignores_a_limit(self) -> bool:
        return self._has_argument(PLENTY)

    def has_line_for(self, operation: Operation) -> bool:
        return any(line.startswith(f"{operation.name}(") for line in self.lines)

    def _has_argument(self, value: str) -> bool:
        return any(re.search(rf"Impl\(.*\b{value}\b", line) for line in self.lines)


def extend(parent: str, subject: Subject, path: Path) -> Extension:
    """Raises the binder's error if the class cannot be bound to this spec."""
    base = load(library()[parent])
    extension = Extension(subject, parent, base, list(peculiar_lines(subject, parent, base)))
    for _ in range(_MOST_ROUNDS):
        try:
            _bind(extension, path)
        except GentError as failure:
            mends = [list(_mends(extension, each)) for each in failure.problems]
            lines = [line for each in mends for line in each if line not in extension.lines]
            if not (all(mends) and lines):
                raise
        else:
            wanted = (*_creators(extension), *_annotated_values(extension))
            if not (lines := [each for each in wanted if each not in extension.lines]):
                return extension
        extension.lines += lines
    _bind(extension, path)
    return extension


def add_lines(extension: Extension, lines: list[str], path: Path) -> None:
    """Raises the binder's error, and changes nothing, if the class cannot be bound with them."""
    listed = {found[0] for each in lines if (found := re.match(r"\w+ in ", each))}
    kept = [each for each in extension.lines if not each.startswith(tuple(listed))]
    longer = replace(extension, lines=[*kept, *lines])
    _bind(longer, path)
    extension.lines, extension.bindings = longer.lines, longer.bindings


def _bind(extension: Extension, path: Path) -> None:
    base, source = extension.base, Source(str(path), "\n".join(extension.lines))
    own = [Refinement(base.main, parse_lines(source))] if extension.lines else []
    impls = [extension.subject.impl]
    extension.bindings = bind_accepted(
        base, own, lambda lines: bind(base, impls, lines, Names(), {})
    )


def _mends(extension: Extension, problem: Problem) -> Iterator[str]:
    """The lines that answer one of the binder's complaints."""
    if isinstance(problem, RejectsMocks):
        yield from (f"{line};" for line in problem.lines)
    elif isinstance(problem, Unmatched) and problem.key in extension.base.by_key:
        operation = extension.base.by_key[problem.key]
        if line := _by_other_name(operation, extension.subject.owner):
            extension.guesses += 1
            yield line
        elif operation.constructor and operation.changed is None:
            yield from creator_lines(operation, extension.subject, is_bound=False)
        elif not operation.constructor or operation in extension.base.entries:
            extension.hidden += 1
            yield f"hidden {operation.name};  // TODO: to test it, write `{problem.line};`"


def _creators(extension: Extension) -> list[str]:
    """Lines in place of the library's, where that one only passes the spec's arguments on."""
    subject = extension.subject
    if any(map(extension.has_line_for, extension.creators)):
        return []
    if not extension.bound_creators:
        for creator in extension.creators:
            if lines := creator_lines(creator, subject, is_bound=False):
                return lines
        return []
    creator = extension.bound_creators[0]
    spelling = extension.bindings.spellings[creator][0]
    match spelling.code.tree:
        case ast.Expr(ast.Call(_, arguments, keywords)) if extension.parent == VALUE:
            given = ", ".join(map(ast.unparse, [*arguments, *keywords]))
            head = f"{creator.name}({', '.join(each.name for each in spelling.parameters)})"
            extension.is_made_wrongly = not given  # All its objects would be alike.
            return ["// TODO: give arguments that are like yours.", f"{head} is Impl({given});"]
        case ast.Expr(ast.Call(_, arguments, [])):
            if list(map(ast.unparse, arguments)) == [each.name for each in spelling.parameters]:
                extension.is_made_wrongly = not takes_capacity(creator, subject)
                return creator_lines(creator, subject, is_bound=True)
    return []


def _by_other_name(operation: Operation, owner: type) -> str | None:
    names = [each.name for each in parameters_of(operation)]
    for method in _OTHER_NAMES.get(operation.name, "").split():
        if is_method(member(owner, method)) and method_accepts(owner, method, len(names) - 1):
            line = line_for(operation, names, f"{names[0]}.{method}({', '.join(names[1:])})")
            if observer := _READ_BY.get(operation.name):
                line += f" returns {observer}({names[0]})"
            return f"{line};"
    return None


def _annotated_values(extension: Extension) -> Iterator[str]:
    """Values in place of mocks, where a method is annotated to take text or numbers."""
    bindings = extension.bindings
    found: dict[Sort, str] = {}
    for spellings in bindings.spellings.values():
        sorts = {each.name: each.sort for each in spellings[0].parameters}
        for name, annotation in _annotations(spellings[0], extension.subject.owner):
            sort, kind = sorts.get(name), getattr(annotation, "__name__", annotation)
            if sort and sort.kind == "parameter" and kind in list(KINDS_OF_VALUE):
                if not (sort in bindings.pools and bindings.pools[sort].replaces_mocks):
                    found.setdefault(sort, f"{sort.name} in {KINDS_OF_VALUE[kind]};")
    yield from found.values()


def _annotations(spelling: Spelling, owner: type) -> Iterator[tuple[str, object]]:
    """For each name that a line passes straight to a method, that parameter's annotation."""
    match spelling.code.tree:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(), method), arguments)):
            pass
        case ast.Assign([ast.Subscript(ast.Name(), key)], value):
            method, arguments = "__setitem__", [key, value]
        case _:
            return
    with suppress(TypeError, ValueError):
        parameters = list(signature(member(owner, method)).parameters.values())[1:]
        for argument, parameter in zip(arguments, parameters, strict=False):
            yield ast.unparse(argument), parameter.annotation

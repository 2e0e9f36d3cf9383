"""Lines that only calls of the class can suggest, made on one small object before the tests run."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gent.binding.fragments import read_fragment
from gent.binding.guarding import attempt
from gent.binding.imports import Imports
from gent.binding.lines import gather
from gent.binding.model import Spelling
from gent.binding.targets import find_targets
from gent.binding.trials import Elements, Trial
from gent.common.errors import GentError, Problems
from gent.common.names import Names
from gent.engine.guards.wall import walled
from gent.language.spec.model import Operation, Sort
from gent.language.syntax import tree
from gent.tools.init.extending import Extension, add_lines
from gent.tools.init.refusals import refusal

_MIXED_CASE = ("k00X", "k01X", "k02X")


class _Folding(NamedTuple):
    """How a class treats text that differs only in case as one key."""

    sort: Sort
    shown: str  # What iterating gives for `k01X`.

    @property
    def keeps_case(self) -> bool:
        return self.shown == _MIXED_CASE[1]


def tailor(extension: Extension, path: Path) -> None:
    """Leave the extension as it is if the class cannot be bound with the new lines."""
    with suppress(GentError):
        if lines := list(_bits(_trial(extension))):
            add_lines(extension, lines, path)
    with suppress(GentError):
        left_out: list[str] = []
        if lines := list(_respelled(extension, _trial(extension), left_out)):
            add_lines(extension, lines, path)
            extension.left_out += left_out


def _trial(extension: Extension) -> Trial:
    spec, imports = extension.base, Imports(Names(), {})
    target = find_targets(spec, [extension.subject.impl], imports)[spec.main]
    namespace = imports.namespace | extension.bindings.run_imports()
    return Trial(spec, target, extension.bindings, namespace)


def _can_be_filled(trial: Trial, elements: Elements) -> bool:
    with attempt(), walled(), trial.object_after(len(trial.history), elements):
        return True
    return False


def _bits(trial: Trial) -> Iterator[str]:
    """For a class that takes none of the values that the binder offers, but takes 0 and 1."""
    if trial.history and not _can_be_filled(trial, trial.elements):
        for sort in trial.elements:
            if _can_be_filled(trial, {**trial.elements, sort: [0, 1]}):
                yield f"{sort.name} in [0, 1];"


def _respelled(extension: Extension, trial: Trial, left_out: list[str]) -> Iterator[str]:
    """An operation's lines again, less the refused ones, and with keys in the other case too."""
    if not trial.history:
        return
    if folding := _folding(trial):
        first, last = folding.shown[0], folding.shown[-1]
        yield "// The class ignores the case of a key, so some lines give it the other case."
        yield f"{folding.sort.name} in [f'{first}{{n:02}}{last}' for n in range(100)];"
    library = gather(extension.base, extension.base.refinements, Problems()).spellings
    for operation, spellings in extension.bindings.spellings.items():
        sources = [_source(each, library.get(operation, ()), trial) for each in spellings]
        if not all(sources) or extension.has_line_for(operation):
            continue
        kept, added, refused = [], [], []
        for spelling, line in zip(spellings, filter(None, sources), strict=True):
            if why := refusal(extension.subject.owner, trial, spelling):
                refused.append(f"// Not tested: `{spelling.code.text}` {why}.")
                left_out.append(spelling.code.text)
                continue
            kept.append(_written(line, spelling.code.text, trial))
            if folding and (key := _key_to_recase(spelling, folding)):
                recased = spelling.code.with_names({key: f"{key}.swapcase()"})
                added.append(_written(line, recased.text, trial))
        if refused or added:
            yield from refused
            yield from [*kept, *added] or [f"hidden {operation.name};"]


def _source(spelling: Spelling, lines: Sequence[tree.Spelling], trial: Trial) -> Any:
    """The library's line that it was read from, or None."""
    for line in lines:
        code = read_fragment(line.code, statement=True)
        if code.with_names({"Impl": trial.target.expression}).text == spelling.code.text:
            return line
    return None


def _written(line: tree.Spelling, code: str, trial: Trial) -> str:
    """The line on one row, with this code."""
    text, names = line.code.source.text, ", ".join(each.text for each in line.parameters)
    clauses = text[line.code.end : text.index(";", line.code.end)].split()
    head = f"{'optional ' if line.optional else ''}{line.name.text}({names})"
    code = code.replace(f"{trial.target.expression}(", "Impl(")
    code = code.replace(f"{trial.target.expression}.from", "Impl.from")
    return f"{' '.join([head, 'does' if line.does else 'is', code, *clauses])};"


def _folding(trial: Trial) -> _Folding | None:
    """One read that finds a key by its other case is enough, since another may have the bug."""
    sorts = [each for each in trial.history[-1].operation.arguments if each in trial.elements]
    if not sorts:
        return None
    elements, key = {**trial.elements, sorts[0]: _MIXED_CASE}, _MIXED_CASE[1]
    with attempt(), walled(), trial.object_after(2, elements) as subject:
        for name in ("__contains__", "__getitem__", "get"):
            with suppress(Exception):
                found, other, absent = (
                    _read(getattr(subject, name), each) for each in (key, key.swapcase(), "absent")
                )
                if found == other != absent:
                    (shown,) = map(str, subject)
                    return _Folding(sorts[0], shown) if shown.lower() == key.lower() else None
    return None


def _read(method: Any, key: str) -> Any:
    with suppress(KeyError):
        return method(key)
    return KeyError


def _key_to_recase(spelling: Spelling, folding: _Folding) -> str | None:
    """The key of a plain call of the class, unless the class would keep it in that case."""
    keys = [each.name for each in spelling.parameters if each.sort == folding.sort]
    if len(keys) != 1 or (folding.keeps_case and _may_add(spelling.operation)):
        return None
    statement: Any = spelling.code.tree
    match getattr(statement, "targets", [None])[0] or statement.value:
        case (
            ast.Call(ast.Attribute(ast.Name()), [ast.Name(name), *_])
            | ast.Subscript(ast.Name(), ast.Name(name))
            | ast.Compare(ast.Name(name), [ast.In()], [ast.Name()])
        ) if name == keys[0]:
            return name
    return None


def _may_add(operation: Operation) -> bool:
    return operation.gives_state and not operation.name.startswith(("remove", "discard", "pop"))

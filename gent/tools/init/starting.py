"""Choosing between the library and a draft."""

import inspect
from contextlib import suppress
from pathlib import Path
from typing import Any

from gent.binding.guarding import attempt
from gent.binding.imports import load_implementation
from gent.binding.inspection import declared_class, required_parameters
from gent.common.errors import GentError, error
from gent.common.names import identifier
from gent.language.spec.finder import Finder, library
from gent.tools.init.drafting import Draft
from gent.tools.init.extending import extend
from gent.tools.init.shapes import Shape, likely_specs


def first_spec(impl: str, path: Path, parent: str | None) -> tuple[str, str | None]:
    """The text of a spec for the class, and the name of the library spec that it extends."""
    factory = load_implementation(impl).target
    shape = Shape(_class_made_by(factory, impl), factory)
    name = _spec_name(impl)
    if parent:
        return extend(parent, shape, impl, name, path).text, parent
    for likely in likely_specs(shape):
        with suppress(GentError):
            extension = extend(likely, shape, impl, name, path)
            if 2 * extension.hidden < len(extension.base.operations):
                return extension.text, likely
    return Draft(shape, impl, name).text, None


def _class_made_by(factory: Any, impl: str) -> type:
    if declared := declared_class(factory):
        return declared
    if inspect.ismodule(factory):
        classes = [
            name
            for name, value in inspect.getmembers(factory, inspect.isclass)
            if value.__module__.startswith(factory.__name__) and not name.startswith("_")
        ]
        hint = f"Name one of its classes: {', '.join(classes)}." if classes else ""
        raise error(f"`{impl}` is a module, and `gent init` takes a class", hint=hint)
    with attempt():
        if not required_parameters(factory):
            return type(factory())
    hint = "Annotate its result, or name the class."
    raise error(f"gent cannot tell which class `{impl}` makes", hint=hint)


def _spec_name(impl: str) -> str:
    """The class's name, unless the library has it: a spec beside a file would hide that one."""
    name = identifier(impl.replace(":", ".").rpartition(".")[2])
    name = name[0].upper() + name[1:]
    finder = Finder()
    taken = {
        each.text
        for path in library().values()
        if name in path.read_text(encoding="utf-8")
        for spec in finder.load(path).specifications
        for each in (spec.name, *(sort.name for sort in spec.sorts))
    }
    return f"My{name}" if name in {*taken, "Element", "Key", "Value"} else name

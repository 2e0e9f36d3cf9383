"""Python for the user's classes, functions and constants, and the imports that it needs."""

import enum
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from gent.binding.imports import Implementation, Imports
from gent.common.names import Names


class Naming:
    def __init__(self, taken: Iterable[str], modules: Sequence[str]) -> None:
        self.names = Names([*taken, *modules])
        self.imports = Imports(self.names, {each: f"import {each}" for each in modules})
        self._named: dict[tuple[str, str], str] = {}

    def name(self, module: str, path: str = "") -> str:
        """An expression for a module, or for something in it."""
        if (module, path) not in self._named:
            attributes = tuple(filter(None, path.split(".")))
            found = Implementation(module, None, module, attributes)
            self._named[module, path] = self.imports.of_implementation(found)
        return self._named[module, path]

    def of_class(self, kind: type) -> str | None:
        """None for a class that no import reaches."""
        found: Any = sys.modules.get(kind.__module__)
        for attribute in kind.__qualname__.split("."):
            found = getattr(found, attribute, None)
        return self.name(kind.__module__, kind.__qualname__) if found is kind else None

    def of_exception(self, kind: type) -> str:
        return next(filter(None, map(self.of_class, kind.__mro__)))

    def of_constant(self, value: Any) -> str:
        """A literal, or a member of an enumeration."""
        if not isinstance(value, enum.Enum):
            return ascii(value)
        kind, name = self.of_class(type(value)), value._name_
        return f"{kind}.{name}" if name.isidentifier() else f"{kind}[{name!a}]"

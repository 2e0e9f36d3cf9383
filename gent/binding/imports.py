"""Importing the user's code, and naming it in the emitted file."""

import ast
import builtins
import importlib
import pkgutil
from collections.abc import Mapping
from types import ModuleType
from typing import Any, NamedTuple

from gent.binding.fragments import Fragment
from gent.common.errors import Span, error, nearest
from gent.common.names import Names


class Implementation(NamedTuple):
    """What `--impl` names: a class, a factory function or a module."""

    dotted: str
    target: Any
    module: str
    attributes: tuple[str, ...]


def load_implementation(dotted: str) -> Implementation:
    parts = dotted.replace(":", ".").split(".")
    if not all(part.isidentifier() for part in parts) or dotted.endswith(".py"):
        hint = "Name it as an import does: `mypkg.stack.Stack`, not a file's path."
        raise error(f"`{dotted}` is not the name of a class, function or module", hint=hint)
    if len(parts) == 1 and hasattr(builtins, dotted):
        parts.insert(0, "builtins")
    target, taken = import_module(parts[0], dotted), 1
    for index, part in enumerate(parts[1:], start=1):
        is_package = taken == index and hasattr(target, "__path__")
        # `pyrsistent.pmap` is the function, and `shop.cart.Cart` is in the module, whatever else.
        submodules = (
            [each.name for each in pkgutil.iter_modules(target.__path__)] if is_package else []
        )
        if part in submodules and (not hasattr(target, part) or index < len(parts) - 1):
            target, taken = import_module(".".join(parts[: index + 1]), dotted), index + 1
        elif hasattr(target, part):
            target = getattr(target, part)
        else:
            public = [name for name in (*dir(target), *submodules) if not name.startswith("_")]
            raise error(f"`{'.'.join(parts[:index])}` has no `{part}`", hint=nearest(part, public))
    if not callable(target) and not isinstance(target, ModuleType):
        raise error(f"`{dotted}` is not a class, a function or a module")
    return Implementation(dotted, target, ".".join(parts[:taken]), tuple(parts[taken:]))


def import_module(name: str, wanted: str) -> Any:
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as failure:
        hint = ""
        if isinstance(failure, ModuleNotFoundError) and failure.name == name:
            hint = "gent looks in the current folder, its src/, and the installed packages."
        raise error(f"cannot import `{wanted}`: {describe(failure)}", hint=hint) from None


def describe(failure: BaseException) -> str:
    return f"{type(failure).__name__}: {failure}"


class Imports:
    """The emitted file's imports of the user's code, renamed where gent has taken the name."""

    def __init__(self, names: Names, own: Mapping[str, str]) -> None:
        self.names = names
        self.statements = dict(own)  # By the name that each one binds.
        self.renamed: dict[str, str] = {}
        self.namespace: dict[str, Any] = {}
        self.used: list[str] = []

    def of_implementation(self, implementation: Implementation) -> str:
        """An expression for it."""
        module, attributes = implementation.module, implementation.attributes
        if module == "builtins" and attributes:
            return ".".join(attributes)
        if attributes:
            return ".".join([self._add(f"from {module} import ", attributes[0]), *attributes[1:]])
        package, _, last = module.rpartition(".")
        return self._add(f"from {package} import " if package else "import ", last)

    def add_line(self, line: Fragment, span: Span) -> None:
        statement = line.tree
        assert isinstance(statement, ast.Import | ast.ImportFrom)
        prefix = "import "
        if isinstance(statement, ast.ImportFrom):
            if statement.level or statement.names[0].name == "*":
                raise error("name the module in full, and each name that you import", span)
            prefix = f"from {statement.module} import "
        for alias in statement.names:
            wish = alias.asname or alias.name.partition(".")[0]
            try:
                if "." in alias.name and not alias.asname:
                    self.renamed[wish] = self._add_package(alias.name, wish)
                else:
                    self.renamed[wish] = self._add(prefix, alias.name, wish)
            except (Exception, SystemExit) as failure:
                raise error(f"this import fails: {describe(failure)}", span) from None

    def evaluate(self, expression: Fragment, span: Span | None, what: str) -> Any:
        try:
            return eval(expression.text, self.namespace)
        except Exception as failure:
            raise error(f"cannot work out {what}: {describe(failure)}", span) from None

    def _add(self, prefix: str, name: str, wish: str = "") -> str:
        wish = wish or name

        def statement(bound: str) -> str:
            return f"{prefix}{name}" if bound == name else f"{prefix}{name} as {bound}"

        bound = next(
            (each for each, text in self.statements.items() if text == statement(each)), None
        )
        bound = bound or self.names.uncollected(wish)
        self.statements[bound] = statement(bound)
        self._run(statement(bound))
        return bound

    def _add_package(self, dotted: str, top: str) -> str:
        bound = self._add("import ", top)
        if bound == top:
            self.used.remove(f"import {top}")
            self._run(f"import {dotted}")
        else:
            self._run(f"import {dotted} as {self.names.fresh(dotted.replace('.', '_'))}")
        return bound

    def _run(self, statement: str) -> None:
        exec(statement, self.namespace)  # noqa: S102
        self.used.append(statement)

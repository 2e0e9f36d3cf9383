"""Values, classes and calls as Python text. An argument is text, made anew for each use."""

import inspect
import math
import re
import sys
from collections.abc import Sequence
from inspect import Parameter
from types import CodeType
from typing import Any

from gent.binding.fragments import operand
from gent.binding.imports import Implementation, Imports
from gent.common.names import Names
from gent.contracts.routines import OPERATORS, Routine
from gent.emit.harness import harness
from gent.runtime.contracts import may_raise

Row = tuple[str, ...]  # One argument for each parameter that is given a value.

_MOST_YIELDED = 1000


def literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


class Speller:
    """Keeps the emitted file's top-level names, and evaluates text as that file will."""

    def __init__(self) -> None:
        self.names = Names(harness().names)
        self.imports = Imports(self.names, harness().imports)
        self.namespace = self.imports.namespace
        self.namespace["may_raise"] = may_raise
        self.definitions: list[str] = []
        self._named: dict[tuple[str, str], str] = {}
        self._compiled: dict[str, CodeType] = {}

    def name(self, module: str, path: str = "") -> str:
        """An expression for something in a module, which the file then imports."""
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

    def define(self, definition: str) -> None:
        self.definitions.append(definition)
        exec(definition, self.namespace)  # noqa: S102

    def evaluate(self, text: str) -> Any:
        if text.isdecimal():  # Most are, and compiling each would cost more than calling with it.
            return int(text)
        if text not in self._compiled:
            self._compiled[text] = compile(text, "<argument>", "eval")
        return eval(self._compiled[text], self.namespace)

    def run(self, statement: str, scope: dict[str, Any]) -> Any:
        """The statement's value, if it has one."""
        if statement not in self._compiled:
            try:
                self._compiled[statement] = compile(statement, "<call>", "eval")
            except SyntaxError:
                self._compiled[statement] = compile(statement, "<call>", "exec")
        return eval(self._compiled[statement], self.namespace, scope)

    def builds_object(self, text: str) -> bool:
        """Whether evaluating the text may run the user's code."""
        called = re.findall(r"(?<![\w.])(\w+)[\w.]*\(", text)
        return any(name in self.namespace for name in called)

    def call(self, routine: Routine, parameters: Sequence[Parameter], row: Row, target: str) -> str:
        """A statement. `target` is the receiver, or else the function or class that is called."""
        if routine.kind == "getter":
            return f"_ = {target}.{routine.name}"
        if routine.kind == "setter":
            return f"{target}.{routine.name} = {row[0]}"
        template = OPERATORS.get(routine.name, "") if routine.has_receiver else ""
        if template.count("{") == len(row) + 1:
            text = template.format(target, *map(operand, row))
        else:
            callee = f"{target}.{routine.name}" if routine.has_receiver else target
            text = f"{callee}({_arguments(routine, parameters, row)})"
        if inspect.iscoroutinefunction(routine.body):
            return f"{self.name('asyncio')}.run({text})"
        if inspect.isgeneratorfunction(routine.body) and " = " not in template:
            return f"list({self.name('itertools', 'islice')}({text}, {_MOST_YIELDED}))"
        return text

    def allowing(self, routine: Routine, statement: str) -> str:
        """The statement, free to raise what the routine declares."""
        kinds = [self._of_exception(each) for each in routine.declared]
        return f"with may_raise({', '.join(kinds)}):\n    {statement}" if kinds else statement

    def _of_exception(self, kind: type) -> str:
        return next(filter(None, map(self.of_class, kind.__mro__)))


def _arguments(routine: Routine, parameters: Sequence[Parameter], row: Row) -> str:
    written, in_order = [], True
    for parameter, expected, text in zip(parameters, routine.parameters, row, strict=False):
        in_order = in_order and parameter is expected
        if parameter.kind is Parameter.VAR_POSITIONAL:
            written.append(f"*{text}")
        elif in_order and parameter.kind is not Parameter.KEYWORD_ONLY:
            written.append(text)
        else:
            written.append(f"{parameter.name}={text}")
    return ", ".join(written)

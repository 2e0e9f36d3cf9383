"""Reproductions: a failing trace as Python that can be pasted. Each is run before it is shown."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from itertools import product
from typing import Any, NamedTuple

import pytest

from .findings import Finding
from .guards.limits import Overrun, limited
from .guards.wall import Blocked
from .printing import filled, python
from .programs import Call, Step, compacted
from .rendering import Renderer, substituted
from .running import Session
from .sorts import Elements, Mock, Ordered
from .sorts.containers import with_parts

Plain = Callable[[Any], Any]
# Numbers that stand for mocks, so that a script needs none: each keeps one of their quirks.
_PLAIN: list[Plain] = [lambda e: e.rank, hash, lambda e: e.rank + 1 if e else 0]
_ALWAYS_THERE = ("import pytest", "import math", "import collections", "import asyncio")
_ENGINE = "import gent.engine as gent"


class Script(NamedTuple):
    text: str
    call: str  # The one that fails.
    is_confirmed: bool  # Whether it was run, and failed in the same way.
    happened: str  # What the call did, with mocks written as the script has them.


def reproduce(session: Session, finding: Finding) -> Script:
    writer = Writer(session, finding)
    for plain in writer.plain_values():
        for turning in (False, True) if session.system.awaits else (False,):
            if writer.fails(plain, turning):
                return writer.script(plain, turning, is_confirmed=True)
    return writer.script(None, turning=False, is_confirmed=False)


class Writer:
    def __init__(self, session: Session, finding: Finding) -> None:
        self.session, self.system, self.finding = session, session.system, finding
        self.given = vars(self.system.namespace.get("given", Exception()))
        sorts = (s for each in self.system.methods for s in (*each.sorts, each.result))
        self.elements = {s.label: s for s in with_parts(sorts) if isinstance(s, Elements)}
        steps: list[Any] = compacted(finding.trace)
        if isinstance(steps[-1], Call):
            check = getattr(finding.failure, "check", None)
            steps[-1] = steps[-1]._replace(check=check, target=None)
            if steps[-1].method.style == "gives" and check is None:
                steps[-1] = steps[-1]._replace(target=steps[-1].uses[0])
        self.renderer = renderer = Renderer(self.system, self.elements)
        self.setup = renderer.render(steps[:-1])
        self.last = renderer.step(steps[-1])
        self.call = _shown(steps[-1], self.last, renderer)
        self.cleanups = [
            renderer.code(
                code,
                step.method,
                (),
                renderer.helpers[step.target] | {code.parameters[0]: renderer.names[step.target]},
            )
            for step in {
                e.target: e for e in steps[:-1] if getattr(e, "target", None) in renderer.names
            }.values()
            if (code := self.system.cleanups.get(step.method.result))
        ]

    def plain_values(self) -> Iterator[Plain | None]:
        """The ways to write mocks as numbers that keep equality and order, and then None."""
        mocks = {
            (step.method.sorts[at].name, arg): value
            for step in self.finding.trace
            if isinstance(step, Call)
            for at, arg in enumerate(step.args)
            if isinstance(value := step.method.sorts[at].to_python(arg), Mock)
        }
        some = list(mocks.values())[:40]
        if all(_has_only_order(sort.mock) for sort in self.elements.values() if sort.mock):
            for way in _PLAIN:
                if all(_agree(a, b, way) for a, b in product(some, some) if type(a) is type(b)):
                    yield way
        yield None

    def fails(self, plain: Plain | None, turning: bool) -> bool:
        failure = self.finding.failure
        if not self.finding.repeats:
            return False
        setup, last, cleanups = (
            self.spelled(e, plain) for e in (self.setup, self.last, self.cleanups)
        )
        reached = "reached_the_end = True"
        names = ", ".join(["reached_the_end", *self.given])
        body = [f"global {names}", *self._lines(setup, turning), reached, python(*last)]
        guarded = ["try:", _indented(body), "finally:", _indented([python(*cleanups) or "pass"])]
        imports = self.imports([*setup, *last, *cleanups], turning)
        lines = [*imports, *self._in_main(guarded, always=True)]
        lines = [each for each in lines if each != _ENGINE]  # gent itself may not be installed.
        namespace = {**self.given, "gent": sys.modules[__package__]}
        try:
            with ExitStack() as stack:
                if isinstance(failure, Overrun):
                    stack.enter_context(limited(lambda: 0, 0.2))
                self.session.calls += 1
                exec(compile("\n".join(lines), "<reproduction>", "exec"), namespace)  # noqa: S102
        except (Exception, pytest.fail.Exception, Overrun, Blocked) as raised:
            return "reached_the_end" in namespace and self._is_same(raised)
        finally:
            if self.session.wall:
                self.session.wall.empty()
        return False

    def _is_same(self, raised: BaseException) -> bool:
        failure = self.finding.failure
        if isinstance(failure, Overrun):
            return isinstance(raised, Overrun)
        if failure.__cause__ is not None:
            return type(raised) is type(failure.__cause__)
        return isinstance(raised, AssertionError | pytest.fail.Exception)

    def script(self, plain: Plain | None, turning: bool, is_confirmed: bool) -> Script:
        statements = self.spelled([*self.setup, *self.last], plain)
        for node in (node for each in statements for node in ast.walk(each)):
            if isinstance(node, ast.Call):  # Any temporary folder will do outside a test.
                node.keywords = [e for e in node.keywords if python(e) != "dir=tmp_path"]
        used = _names(statements)
        notes = [f"# {name} is your pytest fixture." for name in self.given if name in used]
        lines = self._lines(statements, turning)
        if "gent.FakedTime()" in python(*statements):  # Pasted into a test, it must spoil no other.
            lines = ["try:", _indented(lines), "finally:", _indented(["gent.restore_time()"])]
        body = self._in_main(lines, always=False)
        text = "\n".join([*self.imports(statements, turning), *notes, *body])
        call = python(*self.spelled([self.call], plain))

        def spell(mock: re.Match[str]) -> str:
            return python(*self.spelled(ast.parse(mock[0]).body, plain))

        labels = "|".join(label for label, sort in self.elements.items() if sort.mock) or "(?!)"
        happened = re.sub(rf"\b({labels})\[\d+\]", spell, str(self.finding.failure))
        return Script(text, call, is_confirmed, happened)

    def _lines(self, statements: list[ast.stmt], turning: bool) -> list[str]:
        """With `turning`, the event loop runs between calls, as it does in a test."""
        lines = []
        for statement in statements:
            if isinstance(statement, ast.For) and isinstance(statement.iter, ast.List):
                items = map(python, statement.iter.elts)
                head = filled(f"for {python(statement.target)} in [", items, "]:")
                lines += [head, _indented([python(*statement.body)])]
            else:
                lines.append(python(statement))
            if turning:
                lines.append("await asyncio.sleep(0)")
        return lines

    def _in_main(self, lines: list[str], always: bool) -> list[str]:
        if self.system.awaits:
            return ["async def main():", _indented(lines), self._running_main()]
        return ["def main():", _indented(lines), "main()"] if always else lines

    def _running_main(self) -> str:
        has_clock = any("clock" in each for each in self.system.collaborators.values())
        return "gent.run_by_the_clock(main())" if has_clock else "asyncio.run(main())"

    def spelled(self, statements: list[ast.stmt], plain: Plain | None) -> list[ast.stmt]:
        """With mocks and fixtures as a script names them."""
        elements, given = self.elements, self.given

        class Spell(ast.NodeTransformer):
            def visit_Subscript(self, node: ast.Subscript) -> Any:
                sort = elements.get(getattr(node.value, "id", ""))
                rank = getattr(node.slice, "value", None)
                if sort is None or not sort.mock or rank in sort.given:
                    return self.generic_visit(node)
                if plain is None:
                    return ast.Call(ast.Name(sort.mock.__name__), [node.slice], [])
                return ast.Constant(plain(sort[rank])) if type(rank) is int else node.slice

            def visit_Attribute(self, node: ast.Attribute) -> Any:
                if getattr(node.value, "id", "") != "given":
                    return self.generic_visit(node)
                return ast.Name(given["Impl_name"] if node.attr == "Impl" else node.attr)

        return [Spell().visit(ast.parse(python(each)).body[0]) for each in statements]

    def imports(self, statements: list[ast.stmt], turning: bool = False) -> list[str]:
        used, definitions = _names(statements), []
        if turning:
            used.add("asyncio")
        if self.system.awaits:
            used |= _names(ast.parse(self._running_main()).body)
        for sort in self.elements.values():
            if sort.mock and sort.mock.__name__ in used:
                bases = [Mock, Ordered] if issubclass(sort.mock, Ordered) else [Mock]
                definitions += [_source(each, self.elements) for each in (*bases, sort.mock)]
        found = []
        for text in reversed(dict.fromkeys([*_ALWAYS_THERE, _ENGINE, *self.system.imports])):
            statement = ast.parse(text).body[0]
            if _bound_by(statement) in used:
                found.append(text)
                used |= _names([statement])
        return [*reversed(found), *dict.fromkeys(definitions)]


def _shown(step: Step, rendered: list[ast.stmt], renderer: Renderer) -> ast.stmt:
    if isinstance(step, Call):
        return renderer.expression(step)
    last = rendered[-1]
    return ast.Expr(last.test) if isinstance(last, ast.Assert) else last


def _has_only_order(mock: type) -> bool:
    return not any(
        callable(each) or isinstance(each, property)
        for name, each in vars(mock).items()
        if name.startswith("__") and name not in ("__ge__", "__annotate_func__")
    )


def _agree(one: Any, other: Any, way: Plain) -> bool:
    if (one == other) != (way(one) == way(other)):
        return False
    return not isinstance(one, Ordered) or (one >= other) == (way(one) >= way(other))


def _source(kind: type, elements: dict[str, Elements]) -> str:
    """A class as a script has it: with no annotations, and with nothing of the engine's."""
    text = "class Unknown: pass"
    with suppress(OSError, TypeError):
        text = textwrap.dedent(inspect.getsource(kind))
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.ClassDef):
            node.bases = [ast.Name(each.__name__) for each in kind.__bases__ if each is not object]
            node.body = [each for each in node.body if not isinstance(each, ast.Expr)]
    text = python(substituted(tree, {})).replace("\n\n", "\n")
    for label, sort in elements.items():
        if sort.mock and f"return {label}[" in text:
            lines = [
                f"{line.replace(f'return {label}[', f'return {sort.mock.__name__}(')[:-1]})"
                if f"return {label}[" in line
                else line
                for line in text.splitlines()
            ]
            text = "\n".join(lines)
    return text


def _names(statements: list[ast.stmt]) -> set[str]:
    return {node.id for each in statements for node in ast.walk(each) if isinstance(node, ast.Name)}


def _bound_by(statement: Any) -> str:
    if isinstance(statement, ast.Assign):
        return python(statement.targets[0])
    alias = statement.names[0]
    return str(alias.asname or alias.name.partition(".")[0])


def _indented(lines: list[str]) -> str:
    return textwrap.indent("\n".join(lines), "    ")

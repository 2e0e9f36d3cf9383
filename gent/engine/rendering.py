"""Programs as Python trees, for the tests that gent writes and for reproductions."""

import ast
import builtins
import keyword
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, groupby
from typing import Any

from .methods import Code, Method, System
from .programs import Call, Check, Compare, Gives, Hole, Program, Raises
from .sorts import Elements, Integers, Sort
from .sorts.base import call_of
from .sorts.containers import with_parts

_SHORTEST_LOOP = 6


class Renderer:
    """Names the objects of one program. A step of another kind has a `render` method of its own."""

    def __init__(self, system: System, taken: Iterable[str] = ()) -> None:
        self.system = system
        self.taken = {*taken, *system.namespace, "pytest"}
        self.names: dict[int, str] = {}
        self.helpers: dict[int, dict[str, str]] = {}  # The names of each object's collaborators.

    def render(
        self, program: Program, wrap: Callable[[Any], Any] = lambda step: step
    ) -> list[ast.stmt]:
        """`wrap` gives the step to write in a step's place."""
        statements: list[ast.stmt] = []
        at = 0
        while at < len(program):
            length, period = repetition(program, at)
            if length < _SHORTEST_LOOP * period:
                statements += self.step(wrap(program[at]))
                at += 1
            else:
                statements += self._loop(program[at : at + length], period, wrap)
                at += length
        return statements

    def step(self, step: Any) -> list[ast.stmt]:
        if isinstance(step, Compare):
            right = "object()" if step.right is None else self.names[step.right]
            return ast.parse(f"assert {step.claim.format(self.names[step.left], right)}").body
        if not isinstance(step, Call):
            rendered: list[ast.stmt] = step.render(self)
            return rendered
        method, before = step.method, list[ast.stmt]()
        helpers = self._helpers_for(step, before)
        statement = self.code(method.code, method, step.args, helpers)
        style = step.style or method.style
        if step.keeps and not step.check and isinstance(statement, ast.Expr):
            *kept, statement = self._keeping(step, statement.value)
            before += kept
        if not method.gives_object or isinstance(step.check, Raises):
            return [*before, checked(statement, step.check)]
        if step.check and style != "is":
            style = "does"
        return [*before, *self._making(step, style, checked(statement, step.check), helpers)]

    def expression(self, call: Call) -> ast.stmt:
        """The call alone, with nothing assigned or checked."""
        return self.code(call.method.code, call.method, call.args, self._helpers_for(call, []))

    def code(self, code: Code, method: Method, args: Any, helpers: Mapping[str, str]) -> ast.stmt:
        values: dict[str, ast.expr] = {name: ast.Name(each) for name, each in helpers.items()}
        for name, sort, arg in zip(code.parameters, method.sorts, args, strict=False):
            values[name] = self.value(sort, arg)
        statement: ast.stmt = substituted(code.parse(), values)
        return statement

    def value(self, sort: Sort, value: Any) -> ast.expr:
        if isinstance(value, Hole):
            return value.expression
        return ast.Name(self.names[value]) if sort.is_object else sort.to_ast(value)

    def fresh(self, wish: str) -> str:
        options = (f"{wish}{number if number > 1 else ''}" for number in count(1))
        name = next(
            each
            for each in options
            if each not in self.taken
            and not keyword.iskeyword(each)
            and not hasattr(builtins, each)
        )
        self.taken.add(name)
        return name

    def name_for(self, number: int, sort: Sort) -> str:
        """The name to assign: the number's own, unless another number still goes by it."""
        others = [name for each, name in self.names.items() if each != number]
        if number not in self.names or self.names[number] in others:
            initial = re.sub(r"[\W\d_]", "", sort.name)[:1].lower()
            self.names[number] = self.fresh(initial if initial not in ("", "l") else "x")
        return self.names[number]

    def _keeping(self, call: Call, result: ast.expr) -> list[ast.stmt]:
        """The call, with the opaque values in its result assigned to their names."""
        (sort, number, path), *others = call.keeps
        if not others and path == "{}":
            return [ast.Assign([sort.to_ast(number)], result)]
        name = self.fresh("result")
        statements: list[ast.stmt] = [ast.Assign([ast.Name(name)], result)]
        for sort, number, path in call.keeps:
            part = ast.parse(path.format(name), mode="eval").body
            statements.append(ast.Assign([sort.to_ast(number)], part))
        return statements

    def _making(
        self, call: Call, style: str, statement: Any, helpers: dict[str, str]
    ) -> Iterator[ast.stmt]:
        method = call.method
        assert method.result is not None
        receiver = None if method.receiver is None else self.names[call.args[method.receiver]]
        if call.target is None or isinstance(statement, ast.Assert):
            yield statement
            name = receiver
        elif receiver and style in ("does", "gives"):
            yield statement
            if style == "gives" and method.gives:
                successor: Any = self.code(method.gives, method, call.args, helpers)
                yield ast.Assign([ast.Name(receiver)], successor.value)
            name = receiver
        else:
            value = statement.value
            if style == "either" and receiver:
                value = call_of("gent.state_after", ast.Name(receiver), value)
            name = self.name_for(call.target, method.result)
            yield ast.Assign([ast.Name(name)], value)
        if call.target is not None and name:
            self.names[call.target], self.helpers[call.target] = name, helpers

    def _helpers_for(self, call: Call, before: list[ast.stmt]) -> dict[str, str]:
        method = call.method
        helpers = (
            {} if method.receiver is None else self.helpers.get(call.args[method.receiver], {})
        )
        if method.result in self.system.collaborators and method.result is not method.owner:
            helpers = dict(helpers)
            for name, code in self.system.collaborators[method.result].items():
                made: Any = self.code(code, method, (), helpers)
                helpers[name] = self.fresh(name)
                before.append(ast.Assign([ast.Name(helpers[name])], made.value))
        return helpers

    def _loop(
        self, steps: Sequence[Any], period: int, wrap: Callable[[Any], Any]
    ) -> list[ast.stmt]:
        laps, body = len(steps) // period, []
        counter = self.fresh("n")
        columns: list[tuple[str, ast.expr]] = []
        for start, step in enumerate(steps[:period]):
            args = list(step.args)
            for at, sort in enumerate(step.method.sorts):
                column = [each.args[at] for each in steps[start::period]]
                if len(set(column)) == 1:
                    continue
                if (counted := _counted(sort, column, counter)) is None:
                    values = ast.List([sort.to_ast(each) for each in column])
                    columns.append((self.fresh(step.method.code.parameters[at]), values))
                    counted = ast.Name(columns[-1][0])
                args[at] = Hole(counted)
            body += self.step(wrap(step._replace(args=tuple(args))))
        names = {node.id for each in body for node in ast.walk(each) if isinstance(node, ast.Name)}
        self.taken -= {counter, *(name for name, _ in columns)}
        if counter in names or not columns:
            columns.insert(
                0, (counter if counter in names else "_", call_of("range", ast.Constant(laps)))
            )
        if len(columns) == 1:
            return [ast.For(ast.Name(columns[0][0]), columns[0][1], body, [])]
        target = ast.Name(", ".join(name for name, _ in columns))
        return [ast.For(target, call_of("zip", *(each for _, each in columns)), body, [])]


def repetition(program: Program, start: int) -> tuple[int, int]:
    """How many steps from `start` on go round one short cycle of calls, and the cycle's length."""

    def outline(step: Any) -> Any:
        if not isinstance(step, Call) or step.check or any(isinstance(a, Hole) for a in step.args):
            return None
        if step.keeps:
            return None
        if step.target is not None and step.target not in step.uses:
            return None
        return step.method, step.uses, step.target, step.style

    for period in (1, 2, 3):
        cycle, end = [outline(each) for each in program[start : start + period]], start
        while None not in cycle and [outline(e) for e in program[end : end + period]] == cycle:
            end += period
        if end - start >= _SHORTEST_LOOP * period:
            return (
                _before_a_plain_run(program, start, end) if period == 1 else (end - start, period)
            )
    return 1, 1


def _before_a_plain_run(program: Program, start: int, end: int) -> tuple[int, int]:
    """A run of the very same call reads best as a loop of its own."""
    at = start
    for _, group in groupby(program[start:end]):
        length = len(list(group))
        if length >= _SHORTEST_LOOP:
            return (at - start or length), 1
        at += length
    return end - start, 1


def _counted(sort: Sort, column: list[Any], counter: str) -> ast.expr | None:
    """Python for values that go up or down in equal steps with the counter."""
    is_mock = isinstance(sort, Elements) and sort.mock
    if not (is_mock or isinstance(sort, Integers)):
        return None
    first, stride = column[0], column[1] - column[0]
    if any(value != first + at * stride for at, value in enumerate(column)):
        return None
    scaled = counter if abs(stride) == 1 else f"{abs(stride)} * {counter}"
    number = (
        scaled if first == 0 and stride > 0 else f"{first} {'+' if stride > 0 else '-'} {scaled}"
    )
    return ast.parse(f"{sort.name}[{number}]" if is_mock else number, mode="eval").body


def checked(statement: Any, check: Check | None) -> ast.stmt:
    if check is None:
        plain: ast.stmt = statement
        return plain
    if isinstance(check, Raises):
        names = ", ".join(check.exceptions)
        kinds = ast.Name(names if len(check.exceptions) == 1 else f"({names})")
        return ast.With([ast.withitem(call_of("pytest.raises", kinds))], [statement])
    if not isinstance(check, Gives):
        condition = ast.parse(check.condition, mode="eval").body
        return ast.Assert(substituted(condition, {"result": statement.value}))
    sort, result = check.sort, statement.value
    if check.part is not None:
        result = ast.Subscript(result, ast.Constant(check.part))
    wanted = check.value.expression if isinstance(check.value, Hole) else sort.to_ast(check.value)
    test = sort.comparison(result, wanted)
    if any(each.has_other_forms for each in with_parts([sort])):
        test = call_of("gent.matches", result, wanted)
    if not check.negated:
        return ast.Assert(test)
    match test:
        case ast.Compare(left, [ast.Eq()], right):
            return ast.Assert(ast.Compare(left, [ast.NotEq()], right))
        case ast.UnaryOp(ast.Not(), inner):
            return ast.Assert(inner)
    return ast.Assert(ast.UnaryOp(ast.Not(), test))


def substituted(tree: Any, values: Mapping[str, ast.expr]) -> Any:
    """The tree with expressions in place of names. Its own variables give way to theirs."""
    theirs = {n.id for each in values.values() for n in ast.walk(each) if isinstance(n, ast.Name)}
    own = {
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and isinstance(getattr(node, "ctx", None), ast.Store))
    }
    renamed = {name: f"{name}_" for name in own & theirs if name not in values}

    class Substitute(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return values.get(node.id) or ast.Name(renamed.get(node.id, node.id))

        def visit_arg(self, node: ast.arg) -> ast.arg:
            value = values.get(node.arg)
            return ast.arg(getattr(value, "id", None) or renamed.get(node.arg, node.arg))

    return Substitute().visit(tree)

"""The steps of a checker that are no plain call, and how each is written."""

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from gent.engine.programs import Call, Gives, Hole, Raises
from gent.engine.rendering import Renderer, checked
from gent.engine.sorts import Sort
from gent.engine.sorts.base import call_of


class Build(NamedTuple):
    """`s = stack()`. With `tracked`, the engine makes the calls, and so knows the object."""

    number: int
    builder: Hole
    tracked: bool = False

    def render(self, renderer: Renderer) -> list[ast.stmt]:
        made: ast.expr = ast.Call(self.builder.expression, [], [])
        if self.tracked:
            made = call_of("suite.build", self.builder.expression)
        return [ast.Assign([ast.Name(renderer.names[self.number])], made)]


class Ask(NamedTuple):
    """A call of one of the suite's own checks, such as `suite.assert_same(s, stack)`."""

    check: str
    arguments: Sequence[tuple[Sort | None, Any]]  # One with no sort is a string, or a Hole.

    def render(self, renderer: Renderer) -> list[ast.stmt]:
        return [ast.Expr(self.expression(renderer))]

    def expression(self, renderer: Renderer) -> ast.expr:
        values = []
        for sort, value in self.arguments:
            if sort is not None:
                values.append(renderer.value(sort, value))
            else:
                values.append(value.expression if isinstance(value, Hole) else ast.Constant(value))
        return call_of(f"suite.{self.check}", *values)


class Through(NamedTuple):
    """A call that the engine makes, since it needs setting up or its result is open."""

    call: Call

    def render(self, renderer: Renderer) -> list[ast.stmt]:
        method, args, target, check, *_ = self.call
        arguments = [(None, method.operation), *zip(method.sorts, args, strict=True)]
        made = Ask("call", arguments).expression(renderer)
        if isinstance(check, Raises):
            kind = Hole(ast.Name(check.exceptions[0]))
            return Ask("assert_raises", [(None, kind), *arguments]).render(renderer)
        if target is None or method.result is None:
            return [checked(ast.Expr(made), check)]
        if method.style == "does" and target in self.call.uses:
            return [checked(ast.Expr(made), check)]
        return [ast.Assign([ast.Name(renderer.name_for(target, method.result))], made)]


class Equality(NamedTuple):
    """`assert (x == y) == expected`."""

    sort: Sort
    left: Any
    right: Any
    check: Gives

    def render(self, renderer: Renderer) -> list[ast.stmt]:
        left, right = (renderer.value(self.sort, each) for each in (self.left, self.right))
        return [checked(ast.Expr(ast.Compare(left, [ast.Eq()], [right])), self.check)]

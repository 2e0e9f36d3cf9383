"""Objects of the user's classes as arguments: new ones, and ones with a past."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any

from ...preconditions import Precondition, constructor_preconditions, split
from ..base import Draws, NotOfSort, Sort
from .compounds import Collections, Records

_LONGEST_PAST = 16
_MOST_KEPT = 200


class Invocations(Records):
    """The arguments for a function or a method of this name."""

    def __init__(self, name: str, parameters: Mapping[str, Sort]) -> None:
        super().__init__(*parameters.values())
        self.name, self.parameters = name, list(parameters)

    def call(self, callee: str, value: Any) -> ast.expr:
        call = ast.Call(ast.parse(callee, mode="eval").body, [], [])
        for parameter, (sort, each) in zip(self.parameters, self.parts(value), strict=True):
            node = sort.to_ast(each)
            if parameter.endswith("="):
                call.keywords.append(ast.keyword(parameter[:-1], node))
            else:
                call.args.append(ast.Starred(node) if parameter.startswith("*") else node)
        return call


class Constructed(Invocations):
    """New objects of a class. Arguments that its constructor turns away stand for no value."""

    def __init__(self, kind: type, name: str, parameters: Mapping[str, Sort]) -> None:
        super().__init__(name, parameters)
        self.kind = kind
        self._preconditions = constructor_preconditions(kind)
        self.forget()

    def forget(self) -> None:
        """So that a search repeats exactly, whatever ran before it."""
        self._good: list[Any] = []  # Values that have given an object.
        self._made = self._refused = 0

    def draw(self, draws: Draws) -> Any:
        """If the constructor is choosy, chance alone would seldom give several objects at once."""
        if self._good and draws.chance(min(0.85, 4 * self._refused / self._made)):
            return draws.pick(self._good)
        return super().draw(draws)

    def to_python(self, value: Any) -> Any:
        values = super().to_python(value)
        self._refused += 1
        try:
            if not all(each.holds(self.parameters, values) for each in self._preconditions):
                raise NotOfSort
            positional, named = split(self.parameters, values)
            real = self.kind(*positional, **named)
        except Exception as error:
            raise NotOfSort from error
        self._made, self._refused = self._made + 1, self._refused - 1
        if self._refused and len(self._good) < _MOST_KEPT and value not in self._good:
            self._good.append(value)
        return real

    def to_ast(self, value: Any) -> ast.expr:
        return self.call(self.name, value)


class Used(Records):
    """A value is a new object and calls to make on it. Those that are meaningless are left out.

    The items of `past` are a union of `Invocations`, one for each method.
    """

    def __init__(self, new: Constructed, past: Collections) -> None:
        super().__init__(new, past)
        self.new, self.name = new, f"used {new.name}"
        self.methods: Sequence[Invocations] = past.item.options  # type: ignore[attr-defined]
        self._preconditions = [Precondition(getattr(new.kind, e.name)) for e in self.methods]

    def to_python(self, value: Any) -> Any:
        return self._played(value)[0]

    def to_ast(self, value: Any) -> ast.expr:
        """Like `[it := Stack(), it.push(1)][0]`, which can stand wherever a value does."""
        steps: list[ast.expr] = [ast.NamedExpr(ast.Name("it"), self.new.to_ast(value[0]))]
        for row, at in self._played(value)[1] if value[1] else ():
            steps.append(self.methods[at].call(f"it.{self.methods[at].name}", row))
        return ast.Subscript(ast.List(steps), ast.Constant(0))

    def _played(self, value: Any) -> tuple[Any, list[Any]]:
        real, made = self.new.to_python(value[0]), []
        try:
            for row, at in value[1][:_LONGEST_PAST]:
                method = self.methods[at]
                arguments = method.to_python(row)
                if self._preconditions[at].holds(["self", *method.parameters], [real, *arguments]):
                    positional, named = split(method.parameters, arguments)
                    getattr(real, method.name)(*positional, **named)
                    made.append((row, at))
        except Exception as error:  # The class's own search judges that.
            raise NotOfSort from error
        return real, made

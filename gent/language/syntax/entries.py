"""Building the syntax tree of the state notation from lark's parse tree."""

from collections import UserList
from typing import Any

from lark import Token, v_args

from gent.common.errors import Span, error
from gent.language.syntax import tree
from gent.language.syntax.expressions import ExpressionBuilder, shallow


class Invariants(UserList[tree.Statement]):
    """An `invariants` section. The grammar has it as the tail of the section before it."""


def flattened(groups: Any) -> list[Any]:
    return [each for group in groups for each in group or ()]


@v_args(inline=True)
class EntryBuilder(ExpressionBuilder):
    def state(self, *groups: Any) -> list[Any]:
        return flattened(groups)

    entries = state

    def invariants(self, *statements: tree.Statement) -> Invariants:
        return Invariants(statements)

    def field(self, names: Any, sort: tree.SortName, value: Any) -> list[tree.Declaration]:
        return [tree.Declaration(name, sort, value and shallow(value)) for name in names]

    formal = field

    def formals(self, *items: Any) -> tuple[tree.Declaration, ...]:
        return tuple(flattened(items[1:-1]))

    def let(self, name: Token, parameters: Any, value: Any) -> list[tree.Let]:
        return [tree.Let(self.name(name), parameters or (), shallow(value))]

    def entry(self, new: Any, token: Token, parameters: Any, *rest: Any) -> list[tree.Entry]:
        name, (own, requires, choices, *cases) = self.name(token), rest
        placed = tuple(case._replace(span=case.span or name.span) for case in cases)
        requires = requires and shallow(requires)
        return [tree.Entry(name, bool(new), parameters, requires, choices, placed, own)]

    def locals(self, *named: Any) -> tuple[Any, ...]:
        return named

    def local(self, name: Token, value: Any) -> tuple[tree.Name, tree.Expression]:
        return self.name(name), shallow(value)

    def choices(self, *chosen: tree.Choice) -> tuple[tree.Choice, ...]:
        return chosen

    def chosen(self, name: Token, *rest: Any) -> tree.Choice:
        return tree.Choice(self.name(name), shallow(rest[-1], self._span(name)))

    def case(self, *parts: tuple[dict[str, Any], Span] | None) -> tree.Case:
        """A case with no part has no span yet."""
        written = [part for part in parts if part]
        fields: dict[str, Any] = dict.fromkeys(tree.Case._fields) | {"blocks": False, "updates": ()}
        for values, _ in written:
            fields |= values
        if written:
            fields["span"] = written[0][1].to(written[-1][1])
        if fields["blocks"] and fields["updates"]:
            hint = "Move the updates to the case in which the call goes on."
            raise error("a call that blocks changes nothing", fields["span"], hint)
        return tree.Case(**fields)

    def condition(self, keyword: Token, formula: Any) -> Any:
        return {"condition": shallow(formula)}, self._span(keyword).to(formula.span)

    def outcome(self, keyword: Token, value: Any = None) -> Any:
        if keyword == "returns":
            return {"result": shallow(value)}, self._span(keyword).to(value.span)
        if keyword == "raises":
            return {"exception": self.name(value)}, self._span(keyword, value)
        return {"blocks": True}, self._span(keyword)

    def updates(self, *updates: tree.Update) -> Any:
        return {"updates": updates}, updates[0].span.to(updates[-1].span)

    def update(self, first: Any, second: Any) -> tree.Update:
        if isinstance(first, Token):
            span = self._span(first).to(second.span)
            return tree.Update(shallow(second), None, span, if_present=first == "discard")
        return tree.Update(shallow(first), shallow(second), first.span.to(second.span))

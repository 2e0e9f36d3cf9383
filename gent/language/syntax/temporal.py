"""Parsing the text of a property or an objective."""

import re
import unicodedata
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from lark import Token, Transformer_NonRecursive, UnexpectedInput, v_args

from gent.common import limits
from gent.common.errors import GentError, Span, error, nearest
from gent.language.syntax.parser import grammar
from gent.language.syntax.source import without_comments
from gent.language.syntax.tree import Name

KEYWORDS = ("always", "eventually", "next", "not", "until", "unless", "implies", "matches")

_LOOK_BACK = 200  # Characters before a mistake in which to seek a misspelt keyword.
_NEEDS_MATCHES = "A regular expression starts with `matches`."
_ASSOCIATIVE = ("and", "or", "|", "&", "then")
_OTHER_SPELLINGS = {
    "=>": "implies",
    "->": "implies",
    "&&": "and",
    "||": "or",
    "!": "not",
    "[]": "always",
    "<>": "eventually",
}


@dataclass(frozen=True, eq=False)
class Node:
    """An operator of any logic with its operands, or an `atom` with its name and arguments."""

    operator: str
    operands: tuple["Node", ...]
    span: Span
    name: Name | None = None
    arguments: tuple[Name, ...] | None = None

    @property
    def text(self) -> str:
        return one_line(self.span)

    def walk(self) -> Iterator["Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


class Formula(NamedTuple):
    logic: str
    root: Node


def one_line(span: Span) -> str:
    return " ".join(without_comments(span.text).split())


def parse_temporal(text: Span, start: str) -> Formula:
    """`start` is `property` or `objective`."""
    try:
        parsed = grammar("temporal", "property", "objective").parse(text.text, start=start)
    except UnexpectedInput as failure:
        at_end = getattr(getattr(failure, "token", None), "type", "") == "$END"
        accepted = failure.interactive_parser.accepts()  # type: ignore[no-untyped-call]
        position = None if at_end else failure.pos_in_stream or 0
        raise _mistake(text, position, accepted, start) from None
    formula: Formula = _Builder(text).transform(parsed)
    level = [formula.root]
    for _ in range(limits.NESTING):
        if not (level := [operand for node in level for operand in node.operands]):
            return formula
    message = f"this is nested more than {limits.NESTING} levels deep"
    raise error(message, text, "Split it into several properties.")


def _mistake(text: Span, position: int | None, accepted: AbstractSet[str], start: str) -> GentError:
    bare = without_comments(text.text)
    if position is None:
        end = text.start + len(bare.rstrip())
        wanted = "`)`" if "CLOSE" in accepted else "an operation's name"
        return error(
            "the formula ends too soon", Span(text.source, end, end), f"Expected {wanted}."
        )
    found = re.match(r"\w+|[=-]>|&&|\|\||\[\]|<>|\S", bare[position:])
    word, before = found[0] if found else "", bare[:position]
    here = Span(text.source, text.start + position, text.start + position + len(word))
    if "\n" in before[len(before.rstrip()) :] and "$END" in accepted and word == "[":
        end = text.start + len(before.rstrip())
        return error("a `;` is missing here", Span(text.source, end, end))
    if start == "objective" or re.match(r"matches\b", bare):
        hint = "A regular expression has names, `any`, brackets and `| & ~ * + ?`."
    else:
        hint = _logic_hint(word, before[-_LOOK_BACK:], accepted)
    return error(f"did not expect `{word}` here", here, hint)


def _logic_hint(word: str, before: str, accepted: AbstractSet[str]) -> str:
    if word in _OTHER_SPELLINGS:
        return f"Write `{_OTHER_SPELLINGS[word]}`."
    if "AND" in accepted:
        hint = f"Join formulas with `and`, `or`, `implies`, `until` or `unless`. {_NEEDS_MATCHES}"
        if previous := re.search(r"(\w+)\s*$", before):
            hint = nearest(previous[1], KEYWORDS, hint)
        return nearest(word, KEYWORDS, hint)
    if word == "~":
        return _NEEDS_MATCHES
    if "PREFIX" in accepted:
        return "Expected a formula."
    # Inside an argument list, which may be the bracket after a misspelt keyword.
    called = re.findall(r"(\w+)\s*\(", before)
    return nearest(called[-1] if called else "", KEYWORDS, "Expected arguments, as in `(U, _)`.")


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, text: Span) -> None:
        super().__init__(visit_tokens=False)
        self.text = text

    def _span(self, token: Token) -> Span:
        start = self.text.start
        return Span(self.text.source, start + (token.start_pos or 0), start + (token.end_pos or 0))

    def _name(self, token: Token) -> Name:
        return Name(unicodedata.normalize("NFC", token.value), self._span(token))

    def __default__(self, data: str, children: list[Node], meta: Any) -> Formula:
        """The rule at the root names the logic."""
        return Formula(str(data), children[0])

    def arguments(self, *tokens: Token) -> tuple[Name, ...]:
        return tuple(map(self._name, tokens))

    def atom(self, token: Token, *brackets: Any) -> Node:
        name = self._name(token)
        if not brackets:
            return Node("atom", (), name.span, name)
        return Node("atom", (), name.span.to(self._span(brackets[2])), name, brackets[1])

    def constant(self, token: Token) -> Node:
        return Node(token.value, (), self._span(token))

    def brackets(self, opening: Token, inner: Node, closing: Token) -> Node:
        return replace(inner, span=self._span(opening).to(self._span(closing)))

    def prefix(self, symbol: Token, operand: Node) -> Node:
        return Node(symbol.value, (operand,), self._span(symbol).to(operand.span))

    def postfix(self, operand: Node, symbol: Token) -> Node:
        return Node(symbol.value, (operand,), operand.span.to(self._span(symbol)))

    def infix(self, left: Node, symbol: str, right: Node) -> Node:
        operands: list[Node] = []
        for side in (left, right):
            is_same_chain = symbol in _ASSOCIATIVE and side.operator == symbol
            operands += side.operands if is_same_chain else [side]
        return Node(str(symbol), tuple(operands), left.span.to(right.span))

    def then(self, left: Node, right: Node) -> Node:
        return self.infix(left, "then", right)

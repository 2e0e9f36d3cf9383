"""Parsing, with lark."""

import re
import sys
import unicodedata
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer_NonRecursive, Tree, UnexpectedInput, v_args
from lark.exceptions import VisitError

from gent.common import limits, resources
from gent.common.errors import GentError, Problem, Source, Span, error
from gent.language.syntax import tree
from gent.language.syntax.mistakes import JAVA_REFINEMENT, explain
from gent.language.syntax.source import without_comments

_MOST_ERRORS = 10
_STATEMENT_START = re.compile(r";|\b(?:constructors|observers|others|domains|axioms)\b")


def parse(source: Source) -> tree.File:
    blocks = _Builder(source).transform(_parse(source, "file")).children
    return tree.File(
        _only(tree.Specification, blocks),
        _only(tree.Refinement, blocks),
        _only(tree.Module, blocks),
        Span(source, 0, 0),
    )


def parse_lines(source: Source) -> tuple[tree.Line, ...]:
    """Refinement lines, bare or in `refinement` blocks."""
    if re.match(r"\s*(refinement|specification)\b", without_comments(source.text)):
        return tuple(line for block in parse(source).refinements for line in block.lines)
    return tuple(_Builder(source).transform(_parse(source, "lines")).children)


@cache
def grammar(name: str, *starts: str) -> Lark:
    tables = resources.cache_folder() / f"{name}.{sys.implementation.cache_tag}.lark"
    text = (resources.folder("grammar") / f"{name}.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", start=list(starts), cache=str(tables))


def _parse(source: Source, start: str) -> Tree[Any]:
    """Parse, and after a mistake go on without the statement that holds it."""
    if source.path.endswith(".rfn"):
        raise error("this refinement maps to Java", Span(source, 0, 0), JAVA_REFINEMENT)
    parser = grammar("congu", "file", "lines")
    text = source.text
    problems: list[Problem] = []
    while len(problems) < _MOST_ERRORS:
        try:
            parsed = parser.parse(text, start=start)
        except UnexpectedInput as failure:
            at_end = getattr(getattr(failure, "token", None), "type", "") == "$END"
            position = len(text) if at_end else failure.pos_in_stream or 0
            accepted = failure.interactive_parser.accepts()  # type: ignore[no-untyped-call]
            if problems and (at_end or accepted & {"SPECIFICATION"}):
                break
            problems.append(explain(source, position, accepted))
            bare = without_comments(text)
            starts = [found.end() for found in _STATEMENT_START.finditer(bare, 0, position)]
            end = bare.find(";", position) + 1
            if not starts or not end or "/*" in bare:
                break
            text = text[: starts[-1]] + " " * (end - starts[-1]) + text[end:]
        else:
            if not problems:
                return parsed
            break
    raise GentError(*problems)


def _only(kind: type, items: Any) -> tuple[Any, ...]:
    return tuple(item for item in items if isinstance(item, kind))


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, source: Source) -> None:
        super().__init__(visit_tokens=False)
        self.source = source

    def transform(self, tree: Tree[Token]) -> Any:
        try:
            return super().transform(tree)
        except VisitError as wrapped:
            raise wrapped.orig_exc from None

    def _span(self, first: Token, last: Token | None = None) -> Span:
        return Span(self.source, first.start_pos or 0, (last or first).end_pos or 0)

    def name(self, token: Token) -> tree.Name:
        return tree.Name(unicodedata.normalize("NFC", token.value), self._span(token))

    def names(self, *tokens: Token) -> tuple[tree.Name, ...]:
        return tuple(map(self.name, tokens))

    header = names
    label = name

    def parents(self, *items: Any) -> tuple[Any, ...]:
        return items

    arguments = parents

    def specification(self, keyword: Token, header: Any, parents: Any, *sections: Any) -> Any:
        parts = [part for section in sections for part in section]
        sorts = _only(tree.SortName, parts)
        stem = self.source.file_name.rpartition(".")[0]
        nameless = sorts[0].name if sorts else tree.Name(stem, self._span(keyword))
        name, *parameters = header or [nameless]
        signatures, formulas = _only(tree.Signature, parts), _only(tree.Section, parts)
        return tree.Specification(
            name, tuple(parameters), parents or (), sorts, signatures, formulas
        )

    def sorts(self, *sorts: tree.SortName) -> Any:
        return sorts

    def sort(self, name: Token, *arguments: tree.SortName) -> Any:
        return _shallow(tree.SortName(self.name(name), arguments), self._span(name))

    def operations(self, section: Token, *groups: list[tree.Signature]) -> Any:
        return [each._replace(section=section.value) for group in groups for each in group]

    def signature(self, names: Any, arguments: Any, arrow: Token | None, result: Any) -> Any:
        return [tree.Signature(name, "", arguments, result, arrow == "-->?") for name in names]

    def variables(self, names: Any, sort: tree.SortName) -> list[tree.Variable]:
        return [tree.Variable(name, sort) for name in names]

    def _section(self, kind: str, items: Any) -> list[tree.Section]:
        variables = tuple(variable for group in _only(list, items) for variable in group)
        return [tree.Section(kind, variables, _only(tuple, items))]

    def domains(self, *items: Any) -> Any:
        return self._section("domains", items)

    def axioms(self, *items: Any) -> Any:
        return self._section("axioms", items)

    def temporals(self, kind: Token, *items: Any) -> Any:
        return self._section(kind.value, items)

    def domain(self, call: tree.Call, keyword: Token, condition: Any) -> tree.Statement:
        return self.axiom(None, self.infix(call, keyword, condition))

    def axiom(self, label: tree.Name | None, formula: Any) -> tree.Statement:
        return tree.Statement(label, _shallow(formula, formula.span))

    def temporal(self, label: Token | None, text: Token) -> tree.Temporal:
        return tree.Temporal(self.name(label) if label else None, self._span(text))

    def infix(self, left: Any, symbol: Token, right: Any) -> tree.Operator:
        chained = symbol in ("and", "or") and getattr(left, "symbol", None) == symbol
        operands = (*left.operands, right) if chained else (left, right)
        return tree.Operator(symbol.value, operands, left.span.to(right.span))

    def prefix(self, symbol: Token, operand: Any) -> tree.Operator:
        return tree.Operator(symbol.value, (operand,), self._span(symbol).to(operand.span))

    def when(self, first: Any, condition: Any, otherwise: Any) -> tree.Operator:
        return tree.Operator("when", (condition, first, otherwise), first.span.to(otherwise.span))

    def brackets(self, opening: Token, inner: Any, closing: Token) -> tree.Operator:
        return tree.Operator("()", (inner,), self._span(opening, closing))

    def number(self, digits: Token) -> tree.Number:
        if len(digits) > limits.DIGITS:
            raise error(f"a number may have at most {limits.DIGITS} digits", self._span(digits))
        return tree.Number(int(digits), self._span(digits))

    def call(self, name: Token, *rest: Any) -> tree.Call:
        return tree.Call(self.name(name), rest[1:-1], self._span(name, rest[-1]))

    def module(self, _: Token, *items: Any) -> tree.Module:
        core, heading = [], ""
        for item in items:
            if isinstance(item, Token):
                heading = item.value
            elif heading == "core":
                core.append(item.name)
        return tree.Module(tuple(core))

    def refinement(self, _: Token, name: Token, *items: Any) -> tree.Refinement:
        lines = [item for item in items if isinstance(item, tree.Line)]
        return tree.Refinement(self.name(name), tuple(lines))

    def fragment(self, *tokens: Token) -> Span:
        return self._span(tokens[0], tokens[-1])

    def parameters(self, *items: Any) -> Any:
        return items[1] if len(items) == 3 else ()

    def clause(self, word: Token, *items: Any) -> tuple[Token, Any]:
        terms = tuple(_shallow(item, item.span) for item in _only(tuple, items))
        if word == "raises":
            names = tuple(self.name(item) for item in _only(Token, items) if item.type == "DOTTED")
            return word, tree.Raises(names, terms[0] if terms else None)
        return word, terms if word == "returns" else items[0] if items else True

    def spelling(
        self, optional: Any, name: Token, parameters: Any, verb: Token, code: Span, *clauses: Any
    ) -> tree.Spelling:
        fields: dict[str, Any] = {"raises": ()}
        for word, value in clauses:
            if word in ("gives", "returns") and verb == "is":
                raise error(f"`{word}` goes with `does`, not with `is`", self._span(word))
            if word != "raises" and word in fields:
                raise error(f"this line has `{word}` twice", self._span(word))
            fields[word.value] = (*fields["raises"], value) if word == "raises" else value
        does = verb == "does"
        return tree.Spelling(self.name(name), parameters, does, code, str(optional or ""), **fields)

    def imports(self, keyword: Token, code: Span) -> tree.Directive:
        return tree.Directive("import", (), self._span(keyword).to(code))

    def listing(self, keyword: Token, names: Any) -> tree.Directive:
        return tree.Directive(keyword.value, names, self._span(keyword))

    def equality(self, keyword: Token, names: Any = ()) -> tree.Directive:
        return tree.Directive("ignores" if names else "unused", names, self._span(keyword))

    def values(self, sort: Token, kind: Token, code: Span) -> tree.Directive:
        return tree.Directive(kind.value, (self.name(sort),), code)

    def collaborator(self, name: Token, code: Span) -> tree.Directive:
        return tree.Directive("with", (self.name(name),), code)

    def cleanup(self, *items: Any) -> tree.Directive:
        return tree.Directive("finally", (self.name(items[1]),), items[-1])


def _shallow(root: Any, span: Span) -> Any:
    """Later passes recurse, so nothing deeper than the limit reaches them."""
    level = [root]
    for _ in range(limits.NESTING):
        level = [
            child
            for node in level
            for child in getattr(node, "operands", None) or getattr(node, "arguments", ())
        ]
        if not level:
            return root
    raise error(
        f"this is nested more than {limits.NESTING} levels deep",
        span,
        "Name a part of it with an operation of its own.",
    )

"""Parsing, with lark."""

import re
import sys
from functools import cache
from typing import Any

from lark import Lark, Tree, UnexpectedInput

from gent.common import resources
from gent.common.errors import GentError, Problem, Source, Span, error
from gent.language.syntax import tree
from gent.language.syntax.blocks import BlockBuilder
from gent.language.syntax.expressions import only
from gent.language.syntax.habits import divisions
from gent.language.syntax.mistakes import JAVA_REFINEMENT, explain
from gent.language.syntax.source import without_comments

_MOST_ERRORS = 10
_MOST_REREAD = 150_000  # Characters. The text is parsed again after each mistake.
_STATEMENT_START = re.compile(r";|\b(?:constructors|observers|others|domains|axioms)\b")
# The parser knows these words by the statement after them, so it cannot go on without that.
_FIRST_STATEMENT = re.compile(r"\b(state|operations|invariants)\s+[\w\[]")


def parse(source: Source) -> tree.File:
    blocks = BlockBuilder(source).transform(_parse(source, "file")).children
    return tree.File(
        only(tree.Specification, blocks),
        only(tree.Refinement, blocks),
        only(tree.Module, blocks),
        Span(source, 0, 0),
        tuple(divisions(source)),
    )


def parse_lines(source: Source) -> tuple[tree.Line, ...]:
    """Refinement lines, bare or in `refinement` blocks."""
    if re.match(r"\s*(refinement|specification)\b", without_comments(source.text)):
        return tuple(line for block in parse(source).refinements for line in block.lines)
    return tuple(BlockBuilder(source).transform(_parse(source, "lines")).children)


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
    while len(problems) < _MOST_ERRORS and len(problems) * len(text) <= _MOST_REREAD:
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
            if _FIRST_STATEMENT.search(bare, starts[-1], end):
                break
            text = text[: starts[-1]] + " " * (end - starts[-1]) + text[end:]
        else:
            if not problems:
                return parsed
            break
    raise GentError(*problems)

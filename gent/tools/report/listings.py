"""Source text as numbered lines of tokens, with what the tests ran."""

import re
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pygments import lex
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, String, is_token_subtype

from gent.common.errors import Source
from gent.tools.running.model import FileCoverage
from gent.tools.running.summary import covered, partial_branches

_SPEC_TOKENS = re.compile(
    r"(?P<comment>//[^\n]*|/\*[\s\S]*?\*/)"
    r"|(?P<keyword>\b(?:specification|refinement|extends|end|sorts|constructors|observers|others"
    r"|domains|axioms|properties|objectives|if|iff|when|else|and|or|not|is|does|gives|returns"
    r"|raises|refuses|unchecked|hidden|optional|otherwise)\b)"
    r"|\w+|[^\w/]+|/"
)
_PYTHON_KINDS = ((Comment, "comment"), (Keyword, "keyword"), (String, "string"))


class Token(NamedTuple):
    kind: str
    text: str


class Line(NamedTuple):
    number: int
    tokens: list[Token]
    mark: str = ""  # run, missed or partial
    note: str = ""


class Listing(NamedTuple):
    name: str
    about: str
    lines: list[Line]


def spec_listing(source: Source) -> Listing:
    tokens = (Token(each.lastgroup or "", each[0]) for each in _SPEC_TOKENS.finditer(source.text))
    return Listing(source.file_name, "", list(_lines(tokens)))


def code_listing(file: FileCoverage) -> Listing:
    with tokenize.open(file.path) as stream:
        text = stream.read()
    tokens = (Token(_kind(kind), part) for kind, part in lex(text, PythonLexer(stripnl=False)))
    marks = dict.fromkeys(file.run, "run") | dict.fromkeys(file.missed, "missed")
    notes = dict.fromkeys(file.missed, "not run")
    for number, target in partial_branches(file):
        marks[number] = "partial"
        notes[number] = "never left from here" if target == "exit" else f"never went to {target}"
    lines = [
        line._replace(mark=marks.get(line.number, ""), note=notes.get(line.number, ""))
        for line in _lines(tokens)
    ]
    path = Path(file.path)
    name = Path(*path.parts[-2:]) if path.is_absolute() else path
    return Listing(name.as_posix(), covered(file), lines)


def _kind(token: Any) -> str:
    return next((name for family, name in _PYTHON_KINDS if is_token_subtype(token, family)), "")


def _lines(tokens: Iterable[Token]) -> Iterator[Line]:
    line = Line(1, [])
    for kind, text in tokens:
        for at, part in enumerate(text.split("\n")):
            if at:
                yield line
                line = Line(line.number + 1, [])
            if part:
                line.tokens.append(Token(kind, part))
    if line.tokens:
        yield line

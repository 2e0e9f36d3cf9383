"""The wording of syntax errors that come from writing Python, or from an entry's parts astray."""

import re
from collections.abc import Iterator
from collections.abc import Set as AbstractSet

from gent.common.errors import Problem, Source, Span
from gent.language.syntax.source import COMMENT, without_comments

_ENTRY = "An entry is `name(X: Sort) requires F if F returns T do X := T otherwise ...;`."
_LET = "Write `name(X: Sort) let Y = T if ...`, or end the entry with `;` before this `let`."
_CASE = "A case has its parts in this order: `if`, then `returns` or `raises`, then `do`."
_CONDITIONAL = "For `a if c else b`, write `a when c else b`."
_DIVISION = "Write `/`, which rounds down when both sides are integers."
# For a word that stops the parser where this terminal would have done: the word to write.
_WORDS = {
    "return": ("RETURNS", "returns"),
    "raise": ("RAISES", "raises"),
    "throws": ("RAISES", "raises"),
    "require": ("_REQUIRES", "requires"),
    "elif": ("_OTHERWISE", "otherwise if"),
    "else": ("_OTHERWISE", "otherwise"),
    "then": ("_DO", "do"),
    "does": ("_DO", "do"),
}
_OPERAND = re.compile(
    r"\s*\(*-?(\w+)(?:\([^()]*\)|\[[^][]*\])?\s*"
    r"(?:$|[-+*/%,;)\]}=<>]|(?:do|returns|raises|otherwise|and|or|when|else|if|for)\b)"
)
_NO_OPERAND = ("state", "operations", "invariants", "axioms", "domains", "otherwise", "and", "or")


def habit(source: Source, position: int, accepted: AbstractSet[str]) -> Problem | None:
    """Why parsing stopped at `position`, if it is one of these mistakes."""
    text = without_comments(source.text)
    rest, before = text[position:], text[:position].rstrip()
    found = re.match(r"\w+|:=|[-+*/|&]=|\S", rest)
    word = found[0] if found else ""
    here = Span(source, position, position + len(word))
    statement = before[before.rfind(";") + 1 :][-2000:]
    last = (re.findall(r"\w+$", statement) or [""])[0]
    for warning in divisions(source):
        if warning.span and len(before) <= warning.span.start < position:
            return Problem("`//` starts a comment", warning.span, _DIVISION)
    if said := _in_an_update(word, rest, statement, accepted) or _in_a_term(
        word, last, rest, statement
    ):
        return Problem(said[0], here, said[1])
    if word in _WORDS and _WORDS[word][0] in accepted:
        return Problem(f"an entry has no `{word}`", here, f"Write `{_WORDS[word][1]}`.")
    if said := _in_a_declaration(word, last, rest, accepted) or _in_a_case(
        word, statement, accepted
    ):
        return Problem(said[0], here, said[1])
    return None


def divisions(source: Source) -> Iterator[Problem]:
    """A warning for each comment in a spec that reads as the rest of a division."""
    bare = without_comments(source.text)
    pythons = [
        each.span() for each in re.finditer(r"\brefinement\b.*?(\bend\s+refinement|\Z)", bare, re.S)
    ]
    for start in (each.start() for each in re.finditer(r"(?<=[\w)\]])[ \t]*(?=//)", source.text)):
        comment = COMMENT.search(source.text, start)
        assert comment
        is_comment = bare[comment.start()] == " " and bare[start - 1] != " "
        if not is_comment or any(first < start < last for first, last in pythons):
            continue
        operand = _OPERAND.match(comment[0][2:])
        if operand and not bare[:start].endswith(_NO_OPERAND):
            if operand[1].isdigit() or re.search(rf"\b{operand[1]}\b", bare):
                span = Span(source, comment.start(), comment.start() + 2)
                message = "`//` starts a comment, but this one looks like a division"
                yield Problem(message, span, _DIVISION, "warning")


def _in_an_update(
    word: str, rest: str, statement: str, accepted: AbstractSet[str]
) -> tuple[str, str] | None:
    place = re.split(r"\bdo\b|,(?![^[]*\])", statement)[-1].strip()
    if "_ASSIGN" in accepted:
        if word == "=":
            return "`=` compares, and an update needs `:=`", f"Write `{place} := ...`."
        if word.endswith("=") or word in ("+", "-", "*", "/", "|", "&"):
            return f"an update has no `{word}`", f"Write `{place} := {place} {word[0]} ...`."
        if word == "." and place == "self":
            return "a state spec has no `self`", "Name the variable alone."
        if word in (".", "("):
            hint = "Give the new value, as in `X := X + [A]`, `X[K] := V` or `del X[K]`."
            if rest.startswith(".pop"):
                hint = "Write `X := X[:-1]`, `del X[K]`, or `discard X[K]` if `K` may be absent."
            return "an update calls no method", hint
    elif word == ":=":
        if re.search(r"\bdo\b", statement) or accepted == {"OPEN"}:
            return "this update is not parted from the one before", "Put a `,` between updates."
        return "`:=` is only for updates, after `do`", "Write `=`, or put `do` before it."
    return None


def _in_a_term(word: str, last: str, rest: str, statement: str) -> tuple[str, str] | None:
    ahead = rest.partition(";")[0][:2000]
    is_inside = re.search(r"\b(returns|let)\b|:=|[=([{]", statement.rpartition(" if ")[0])
    if word == "if" and re.search(r"\belse\b", re.split(r"\bwhen\b", ahead)[0]):
        return "a term has no `if ... else`", _CONDITIONAL
    if (
        word == "else"
        and is_inside
        and not re.search(r"\b(returns|raises|do)\b", statement.rpartition(" if ")[2])
    ):
        return "a term has no `if ... else`", _CONDITIONAL
    if word == "is" and re.match(r"is\s+(not\s+)?None\b", rest):
        return "ConGu has no `is`", "Write `= None` or `!= None`."
    if statement.endswith(f".{last}") and word != "(":
        if statement.endswith(f"self.{last}"):
            return "a state spec has no `self`", "Name the variable alone."
        if found := re.search(r"\bkey\s*=\s*(\w+)\.get$", statement):
            return "a method cannot be a key", f"Write `key=lambda K: {found[1]}[K]`."
        return "a value has methods, but no attributes", "For a tuple's item, write `T[0]`."
    if last == "lambda":
        return "a `lambda` can only be a key", "Write it as in `min(XS, key=lambda X: X[1])`."
    if word and word[0] in "\"'":
        if last == "f":
            return "ConGu has no f-strings", 'Join the parts: `"item " + str(N)`.'
        if not re.match(r"""(["'])(\\.|[^\\\n])*?\1""", rest):
            return "this string never ends", "Close it on the same line."
    return None


def _in_a_declaration(
    word: str, last: str, rest: str, accepted: AbstractSet[str]
) -> tuple[str, str] | None:
    if last == "def":
        return "an entry has no `def`", _ENTRY
    if last == "operations" or (accepted == {"OPEN"} and word != ":"):
        return "an entry starts with its name and its parameters in brackets", _ENTRY
    if word == "invariants" and "_AXIOMS" in accepted:
        return "`invariants` is out of place", "Put it straight after `state` or `operations`."
    if word == "operations" and "_AXIOMS" in accepted:
        return "no entry follows `operations`", _ENTRY
    lacks_sort = "COLON" in accepted and accepted <= {"COLON", "COMMA"} and word in ("=", ";", ")")
    if last == "state" or (word == "state" and "_AXIOMS" in accepted) or lacks_sort:
        return "a name needs its sort after it", "Write it as in `count: int`."
    if word == "|" and "EQUAL" in accepted:
        return "a sort has no `|`", "For `T | None`, write `optional[T]`."
    if "_REQUIRES" in accepted and (word == ":" or rest.startswith(("->", "-->"))):
        return "an entry declares no sort for its result", "Write `returns` and the result."
    return None


def _in_a_case(word: str, statement: str, accepted: AbstractSet[str]) -> tuple[str, str] | None:
    if "_OTHERWISE" not in accepted:
        return None
    if word == "(" and re.search(r"\braises\s+[\w.]+$", statement):
        return "`raises` takes only the exception's name", "Leave the brackets out."
    if word == "," and re.search(r"\breturns\b", statement):
        return "several results need brackets", "Write `returns (A, B)`."
    if word == "pass":
        return "an entry has no `pass`", "A case that does nothing is empty, as in `otherwise;`."
    if word == "let":
        return "an entry's `let` comes straight after its parameters", _LET
    if word in ("requires", "choose"):
        return f"`{word}` comes before the entry's cases", _ENTRY
    if word in ("if", "returns", "raises", "blocks", "do"):
        return f"did not expect `{word}` here", f"{_CASE}\nAnother case starts with `otherwise`."
    return None

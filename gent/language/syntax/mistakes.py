"""The wording of syntax errors."""

import re
import unicodedata
from collections.abc import Set as AbstractSet

from gent.common.errors import Problem, Source, Span, nearest
from gent.language.syntax.habits import habit
from gent.language.syntax.source import without_comments

JAVA_REFINEMENT = (
    "gent has refinements of its own, which map to Python, such as `push(s, e) does s.append(e);`."
    "\nMost classes need none. See docs/refinements.md."
)

_SECTIONS: tuple[str, ...] = ("sorts", "constructors", "observers", "others", "domains", "axioms")
_SECTIONS += ("state", "operations", "invariants")
_OTHER_SPELLINGS = {
    "==": "=",
    "&&": "and",
    "||": "or",
    "<=>": "iff",
    "<->": "iff",
    "<>": "!=",
    "=<": "<=",
    "->?": "-->?",
    "->": "-->",
    "!": "not",
    "#": "//",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "→": "-->",
    "⟶": "-->",
    "¬": "not",
    "∧": "and",
    "∨": "or",
    "×": "*",
    "；": ";",
}
_EXPECTED = {
    "NAME": "a name",
    "NUMBER": "a number",
    "SEMICOLON": "`;`",
    "COLON": "`:`",
    "COMMA": "`,`",
    "CLOSE": "`)`",
    "RIGHT": "`]`",
    "RIGHT_BRACE": "`}`",
    "_ASSIGN": "`:=`",
    "RETURNS": "`returns`",
    "_DO": "`do`",
    "_OTHERWISE": "`otherwise`",
    "ARROW": "`-->`",
    "PLUS": "an operator",
    "IS": "`is`",
    "DOES": "`does`",
    "DOTTED": "an exception's name",
    "PY_WORD": "Python code",
    "PY_CLOSE": "a closing bracket",
    "_ELSE": "`else`",
    "_IGNORES": "`ignores`",
    "_UNUSED": "`unused`",
    "SPECIFICATION": "`specification`",
    "REFINEMENT": "`refinement`",
    "_AXIOMS": "a section such as `axioms`",
    "_END_SPECIFICATION": "`end specification`",
    "_END_REFINEMENT": "`end refinement`",
    "_END_MODULE": "`end module`",
}


def explain(source: Source, position: int, accepted: AbstractSet[str]) -> Problem:
    """Why parsing stopped at `position`, where the `accepted` terminals would have done."""
    text = without_comments(source.text)
    rest, before = text[position:], text[:position].rstrip()
    found = re.match(r"\w+|\S", rest)
    word = found[0] if found else ""
    here = Span(source, position, position + len(word))
    after_previous = Span(source, len(before), len(before))

    if rest.startswith("/*"):
        return Problem("this comment never ends", here, "Close it with `*/`.")
    if word == "<" and before.endswith("refinement"):
        return Problem("this refinement maps to Java", here, JAVA_REFINEMENT)
    if not text.startswith("==", position) and (known := habit(source, position, accepted)):
        return known
    if misspelt := _misspelt_symbol(source, position):
        return misspelt
    if word and not word.isascii() and not word[0].isalnum():
        return _strange_character(word, here)
    previous = re.search(r"\w+$", before[-100:])
    if previous and "COLON" in accepted and (hint := nearest(previous[0], _SECTIONS)):
        span = Span(source, len(before) - len(previous[0]), len(before))
        return Problem(f"`{previous[0]}` is not a section", span, hint)
    if "SEMICOLON" in accepted and (not word or "\n" in text[len(before) : position]):
        return Problem("a `;` is missing here", after_previous, "Every statement ends with `;`.")
    if "SEMICOLON" in accepted and word == ":" and "ARROW" in accepted:
        line_end = len(text[: text.rfind("\n", 0, position) + 1].rstrip())
        return Problem("a `;` is missing here", Span(source, line_end, line_end))
    if (
        word
        and (word in "<>=!" or word == "in")
        and "AND" in accepted
        and "COMPARE" not in accepted
    ):
        return Problem("comparisons do not chain", here, "Write `a < b and b < c`.")
    if word == "implies":
        return Problem("an axiom has no `implies`", here, "For `a implies b`, write `b if a`.")
    wanted = [words for terminal, words in _EXPECTED.items() if terminal in accepted]
    if accepted == {"IF"}:
        wanted = ["`if` and the condition of this domain"]
    choices = " or ".join(filter(None, [", ".join(wanted[:-1]), *wanted[-1:]]))
    expected = f"Expected {choices}." if choices else ""
    if not word:
        return Problem("the text ends too soon", after_previous, expected)
    if "SPECIFICATION" in accepted:
        expected = nearest(word, ("specification", "refinement"), expected)
    return Problem(f"did not expect `{word}` here", here, expected)


def _misspelt_symbol(source: Source, position: int) -> Problem | None:
    # The parser may have taken the front of the symbol already.
    for wrong, right in [*_OTHER_SPELLINGS.items(), ("=>", "")]:
        for start in range(max(0, position - len(wrong) + 1), position + 1):
            if source.text.startswith(wrong, start) and not re.match(
                r"-->|.!=", source.text[max(0, start - 1) : start + 2]
            ):
                hint = f"Write `{right}`." if right else "For `a => b`, write `b if a`."
                span = Span(source, start, start + len(wrong))
                return Problem(f"ConGu has no `{wrong}`", span, hint)
    return None


def _strange_character(character: str, span: Span) -> Problem:
    if character == "\ufffd":
        return Problem("this is not UTF-8", span, "Save the file again with the encoding UTF-8.")
    name = unicodedata.name(character, "control character").lower()
    hint = ""
    if "dash" in name or "minus" in name or "hyphen" in name:
        arrow = span.source.text[span.end : span.end + 3].lstrip("-").startswith(">")
        hint = (
            f"An editor may have put it in. Write `{'-->' if arrow else '-'}` with plain hyphens."
        )
    elif "quotation" in name:
        hint = "An editor may have put it in. Write the plain one."
    return Problem(f"did not expect `{character}` ({name}) here", span, hint)

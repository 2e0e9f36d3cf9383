"""Reading the user's files."""

import re
from pathlib import Path

from gent.common import limits
from gent.common.errors import Source, Span, error

COMMENT = re.compile(r"//[^\n]*|/\*[\s\S]*?\*/")
_STRING_OR_COMMENT = re.compile(
    rf"""("(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')|{COMMENT.pattern}"""
)


def read(path: Path) -> Source:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise error(f"{path} is larger than the limit of {limits.FILE_BYTES:,} bytes")
        source = Source(str(path), path.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError as failure:
        raise error(f"cannot read {path}: {failure.strerror}") from None
    if "\0" in source.text and "\0" in without_comments(source.text):
        raise error("this file is not UTF-8 text", Span(Source(str(path), ""), 0, 0), _SAVE_AS)
    return source


def without_comments(text: str) -> str:
    """The text with its comments blanked, so that every position stays."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or " " * len(found[0]), text)


_SAVE_AS = "Save it again with the encoding UTF-8."

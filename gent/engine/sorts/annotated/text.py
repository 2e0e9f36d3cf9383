"""`str` and `bytes`, drawn from the code's own words and patterns and from awkward alphabets."""

import ast
from collections.abc import Sequence
from typing import Any

from ..base import Draws
from ..text import Strings
from .compounds import LONGEST_DISPLAY, length
from .patterns import matching
from .samples import AnnotatedSort

_POOL = ("", "a", "ab", " ", "A", "0", "aa", "aba", "Hello, World", " a  b ", "-12", "a\nb")
_POOL_OF_STR = (*_POOL, "z" * 17, "a\rb", "ß", "²")  # The last two upset `upper` and `isdigit`.
_POOL_OF_BYTES = (b"", b"a", b"\0", b"\xff", b"ab", b"\0\0", b"\x80\x01\x7f", b"Hello, World")
_ALPHABETS = (
    *("ab", "ab ", "aAbBzZ", "abcxyz", "01", "0123456789", "0123456789abcdef", "ABCXYZ"),
    *("()", "()[]{}", "a1 ,.-_/:=", "aé中ß \t\n\\'\""),
)
_BINARY = ("\0\1", "\0\xff", "\0\1a\x7f\x80\xff", "".join(map(chr, range(256))))


class Texts(AnnotatedSort, Strings):
    def __init__(self, kind: type, *constants: str | bytes, patterns: Sequence[str] = ()) -> None:
        super().__init__(kind.__name__, constants=constants)
        self.kind, self.patterns = kind, patterns
        # A NUL in text would fail all code that takes a path.
        self.alphabets = _ALPHABETS if kind is str else (*_ALPHABETS[::3], *_BINARY)

    def of(self, text: str) -> Any:
        return text if self.kind is str else text.encode("latin-1", "replace")

    def small(self, count: int) -> Sequence[Any]:
        return (_POOL_OF_STR if self.kind is str else _POOL_OF_BYTES)[: count + 1]

    def borderline(self, value: Any) -> Sequence[Any]:
        # A pattern's `$` also matches before a final newline.
        return [value + self.of("\n"), *self.small(40), *self.constants]

    def draw(self, draws: Draws) -> Any:
        if self.patterns and draws.chance(0.6):
            return self.of(matching(draws.pick(self.patterns), draws))
        if draws.chance(0.1):
            return draws.pick(self.small(40))
        pieces = [self.of(each) for each in self.alphabets[draws.offset % len(self.alphabets)]]
        if self.constants and draws.chance(0.5):
            word = draws.pick(self.constants)
            letters = [word[at : at + 1] for at in range(len(word))]
            pieces = draws.pick([letters, [*self.constants, *pieces[:3]], [word, *pieces[:2]]])
        # Runs of one letter matter to text, and chance alone seldom makes a long one.
        size = length(draws)
        run = draws.pick((1, 1, 1, 3, size or 1))
        chosen = [draws.pick(pieces) for _ in range(size)]
        return self.of("").join(chosen[at - at % run] for at in range(size))

    def near(self, value: Any, draws: Draws) -> Any:
        if draws.chance(0.4):
            return value
        letter, at = self.draw(draws)[:1], draws.below(len(value) + 1)
        # A changed letter keeps what a precondition says of the length, and of the other letters.
        changed = [value[:at] + letter + value[at + 1 :]] * 3
        parts = [value[:at], value[at:], value[at : at + 2], value[:at] + letter + value[at:]]
        return draws.pick([*changed, *parts, value + letter, value.swapcase(), (value * 2)[:200]])

    def to_ast(self, value: Any) -> ast.expr:
        if len(value) > LONGEST_DISPLAY and value == value[:1] * len(value):
            return ast.BinOp(ast.Constant(value[:1]), ast.Mult(), ast.Constant(len(value)))
        return ast.Constant(value)

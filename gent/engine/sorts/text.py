"""Strings and bytes. Those that gent draws are awkward, and related to one another."""

from collections.abc import Iterator, Sequence
from typing import Any

from .base import Draws, NotOfSort, Sort

_LEAST = ("", "a", "b", "ab", "A", "aa", "ba", "abc")
_AWKWARD = ("A", " ", "\n", "\0", "é", "ß", "0", ".", "/", "%", "_", "'", "\r\n", "\r", "\\", "😀")
_LONG = (20, 20, 100, 300)  # Lines wrap, and lengths gain a digit or a byte.


def few_letters(draws: Draws) -> Sequence[str]:
    """An alphabet for one history, or none."""
    awkward = ("a", draws.pick(_AWKWARD), draws.pick(_AWKWARD))
    return draws.pick(((), (), "ab", "abc", awkward))


class Strings(Sort):
    is_plain = has_text = True
    kinds: tuple[type, ...] = (str,)

    def of(self, text: str) -> Any:
        return text

    def small(self, count: int) -> Sequence[Any]:
        return [self.of(each) for each in _LEAST[: count + 1]]

    def draw(self, draws: Draws) -> Any:
        length = draws.below(min(draws.spread, 6) + 1)
        if draws.letters:
            length = draws.pick((0, 1, 1, 2, 2, 2, 3, 3, 4)) + (draws.spread > 15)
        elif draws.spread > 3 and draws.chance(0.12):  # Encodings treat a run specially.
            return self.of(draws.pick(("", "", "a")) + draws.pick(_AWKWARD) * (2 + draws.below(9)))
        elif draws.spread > 6 and draws.chance(0.1):
            length = draws.below(draws.pick(_LONG))
        return self.of("".join(self._piece(draws) for _ in range(length)))

    def near(self, value: Any, draws: Draws) -> Any:
        if draws.chance(0.6):
            return value
        piece, cut = self.of(self._piece(draws)), draws.below(len(value) + 1)
        options = (value[:cut], value[cut:], value + piece, piece + value, value.swapcase())
        return draws.pick((*options, value[:-1], (value + value)[:200]))

    def _piece(self, draws: Draws) -> str:
        if draws.letters:
            return draws.pick(draws.letters)
        if draws.chance(0.45 if draws.spread > 3 else 0.1):
            return draws.pick(_AWKWARD) if draws.chance(0.8) else chr(draws.below(128))
        return draws.pick("ab")

    def shrink(self, value: Any) -> Iterator[Any]:
        half, plain = len(value) // 2, self.of("a")
        options = [value[:0], value[:half], value[half:]]
        for at in range(min(len(value), 20)):
            options += [value[:at] + value[at + 1 :], value[:at] + plain + value[at + 1 :]]
        for option in dict.fromkeys(options):
            if self.measure(option) < self.measure(value):
                yield option

    def measure(self, value: Any) -> int:
        return int(3 * len(value) - value.count(self.of("a")))

    def from_python(self, real: Any) -> Any:
        if not isinstance(real, self.kinds):
            raise NotOfSort
        return self.kinds[0](real)


class Bytes(Strings):
    kinds = (bytes, bytearray, memoryview)

    def draw(self, draws: Draws) -> Any:
        if draws.letters or draws.spread <= 3 or draws.chance(0.7):
            return super().draw(draws)
        return bytes(draws.below(256) for _ in range(draws.below(10)))

    def of(self, text: str) -> Any:
        encoded = text.encode()  # Not all bytes are UTF-8.
        return encoded.replace("ß".encode(), b"\xff").replace("😀".encode(), b"\x80")

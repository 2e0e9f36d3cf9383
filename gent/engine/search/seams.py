"""Seams: the numbers in a class's own code, such as the size of a block or of a page.

Code for what straddles a seam runs only if sizes and arguments are near it at the same time.
"""

from typing import Any

from ..sorts import Draws, Integers, ListOf, Sort, Strings

_LEAST, _GREATEST = 8, 130
_MOST = 4


def seams_among(constants: list[int]) -> list[int]:
    """Powers of two first, and then the least."""
    within = {each for each in constants if _LEAST <= each <= _GREATEST}
    return sorted(within, key=lambda each: (each.bit_count() > 1, each))[:_MOST]


def value_at(seam: int, sort: Sort, draws: Draws) -> Any:
    """A number near the seam or twice it, or a value of such a length. None for other sorts."""
    number = seam * draws.pick((1, 1, 1, 2)) + draws.pick((0, 0, 0, 1, -1, -2, draws.below(8)))
    if sort.is_restricted:
        return None
    if type(sort) is Integers:
        return -number if draws.chance(0.1) else number
    if isinstance(sort, Strings):
        letters = draws.letters or "abc"
        return sort.of("".join(draws.pick(letters) for _ in range(number)))[:number]
    if type(sort) is ListOf:
        spread, draws.spread = draws.spread, 2 * number
        items = [sort.item.draw(draws) for _ in range(number)]
        draws.spread = spread
        return sort.of(items)
    return None

"""The characteristic and borderline values of each shape, as Python text."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import Any, Protocol

from gent.contracts.shapes import (
    INTEGER,
    NONE,
    Callback,
    Choice,
    Collection,
    Either,
    Instance,
    Record,
    Scalar,
    Shape,
)
from gent.contracts.spelling import literal

POOLS: dict[type, list[Any]] = {
    int: [0, 1, -1, 2, 3, -2, 7, 10, -13, 100],
    float: [0.0, 1.0, -1.0, 0.5, -2.5, 0.1, 100.0, -0.0, 1e-9, 1e18, math.inf, -math.inf, math.nan],
    str: ["", "a", "ab", " ", "A", "0", "aa", "aba", "Hello, World", " a  b ", "-12", "a\nb"],
    bytes: [b"", b"a", b"\x00", b"\xff", b"ab", b"\x00\x00", b"\x80\x01\x7f", b"Hello, World"],
}
POOLS[str] += ["z" * 17, "a\rb", "ß", "²"]  # The last two upset `upper` and `isdigit`.
# Past a float's precision and past a machine word. As a length, each is refused at once.
HUGE = [2**53 + 1, 2**63, -(2**63) - 1, 2**64 - 1, 10**30 - 1]
_INTEGER_LISTS = [
    *([], [0], [1], [-1], [0, 0], [1, 2], [2, 1], [1, 2, 3], [3, 2, 1], [2, 3, 1], [1, 1, 2, 2]),
    *([-3, -1, -2], [-2, 0, 1, 3, 7], list(range(-10, 41, 3)), [n * 7 % 20 for n in range(20)]),
]
_POSITIONS = [[], [0], [1], [1, 1], [1, 2], [2, 1], [0, 1, 2], [3, 1, 2, 1], list(range(9))]


class Catalogue(Protocol):
    """What the values of a shape need besides the shape."""

    def own(self, shape: Shape) -> tuple[list[str], bool]:
        """The user's values, and whether they are the only ones."""

    def objects(self, kind: type) -> list[str]: ...


def pool(shape: Shape, catalogue: Catalogue) -> list[str]:
    """The shape's characteristic and borderline values, the plainest first."""
    own, only = catalogue.own(shape)
    return own if only else list(dict.fromkeys([*_fixed(shape, catalogue), *own]))


def _fixed(shape: Shape, catalogue: Catalogue) -> Iterable[str]:
    match shape:
        case Scalar(kind):
            return map(literal, POOLS[kind])
        case Choice(texts):
            return texts
        case Either(options):
            turns = zip_longest(*(pool(each, catalogue) for each in options))
            return list(filter(None, chain.from_iterable(turns)))[: 12 + 2 * len(options)]
        case Collection(_, element, value):
            elements = pool(element, catalogue)
            values = pool(value, catalogue) if value else []
            if value and not values:
                elements = []
            lists = [_picked(elements, each) for each in _POSITIONS]
            if element == INTEGER and not catalogue.own(element)[1]:
                lists = [list(map(str, each)) for each in _INTEGER_LISTS]
            elif isinstance(element, Scalar) and element.kind is not float:
                lists.append(sorted(elements))
            return [
                display(shape, each, _picked(values, range(at, at + len(each))))
                for at, each in enumerate(lists)
            ]
        case Record(parts):
            pools = [pool(each, catalogue) for each in parts]
            steps = [(0, 0), (1, 0), (0, 1), (1, 1), (2, -1), (3, 1), (4, -1), (2, 2), (5, 3)]
            return [
                record(shape, [p[(first + at * step) % len(p)] for at, p in enumerate(pools)])
                for first, step in steps
                if all(pools)
            ]
        case Callback(result):
            return [f"lambda *_: {each}" for each in pool(result, catalogue)[:3]]
        case Instance(kind):
            return catalogue.objects(kind)
    return ()


def _picked(texts: Sequence[str], positions: Iterable[int]) -> list[str]:
    return [texts[at % len(texts)] for at in positions if texts]


def display(shape: Collection, elements: Sequence[str], values: Sequence[str] = ()) -> str:
    if shape.kind == "dict":
        pairs = dict(zip(elements, values, strict=True))
        text = "{" + ", ".join(f"{key}: {value}" for key, value in pairs.items()) + "}"
    elif shape.kind == "set":
        text = "{" + ", ".join(dict.fromkeys(elements)) + "}" if elements else "set()"
    elif shape.kind == "tuple":
        text = f"({', '.join(elements)}{',' * (len(elements) == 1)})"
    else:
        text = f"[{', '.join(elements)}]"
    return f"{shape.wrapper}({text})" if shape.wrapper else text


def record(shape: Record, parts: Sequence[str]) -> str:
    if shape.keys is None:
        return display(Collection("tuple", NONE), parts)
    return display(Collection("dict", NONE), list(map(repr, shape.keys)), parts)

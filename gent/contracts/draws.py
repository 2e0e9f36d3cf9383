"""Seeded arguments for one call, which can follow a point from the solver."""

import ast
import math
import string
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any, Protocol

from gent.contracts.hints import Hints
from gent.contracts.meanings import FLOAT_SCALE
from gent.contracts.patterns import matching
from gent.contracts.pools import HUGE, POOLS, Catalogue, display, record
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

_ALPHABETS = ["ab", "ab ", "aAbBzZ", "abcxyz", "01", string.digits, "0123456789abcdef", "ABCXYZ"]
_ALPHABETS += ["()", "()[]{}", "a1 ,.-_/:=", "aé中ß \t\n\\'\""]
_LONGEST_DISPLAY = 40
_NUMBERED: dict[Shape, str] = {INTEGER: "n", Scalar(str): "str(n)", Scalar(float): "n / 2"}


class Maker(Catalogue, Protocol):
    def construct(self, kind: type, draw: "Draw", path: str) -> str: ...


class NoValue(Exception):
    """The shape has no value of the kind that was asked for."""


@dataclass
class Draw:
    """The arguments of one call. They are often related: equal, one apart, or one inside another.

    `point` fixes some of their parts, by the names that the translation to z3 gives them.
    """

    catalogue: Maker
    random: Random
    hints: Hints
    point: Mapping[str, int] = field(default_factory=dict)
    nearby: dict[Shape, list[str]] = field(default_factory=dict)
    huge: bool = False
    depth: int = 0

    def __post_init__(self) -> None:
        self._reach = self.random.choice([2, 3, 5, 10, 30, 100])
        self._least = self.random.choice([-self._reach, 0, 1])
        self._alphabet = self.random.choice(_ALPHABETS)
        self._length: int | None = None

    def value(self, shape: Shape, path: str = "") -> str:
        own, only = self.catalogue.own(shape)
        if only or (own and not self.is_fixed(path) and self._chance(0.2)):
            return self.random.choice(own)
        text = self._value(shape, path)
        self.nearby.setdefault(shape, []).append(text)
        return text

    def is_fixed(self, path: str) -> bool:
        if not (path and self.point):
            return False
        prefixes = (f"{path}.", f"{path}[", f"{path} ")
        return any(n == path or n.startswith(prefixes) for n in self.point)

    def _value(self, shape: Shape, path: str) -> str:
        near = self.nearby.get(shape)
        if near and not self.is_fixed(path) and self._chance(0.4 if path else 0.1):
            text = self.random.choice(near)
            if shape == INTEGER and text.lstrip("-").isdigit() and self._chance(0.35):
                return str(int(text) + self.random.choice([-1, 1]))
            return text
        match shape:
            case Scalar(kind) if kind is int:
                return str(self.point[path] if path in self.point else self._integer())
            case Scalar(kind) if kind is float:
                return literal(
                    self.point[path] / FLOAT_SCALE if path in self.point else self._float()
                )
            case Scalar(kind):
                return self._text(kind, path)
            case Choice(texts) if texts:
                return texts[self.point[path]] if path in self.point else self.random.choice(texts)
            case Either(options):
                if self.point.get(f"{path} is None"):
                    return "None"
                others = [each for each in options if each != NONE or not self.is_fixed(path)]
                is_deep = self.depth > 2 and NONE in others
                return "None" if is_deep else self.value(self.random.choice(others), path)
            case Collection():
                return self._collection(shape, path)
            case Record(parts, keys):
                names = map(repr, keys or range(len(parts)))
                pairs = zip(parts, names, strict=True)
                return record(shape, [self.value(p, path and f"{path}[{n}]") for p, n in pairs])
            case Callback(result):
                return f"lambda *_: {self.value(result)}"
            case Instance(kind) if self.depth < 6:
                return self._inside(lambda: self.catalogue.construct(kind, self, path))
        raise NoValue

    def _inside(self, draw: Callable[[], str]) -> str:
        self.depth += 1
        try:
            return draw()
        finally:
            self.depth -= 1

    def _chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def _integer(self) -> int:
        random, constants = self.random, self.hints.constants[int]
        if constants and self._chance(0.2):
            number = random.choice(constants) * random.choice([1, 1, 1, 1, 2, 3, -1])
            return int(number + random.choice([0, 0, 1, -1]))
        if self.huge and self._chance(0.1):
            return random.choice(HUGE) + random.randint(-2, 2)
        if self._chance(0.08):
            return random.choice([4, 8, 9, 16, 25, 32, 49, 64, 128, 256]) + random.randint(-1, 1)
        return random.randint(self._least, self._reach)

    def _float(self) -> float:
        random = self.random
        constants = self.hints.constants[float] + self.hints.constants[int]
        constants = [float(each) for each in constants if abs(each) < 1e300]
        if constants and self._chance(0.5):
            one, other = random.choice(constants), random.choice(constants)
            beside = [math.nextafter(one, limit) for limit in (-math.inf, math.inf)]
            return random.choice([one, *beside, (one + other) / 2, random.uniform(one, other)])
        if self._chance(0.15):
            return float(random.choice(POOLS[float]))
        return round(random.uniform(self._least, self._reach), random.choice([0, 1, 2]))

    def _size(self, path: str) -> int:
        limits = [number for number in self.hints.constants[int] if 2 < number < 300]
        if f"{path} length" in self.point:
            size = self.point[f"{path} length"]
        elif self._length is not None and self._chance(0.4):
            size = self._length
        elif self.depth:
            size = self.random.randint(0, 3 if self.depth < 3 else 0)
        elif limits and self._chance(0.3):
            size = self.random.choice(limits) + self.random.choice([-1, 0, 1, 1])
        else:
            size = self.random.choice([1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 17, 33])
        self._length = size if size <= (4 if self.depth else _LONGEST_DISPLAY) else None
        if path:
            self.nearby.setdefault(INTEGER, []).append(str(size))
        return size

    def _demanded(self, path: str, test: str) -> list[str]:
        """The constants that the point wants a value to equal, hold, start with or end with."""
        prefix = f"{path} {test} "
        return [
            n.removeprefix(prefix) for n, on in self.point.items() if on and n.startswith(prefix)
        ]

    def _text(self, kind: type, path: str) -> str:
        random, words = self.random, self.hints.constants[kind]
        for word in self._demanded(path, "equals"):
            return word
        if kind is str and self.hints.patterns and self._chance(0.6):
            return repr(matching(random.choice(self.hints.patterns), random))
        if words and not self.is_fixed(path) and self._chance(0.15):
            return repr(random.choice(words))
        size = self._size(path)
        pieces: list[Any] = list(self._alphabet)
        if kind is bytes:
            pieces = [bytes([each]) for each in (0, 1, 97, 127, 128, 255, random.randrange(256))]
        if words and self._chance(0.5):
            word = random.choice(words)
            letters = [word[at : at + 1] for at in range(len(word))]
            pieces = random.choice([letters, words, [*words, *pieces[:3]], [word, *pieces[:2]]])
        if size > _LONGEST_DISPLAY:
            return f"{random.choice(pieces)[:1]!r} * {size}"
        # Runs of one letter matter to text, and chance alone seldom makes a long one.
        run = random.choice([1, 1, 1, 3, size or 1])
        chosen = random.choices(pieces, k=size)
        text = kind().join(chosen[at - at % run] for at in range(size))
        if self.is_fixed(path):
            text = self._as_demanded(text[:size], path)
        else:
            text = text[:_LONGEST_DISPLAY]
        start = random.randint(0, len(text))
        self.nearby.setdefault(Scalar(kind), []).append(repr(text[start : start + 2]))
        return repr(text)

    def _as_demanded(self, text: Any, path: str) -> Any:
        """The text with the affixes and the letters that the point wants."""
        kind = type(text)
        demands = [self._demanded(path, test) for test in ("startswith", "holds", "endswith")]
        if any(demands):
            head, inner, tail = (kind().join(map(ast.literal_eval, each)) for each in demands)
            text = text[: max(len(text) - len(head + inner + tail), 0)]
            cut = self.random.randint(0, len(text))
            text = head + text[:cut] + inner + text[cut:] + tail
        for at in range(-len(text), len(text)):
            letters = list(map(ast.literal_eval, self._demanded(f"{path}[{at}]", "equals")))
            if kind is bytes and f"{path}[{at}]" in self.point:
                letters = [bytes([self.point[f"{path}[{at}]"] % 256])]
            text = text[:at] + letters[0] + text[at:][1:] if letters else text
        return text

    def _collection(self, shape: Collection, path: str) -> str:
        size = self._size(path)
        if size > _LONGEST_DISPLAY:
            return self._long(shape, size, path)
        distinct = shape.kind in ("set", "dict") or self._chance(0.3)
        if distinct:
            self._reach = max(self._reach, size)
        elements: list[str] = []
        for _ in range(4 * size):
            text = self._inside(lambda: self.value(shape.element))
            if len(elements) < size and not (distinct and text in elements):
                elements.append(text)
            if len(elements) == size:
                break
        if self.is_fixed(f"{path}[*]"):
            elements = self._around(shape.element, f"{path}[*]", size)
        elif shape.element == INTEGER and self._chance(0.06) and not self.catalogue.own(INTEGER)[1]:
            elements = list(map(str, self.random.sample(range(size), size)))
        if self._chance(0.45) and shape.element in (INTEGER, Scalar(float), Scalar(str)):
            elements.sort(key=_magnitude, reverse=self._chance(0.15))
        if self.is_fixed(path):
            self._follow_point(elements, shape.element, path)
        value, values = shape.value, []
        for key in elements if value else ():
            inner = f"{path}[{key}]" if self.is_fixed(f"{path}[{key}]") else ""
            values.append(self._inside(partial(self.value, value or NONE, inner)))
        return display(shape, elements, values)

    def _around(self, element: Shape, path: str, size: int) -> list[str]:
        """Elements like the one that the point fixes. Numbers spread out to one side of it."""
        if element != INTEGER or path not in self.point or self.catalogue.own(INTEGER)[1]:
            return [self._inside(partial(self.value, element, path)) for _ in range(size)]
        step = self.random.choice([0, 1, 1, -1, -1, 2])
        offsets = (self.random.randint(0, size) for _ in range(size))
        return [str(self.point[path] + step * each) for each in offsets]

    def _follow_point(self, elements: list[str], element: Shape, path: str) -> None:
        for at in range(-len(elements), len(elements)):
            if self.is_fixed(f"{path}[{at}]"):
                elements[at] = self.value(element, f"{path}[{at}]")
        for at, text in enumerate(self._demanded(path, "holds"), start=1):
            if text not in elements:
                elements[-at : len(elements) - at + 1] = [text]
        if f"{path} sum" not in self.point:
            return
        free = [at for at in range(len(elements)) if not self.is_fixed(f"{path}[{at}]")]
        if free and all(each.lstrip("-").isdigit() for each in elements):
            gap = self.point[f"{path} sum"] - sum(map(int, elements))
            elements[free[-1]] = str(int(elements[free[-1]]) + gap)

    def _long(self, shape: Collection, size: int, path: str) -> str:
        element = _NUMBERED.get(shape.element) or self._inside(lambda: self.value(shape.element))
        if shape.value:
            text = f"{{{element}: {self.value(shape.value)} for n in range({size})}}"
        elif fixed := [at for at in range(-9, 9) if self.is_fixed(f"{path}[{at}]")]:
            ends = [range(max(max(fixed) + 1, 0)), range(min(min(fixed), 0), 0)]
            head, tail = ([self.value(shape.element, f"{path}[{at}]") for at in e] for e in ends)
            middle = f"*({element} for n in range({size - len(head) - len(tail)}))"
            return display(shape, [*head, middle, *tail])
        elif element == "n":
            text = f"{shape.kind}(range({size}))"
        else:
            text = f"{shape.kind}({element} for n in range({size}))"
        return f"{shape.wrapper}({text})" if shape.wrapper else text


def _magnitude(text: str) -> tuple[float, str]:
    try:
        return float(text), ""
    except ValueError:
        return math.inf, text[1:-1]

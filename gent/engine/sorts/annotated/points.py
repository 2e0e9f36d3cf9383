"""Making a value agree with a point from z3, and leaving the rest of it as it was drawn.

A point gives integers to paths, such as `count`, `rows length`, `rows[0].x`, `rows[*]` (every
item), `limit is None` and `name startswith 'a'`.
"""

import ast
from collections.abc import Mapping
from typing import Any

from ..base import Draws, Sort
from .compounds import Collections, Records, TypedDicts, Unions
from .numbers import Floats, Ints
from .objects import Constructed
from .patterns import matching
from .samples import NONE, Given, Samples
from .text import Texts

Point = Mapping[str, int]

FLOAT_SCALE = 1024  # z3 counts a float in these parts of one, which add up exactly.
_TRIES = 20
_MOST_DRAWN = 50  # The items of a longer collection repeat.


def fields(sort: Records, path: str) -> list[tuple[str, Sort]]:
    """The path and the sort of each field."""
    if isinstance(sort, Constructed):
        paths = [f"{path}.{each.strip('*=')}".lstrip(".") for each in sort.parameters]
    else:
        keys = sort.keys if isinstance(sort, TypedDicts) else range(len(sort.fields))
        paths = [f"{path}[{each!a}]" for each in keys]
    return list(zip(paths, sort.fields, strict=True))


class Fitting:
    """With `is_plain`, whatever has to be added is the least value, and is not drawn."""

    def __init__(self, point: Point, draws: Draws, is_plain: bool = False) -> None:
        self.point, self.draws, self.is_plain = point, draws, is_plain
        self._fixed = {name[:at] for name in point for at, c in enumerate(f"{name} ") if c in ".[ "}

    def fitted(self, sort: Sort, value: Any, path: str) -> Any:
        if path not in self._fixed:
            return value
        match sort:
            case Unions():
                return self._option(sort, value, path)
            case Floats() if path in self.point and abs(self.point[path]) < 10**300:
                return sort.of(self.point[path] / FLOAT_SCALE)
            case Samples(expressions=expressions):
                return self.point.get(path, value) % len(expressions)
            case Ints():
                return self.point.get(path, value)
            case Texts():
                return self._text(sort, value, path)
            case Collections():
                return self._collection(sort, list(value), path)
            case Records():
                pairs = zip(fields(sort, path), value, strict=True)
                return tuple(self.fitted(inner, each, name) for (name, inner), each in pairs)
        return value

    def _new(self, sort: Sort) -> Any:
        return sort.small(0)[0] if self.is_plain else self.draws.value(sort)

    def _demanded(self, path: str, test: str) -> list[Any]:
        """The constants that the value must equal, hold, match, start with or end with."""
        prefix = f"{path} {test} "
        names = (name for name, is_on in self.point.items() if is_on and name.startswith(prefix))
        return [ast.literal_eval(each.removeprefix(prefix)) for each in names]

    def _length(self, path: str, otherwise: int) -> int:
        return min(max(self.point.get(f"{path} length", otherwise), 0), 5000)

    def _option(self, sort: Unions, value: Any, path: str) -> Any:
        if self.point.get(f"{path} is None"):
            return 0, sort.options.index(NONE)
        others = [e for e in sort.options if e is not NONE and not isinstance(e, Given)]
        option = others[0] if others else sort.options[-1]
        at = sort.options.index(option)
        return self.fitted(option, value[0] if at == value[1] else self._new(option), path), at

    def _text(self, sort: Texts, text: Any, path: str) -> Any:
        for word in self._demanded(path, "equals"):
            return word
        for pattern in self._demanded(path, "matches"):
            for _ in range(_TRIES):
                text = sort.of(matching(pattern, self.draws))
                if len(text) == self._length(path, len(text)):
                    break
            return text
        tests = ("startswith", "holds", "endswith")
        head, inner, tail = (sort.of("").join(self._demanded(path, each)) for each in tests)
        affixes = len(head + inner + tail)
        room = max(self._length(path, len(text) + affixes) - affixes, 0)
        filling = ((text or sort.of("a")) * room)[:room]
        text = head + filling[: room // 2] + inner + filling[room // 2 :] + tail
        for at in range(-len(text), len(text)):
            if f"{path}[{at}]" in self._fixed:
                letters = self._demanded(f"{path}[{at}]", "equals")
                if sort.kind is bytes:
                    letters = [bytes([self.point.get(f"{path}[{at}]", 0) % 256])]
                if letters:
                    text = text[:at] + letters[0] + text[at:][1:]
        return text

    def _collection(self, sort: Collections, items: list[Any], path: str) -> Any:
        least = 1 if f"{path}[*]" in self._fixed else 0
        count, item = self._length(path, max(len(items), least)), sort.item
        items = items[:count]
        for at in range(len(items), count):
            items.append(items[at - _MOST_DRAWN] if at >= _MOST_DRAWN else self._new(item))
        if not sort.is_sequence and len(sort.of(items)) < count:
            items = [_numbered(item, each, at) for at, each in enumerate(items)]
        items = [self.fitted(item, each, f"{path}[*]") for each in items]
        if type(item) is Ints and f"{path}[*]" in self.point:
            # The point has one number for all. They spread out to one side of it.
            step = 0 if self.is_plain else self.draws.pick((0, 1, 1, -1, -1, 2))
            items = [each + step * self.draws.below(count + 1) for each in items]
        for at, word in enumerate(self._demanded(path, "holds"), start=1):
            held = word
            if isinstance(item, Records):
                entry = item.fields[1]
                held = word, self.fitted(entry, self._new(entry), f"{path}[{word!a}]")
            items[-at : len(items) - at + 1] = [held]
        for at in range(-len(items), len(items)) if sort.is_sequence else ():
            items[at] = self.fitted(item, items[at], f"{path}[{at}]")
        if f"{path} sum" in self.point:
            free = [at for at in range(count) if f"{path}[{at}]" not in self._fixed]
            if free:
                items[free[-1]] += self.point[f"{path} sum"] - sum(items)
        return sort.of(items)


def _numbered(sort: Sort, value: Any, number: int) -> Any:
    """A value that differs for each number, if the sort has so many."""
    match sort:
        case Ints():
            return number
        case Floats():
            return sort.of(number)
        case Texts():
            return sort.of(str(number))
        case Samples(expressions=expressions):
            return number % len(expressions)
        case Records(fields=(first, *_)):
            return (_numbered(first, value[0], number), *value[1:])
    return value

"""Python names for the user's names."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count

# Left out: what `site` adds and what only some versions have, so that names are the same anywhere.
_UNSTEADY = {"copyright", "credits", "exit", "help", "license", "quit", "_"}
RESERVED = frozenset(
    [*keyword.kwlist, *(name for name in dir(builtins) if name not in _UNSTEADY)]
    + ["pytest", "request", "self", "match", "case", "_"]
)
_PYTESTS = re.compile(r"(py)?test|(set_?up|tear_?down)(_?module|_function)?$", re.IGNORECASE)


@lru_cache(maxsize=4096)
def snake_case(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", name)
    return identifier(spaced.lower())


def readable(variable: str) -> list[str]:
    """A variable's name in Python, unless that is `l`, which looks like a one."""
    return [name for name in [snake_case(variable)] if name != "l"]


def identifier(text: str) -> str:
    # Python compares identifiers in this form.
    letters = unicodedata.normalize("NFKC", text)
    name = "".join(each if f"a{each}".isidentifier() else "_" for each in letters).strip("_")
    name = re.sub("_+", "_", name)
    return name if name.isidentifier() else f"x{name}"


class Names:
    """Hands out names that differ from each other and from Python's own."""

    def __init__(self, taken: Iterable[str] = (), outer: "Names | None" = None) -> None:
        self.taken, self.outer = set(taken), outer
        self._inner: set[str] = set()  # A name given here later must not be shadowed by these.

    def fresh(self, *wishes: str) -> str:
        """The first wish that is free, or else a variation on the last."""
        numbered = (f"{wishes[-1]}_{number}" for number in count(2))
        options = chain(wishes, [f"{wishes[-1]}_"], numbered)
        name = next(each for each in options if each not in self._inner and not self._has(each))
        self.taken.add(name)
        if self.outer:
            self.outer._inner.add(name)
        return name

    def uncollected(self, *wishes: str) -> str:
        """A fresh name to which pytest gives no meaning at the top of a file."""
        return self.fresh(*(f"the_{each}" if _PYTESTS.match(each) else each for each in wishes))

    def inner(self) -> "Names":
        """Names for a function's locals."""
        return Names(outer=self)

    def _has(self, name: str) -> bool:
        return name in self.taken or (self.outer._has(name) if self.outer else name in RESERVED)


def docstring(text: str) -> str:
    """A string literal that holds any text, and reads well for plain text."""
    escaped = "".join(
        each if each == "\n" or (each.isprintable() and each not in '\\"') else _escape(each)
        for each in text
    )
    return f'"""{escaped}"""'


def _escape(character: str) -> str:
    return '\\"' if character == '"' else repr(character)[1:-1]

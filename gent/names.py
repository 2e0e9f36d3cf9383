"""Python names for the user's names."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterable

# Left out: what `site` adds and what only some versions have, so that names are the same anywhere.
_UNSTEADY = {"copyright", "credits", "exit", "help", "license", "quit", "_"}
RESERVED = frozenset(
    [*keyword.kwlist, *(name for name in dir(builtins) if name not in _UNSTEADY)]
    + ["pytest", "request", "self", "match", "case", "_", "l", "I"]
)
_PYTESTS = re.compile(r"(py)?test|(set_?up|tear_?down)(_?module|_function)?$", re.IGNORECASE)


def snake_case(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", name)
    return identifier(spaced.lower())


def identifier(text: str) -> str:
    # Python compares identifiers in this form.
    letters = unicodedata.normalize("NFKC", text)
    name = "".join(each if f"a{each}".isidentifier() else "_" for each in letters).strip("_")
    name = re.sub("_+", "_", name)
    return name if name.isidentifier() else f"x{name}"


class Names:
    """Hands out names that differ from each other and from Python's own."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = {*RESERVED, *taken}

    def fresh(self, *wishes: str) -> str:
        """The first wish that is free, or else a variation on the last."""
        name = next((wish for wish in wishes if wish not in self.taken), f"{wishes[-1]}_")
        number = 1
        while name in self.taken:
            number += 1
            name = f"{wishes[-1]}_{number}"
        self.taken.add(name)
        return name

    def uncollected(self, *wishes: str) -> str:
        """A fresh name to which pytest gives no meaning at the top of a file."""
        return self.fresh(*(f"the_{each}" if _PYTESTS.match(each) else each for each in wishes))

    def inner(self) -> "Names":
        return Names(self.taken)


def docstring(text: str) -> str:
    """A string literal that holds any text, and reads well for plain text."""
    escaped = "".join(
        each if each == "\n" or (each.isprintable() and each not in '\\"') else _escape(each)
        for each in text
    )
    return f'"""{escaped}"""'


def _escape(character: str) -> str:
    return '\\"' if character == '"' else repr(character)[1:-1]

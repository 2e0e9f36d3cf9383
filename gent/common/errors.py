"""Problems with the user's input, and how they are shown."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Source:
    path: str
    text: str = field(repr=False)

    @property
    def file_name(self) -> str:
        return self.path.replace("\\", "/").rpartition("/")[2]


@dataclass(frozen=True)
class Span:
    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def place(self) -> str:
        """Where this is, in words that hold on any machine."""
        return f"{self.source.file_name}:{self.line}"

    def cite(self, quotation: str) -> str:
        return f"{quotation}  ({self.place})"

    def to(self, last: "Span") -> "Span":
        return Span(self.source, self.start, last.end)


@dataclass(frozen=True)
class Problem:
    message: str
    span: Span | None = None
    hint: str = ""
    severity: str = "error"

    def __str__(self) -> str:
        if self.span is None:
            lines = [f"{self.severity}: {self.message}"]
        else:
            where = f"{self.span.source.path}:{self.span.line}:{self.span.column}"
            lines = [f"{where}: {self.severity}: {self.message}", *_excerpt(self.span)]
        return "\n".join([*lines, *(f"  {line}" for line in self.hint.splitlines())])


class GentError(Exception):
    """The input is wrong. `problems` says how."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.problems))


def error(message: str, span: Span | None = None, hint: str = "") -> GentError:
    return GentError(Problem(message, span, hint))


class Problems:
    """Goes on after an error in a `with` block, so that one run reports several."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, raised: BaseException | None, traceback: object) -> bool:
        if isinstance(raised, GentError):
            self.found.extend(raised.problems)
        return isinstance(raised, GentError)

    def stop_if_any(self) -> None:
        if self.found:
            raise GentError(*self.found)


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known name most like `name`, if any is like it."""
    from difflib import get_close_matches

    by_lower_case = {each.lower(): each for each in known}
    matches = get_close_matches(name.lower(), by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else None


def nearest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint that names the known name most like `name`."""
    match = closest(name, known)
    return otherwise if match is None else f"Did you mean `{match}`?"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _excerpt(span: Span) -> list[str]:
    column = span.column - 1
    line = span.source.text[span.start - column :].partition("\n")[0]
    skipped = max(0, column - 80)
    before = line[skipped:column].expandtabs(4)
    shown = before + line[column : column + 100].expandtabs(1)
    width = max(1, min(span.end - span.start, len(shown) - len(before)))
    number = str(span.line)
    return [
        f"  {number} | {shown}".rstrip(),
        f"  {' ' * len(number)} | {' ' * len(before)}{'^' * width}",
    ]

"""Colour and progress, for a terminal only."""

import os
import re
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import click

from gent.api import Progress
from gent.common.errors import Problem

QUIET_SECONDS = 1.0
_COLOURS = {"error": "red", "warning": "yellow"}


def paint(text: str, colour: str) -> str:
    """click takes the colour out again where the output is not a terminal."""
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if is_plain else click.style(text, fg=colour)


def show_problems(problems: Iterable[Problem]) -> None:
    for at, problem in enumerate(problems):
        colour, label = _COLOURS.get(problem.severity, "cyan"), f"{problem.severity}:"
        text = str(problem).replace(label, paint(label, colour), 1)
        if carets := re.search(r"(?m)(?<=[| ] )\^+$", text):
            text = text[: carets.start()] + paint(carets[0], colour) + text[carets.end() :]
        click.echo(f"\n{text}" if at else text, err=True)


@contextmanager
def progress(doing: str) -> Iterator[Progress | None]:
    """A line on the terminal that says what is going on, once that has taken a second."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield None
        return
    line = _ProgressLine(doing)
    line.start()
    try:
        yield line.update
    finally:
        line.finished.set()
        line.join()


class _ProgressLine(threading.Thread):
    """A thread of its own, since the work may not report for a long while."""

    def __init__(self, doing: str) -> None:
        super().__init__(daemon=True)
        self.doing = self.text = doing
        self.finished = threading.Event()

    def update(self, doing: str, done: int, total: int) -> None:
        counting = f"{doing} {done}/{total}" if done + 1 < total else self.doing
        self.text = counting if total else doing

    def run(self) -> None:
        started, width = time.monotonic(), 0
        while not self.finished.wait(0.2 if width else QUIET_SECONDS):
            text = f"{self.text} ({time.monotonic() - started:.0f}s)"
            text = text[: shutil.get_terminal_size().columns - 1]
            width = max(width, len(text))
            _write(f"\r{text:<{width}}")
        if width:
            _write(f"\r{'':<{width}}\r")


def _write(text: str) -> None:
    # Past the stream's lock, which a process forked just now would find held for ever.
    with suppress(OSError):
        os.write(sys.stderr.fileno(), text.encode("ascii", "replace"))

"""A failure as text: a column for each caller, and a test that replays it."""

import ast
import linecache
from pathlib import Path
from typing import Any

from ..printing import python
from ..rendering import Renderer
from .exploring import Trial
from .replaying import outcome
from .scheduling import Note

_WIDEST = 48


def account(trial: Trial, renderer: Renderer, noun: str) -> list[str]:
    """The calls that built the object, and then what each caller did, in order of time."""
    playing, scheduler = trial.playing, trial.playing.scheduler
    lines = python(*renderer.render(trial.program[:-1])).splitlines()
    titles = [f"{noun} {at + 1}" for at in range(len(playing.step.callers))]
    if playing.after:
        titles.append("afterwards")
    cells = []
    for note in scheduler.notes:
        call = python(renderer.expression(playing.call_of(note.event)))
        cells += [((note.event.caller - 1) % len(titles), each) for each in _lines(note, call)]
    for event in scheduler.events:
        if event.status == "blocked":
            cells.append(((event.caller - 1) % len(titles), "  never returns"))
    width = min(_WIDEST, max(len(each) for each in (*titles, *(text for _, text in cells)))) + 3
    lines += ["", "".join(each.ljust(width) for each in titles).rstrip()]
    lines.append("".join(("-" * (width - 3)).ljust(width) for _ in titles).rstrip())
    return lines + [" " * (width * column) + text for column, text in cells]


def _lines(note: Note, call: str) -> list[str]:
    if note.what == "starts":
        return [call]
    if note.what == "ends":
        return [f"  {outcome(note.event)}"]
    if note.site is None:
        return [f"  {note.what.rpartition(' ')[0]}"]
    source = linecache.getline(note.site.file, note.site.line).strip()
    place = f"  {note.what} {Path(note.site.file).name}:{note.site.line}"
    return [place, f"    {source}"] if source else [place]

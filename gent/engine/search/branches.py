"""Watching which lines of its own code the class runs in a call.

A branch is a step from one line to the next. Only the calls that are asked for are watched, so
replays, the engine and the oracle keep their speed.
"""

import fractions
import gc
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from threading import get_ident
from types import CodeType, FrameType
from typing import Any

from ..methods import CODE_FILE, System

_ENGINE = os.path.dirname(os.path.dirname(__file__))
_NOT_THE_CLASS = (_ENGINE, CODE_FILE, fractions.__file__)  # Where lines are not watched.
_Switch = tuple[Callable[[], Any], Callable[[], Any]]  # Called before and after a call.
_TIMES = (0, 1, 2, 3, 4, 4, 4, 4, 8)  # Counts that stand for one another.


def branches_in(lines: tuple[int, ...]) -> list[tuple[tuple[int, int], int]]:
    """Each branch, and roughly how often it was taken. Line 0 is the end of the call."""
    counts = Counter(pairwise((*lines, 0)))
    return [(branch, _TIMES[min(count, 8)]) for branch, count in counts.items()]


class Watcher:
    """Inside `watching`, and while `is_on`, it adds each line that the class runs to `lines`."""

    def __init__(self, system: System, most_lines: int = 2000) -> None:
        self.system, self.most_lines = system, most_lines  # Past these, it stops adding.
        self.is_on = False
        self.lines: list[int] = []
        model = system.namespace.get("__file__", CODE_FILE)
        self._others = (*_NOT_THE_CLASS, model, *system.hidden_folders)

    @contextmanager
    def watching(self) -> Iterator[None]:
        plain = {each: each.function for each in self.system.methods}
        with self._switch() as (start, stop):
            for method, function in plain.items():
                method.function = self._watched(function, start, stop)
            try:
                yield
            finally:
                for method, function in plain.items():
                    method.function = function

    def _watched(self, function: Callable[..., Any], start: Any, stop: Any) -> Callable[..., Any]:
        def watched(*args: Any, **helpers: Any) -> Any:
            if not self.is_on:
                return function(*args, **helpers)
            collects = gc.isenabled()
            gc.disable()  # A finalizer's lines would pass for the class's, at no fixed place.
            start()
            try:
                return function(*args, **helpers)
            finally:
                stop()
                if collects:
                    gc.enable()

        return watched

    if sys.version_info >= (3, 12):

        @contextmanager
        def _switch(self) -> Iterator[_Switch]:
            """Events are slow to turn on and off, so they stay on, and are mostly passed over.

            They come from every thread, and the others run theirs at no fixed place.
            """
            monitoring, lines, calls = sys.monitoring, self.lines, list[None]()
            tool = next(each for each in (4, 3, 2) if monitoring.get_tool(each) is None)
            thread, has_silenced_the_class = get_ident(), False

            def on_line(code: CodeType, line: int) -> Any:
                nonlocal has_silenced_the_class
                if code.co_filename.startswith(self._others):
                    return monitoring.DISABLE
                if len(lines) > self.most_lines:
                    has_silenced_the_class = True
                    return monitoring.DISABLE
                if calls and get_ident() == thread:
                    lines.append(line)
                return None

            def on_entry(code: CodeType, offset: int) -> Any:
                """Without this event, Python reports a one-line function only now and then."""
                return monitoring.DISABLE if code.co_filename.startswith(self._others) else None

            def start() -> None:
                nonlocal has_silenced_the_class
                if has_silenced_the_class and len(lines) <= self.most_lines:
                    has_silenced_the_class = False
                    monitoring.restart_events()
                calls.append(None)

            monitoring.use_tool_id(tool, "gent")
            events = monitoring.events
            monitoring.register_callback(tool, events.LINE, on_line)
            monitoring.register_callback(tool, events.PY_START, on_entry)
            monitoring.register_callback(tool, events.PY_RESUME, on_entry)
            monitoring.set_events(tool, events.LINE | events.PY_START | events.PY_RESUME)
            monitoring.restart_events()
            try:
                yield start, calls.pop
            finally:
                monitoring.set_events(tool, 0)
                monitoring.free_tool_id(tool)

    else:

        @contextmanager
        def _switch(self) -> Iterator[_Switch]:
            """A tracer slows all that runs, so it is set only round each call of the class."""
            lines, others = self.lines, self._others

            def on_call(frame: FrameType, event: str, _: Any) -> Any:
                # Reading `f_code` would call the wall's audit hook.
                file = frame.f_globals.get("__file__") or ""
                return None if file.startswith(others) else on_line

            def on_line(frame: FrameType, event: str, _: Any) -> None:
                if event == "line":
                    lines.append(frame.f_lineno)
                    if len(lines) > self.most_lines:
                        sys.settrace(None)

            yield partial(sys.settrace, on_call), partial(sys.settrace, sys.gettrace())


@contextmanager
def news_of(system: System, seen: set[tuple[int, int]]) -> Iterator[Callable[[], bool]]:
    """Gives a test of whether the calls since it was last asked took a branch that is not seen."""
    watcher = Watcher(system, 200_000)
    watcher.is_on = True

    def has_news() -> bool:
        before = len(seen)
        seen.update(pairwise(watcher.lines))
        watcher.lines.clear()
        return len(seen) > before

    with watcher.watching():
        yield has_news

"""An incremental parser for server-sent events."""

from __future__ import annotations

import re
from collections import deque

Event = tuple[str, str, str]  # The type, the data and the last id.

_LINE_END = re.compile(r"\r\n|\r|\n")


class EventParser:
    """Text may be cut anywhere. A line ends at CR, LF or CRLF, and an event at a blank line."""

    def __init__(self) -> None:
        self._pieces: list[str] = []  # The line that has not ended yet.
        self._after_cr = False
        self._data: list[str] = []
        self._type = ""
        self._id = ""
        self._committed_id = ""
        self._events: deque[Event] = deque()

    def feed(self, chunk: str) -> None:
        if not chunk:
            return
        start = 1 if self._after_cr and chunk[0] == "\n" else 0
        self._after_cr = chunk[-1] == "\r"
        for match in _LINE_END.finditer(chunk, start):
            self._pieces.append(chunk[start : match.start()])
            line = "".join(self._pieces)
            self._pieces.clear()
            self._take_line(line)
            start = match.end()
        if start < len(chunk):
            self._pieces.append(chunk[start:])

    def _take_line(self, line: str) -> None:
        if not line:
            self._dispatch()
            return
        name, _, value = line.partition(":")
        value = value.removeprefix(" ")
        if name == "data":
            self._data.append(value)
        elif name == "event":
            self._type = value
        elif name == "id":
            self._id = value

    def _dispatch(self) -> None:
        self._committed_id = self._id
        if self._data:
            self._events.append((self._type or "message", "\n".join(self._data), self._id))
            self._data = []
        self._type = ""

    def pending(self) -> int:
        """The number of whole events that have not been taken."""
        return len(self._events)

    def next_event(self) -> Event | None:
        return self._events.popleft() if self._events else None

    def drain(self) -> list[Event]:
        events = list(self._events)
        self._events.clear()
        return events

    def last_event_id(self) -> str:
        """The id to resume from: the one in force at the last blank line."""
        return self._committed_id

    def reconnect(self) -> None:
        """Drop the unfinished event, as the connection was lost. Whole events stay."""
        self._pieces.clear()
        self._after_cr = False
        self._data, self._type = [], ""
        self._id = self._committed_id

"""What the monitor knows of each object, and when it stops knowing."""

import time
import warnings
import weakref
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from gent.engine.oracles.possible import LOST
from gent.monitoring.footprints import Footprint, footprint
from gent.monitoring.live import LiveSpec
from gent.monitoring.violations import Unchecked

NOT_MADE = "it was not made by a call that the spec has a binding for"
_ON_TIME = "its clock read what `time.monotonic` did at the start of each call"
_FEWEST_CHANGES = 24  # Between two looks at the length of a history.


@dataclass(eq=False)
class Track:
    reference: "weakref.ref[Any]"  # Its callback drops this track.
    state: Any = None  # The oracle's, or None once the object is lost.
    seen: Footprint | None = None  # How the object looked when the state was right.
    lost: str = ""
    presumed: str = ""  # What the state takes for granted, though the spec does not say it.
    unsure: str = ""  # Why a bound call went unchecked, if one has since the object was last seen.
    time: float = 0  # Up to which the state has aged, if the spec uses `now`.
    is_busy: bool = False
    changes_left: int = 0  # Until the length of the history is next looked at.


class Tracks:
    def __init__(self, live: LiveSpec) -> None:
        self.live = live
        self.by_id: dict[int, Track] = {}
        self.unsent: list[str] = []  # Warnings. One may be raised, so they wait for a call's end.

    def add(self, subject: Any) -> Track:
        key, tracks = id(subject), self.by_id
        if key not in tracks:
            tracks[key] = Track(weakref.ref(subject, lambda _: tracks.pop(key, None)))
        return tracks[key]

    def enter(self, subject: Any, state: Any, presumed: str, changes_left: int) -> None:
        track = self.add(subject)
        if self.live.is_timed:
            presumed = presumed or _ON_TIME
            if track.state is None:
                track.time = time.monotonic()
        track.state, track.lost, track.presumed = state, "", presumed
        track.changes_left = changes_left - 1
        self.look_at(subject, track)
        if track.changes_left < 0 and track.seen:
            track.state, size = self.live.shortened(state, track.seen)
            track.changes_left = max(size // 2, _FEWEST_CHANGES)

    def look_at(self, subject: Any, track: Track) -> None:
        track.seen, track.unsure = self._footprint(subject), ""
        if track.seen is None:
            self.lose(track, "another thread was changing it")
        elif track.state is LOST:
            self.lose(track, "the class made choices that no result showed, too many to keep")

    def age(self, track: Track) -> None:
        if self.live.is_timed:
            before, track.time = track.time, time.monotonic()
            track.state = self.live.oracle.waited(track.state, Fraction(track.time - before))

    def has_changed(self, subject: Any, track: Track) -> bool:
        now = self._footprint(subject)
        return now is None or track.seen is None or now.marks != track.seen.marks

    def is_intact(self, subject: Any, track: Track) -> bool:
        if not track.lost and self.has_changed(subject, track):
            unbound = "it was changed in a way that the spec has no binding for"
            self.lose(track, track.unsure or unbound)
        return not track.lost

    def intact(self, subject: Any) -> Track | None:
        track = self.by_id.get(id(subject))
        if track is None or track.is_busy or not self.is_intact(subject, track):
            return None
        self.age(track)
        return track

    def lose(self, track: Track, reason: str, warn: bool = True) -> None:
        if not track.lost:
            track.state, track.seen, track.lost = None, None, reason
            if warn:
                self.unsent.append(f"gent has stopped checking a {self.name}, since {reason}")

    def warn(self, depth: int) -> None:
        """`depth` counts the frames between this one and the program's."""
        while self.unsent:
            warnings.warn(self.unsent.pop(0), Unchecked, depth + 2)

    @property
    def name(self) -> str:
        return self.live.subclass.__name__

    def states(self) -> list[Any]:
        return [each.state for each in self.by_id.copy().values() if each.state is not None]

    def _footprint(self, subject: Any) -> Footprint | None:
        try:
            return footprint(subject, self.live.tokens)
        except RuntimeError:
            return None

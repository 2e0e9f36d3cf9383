"""Following the calls on the objects of one monitored class, from state to state."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from gent.engine.methods import state_after
from gent.engine.oracles.base import Refusal
from gent.monitoring.blame import Blame, Verdicts
from gent.monitoring.live import LiveSpec
from gent.monitoring.patterns import Key, Pattern
from gent.monitoring.readings import Call, Member, Reader, Reading
from gent.monitoring.tracks import NOT_MADE, Track, Tracks


class _Inside(threading.local):
    active = False  # The calls that the class makes itself are not the program's.


class Tracker:
    def __init__(self, live: LiveSpec, patterns: Sequence[Pattern], base: type) -> None:
        self.live, self.base, self.tracks = live, base, Tracks(live)
        self.reader = Reader(live, patterns, self.tracks.intact)
        self.unfollowed: dict[str, str] = {}
        self.blame = Blame(self.reader, self.tracks)
        self._inside = _Inside()
        self._lock = threading.RLock()  # For the model. It is never held during the real call.

    def call(self, member: Member, receiver: Any, args: Any, keywords: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        track, inside = self.tracks.by_id.get(id(receiver)), self._inside
        if inside.active:
            if track and not track.is_busy:
                self._pass_over(member, track)
            return member.function(receiver, *args, **keywords)
        given: dict[Key, Any] = dict(enumerate(args))
        for name, value in keywords.items():
            given[member.positions.get(name, name)] = value
        inside.active = True
        try:
            call = Call(member, receiver, given, track)
            with self._lock:
                is_followed = self._admit(call)
            if not is_followed:
                return member.function(receiver, *args, **keywords)
            return self._follow(call, args, keywords)
        finally:
            inside.active = False
            if self.tracks.unsent:
                self.tracks.warn(2)

    def _admit(self, call: Call) -> bool:
        """Whether the call is on an object whose state is known, or makes one."""
        member, receiver, _, track = call
        if track and track.is_busy:
            self.tracks.lose(track, "two threads called it at once")
        elif member.name == "__init__":
            if track:
                self.tracks.lose(track, "it was initialised again", warn=False)
            return True
        if track is None and member.patterns:
            self.tracks.lose(self.tracks.add(receiver), NOT_MADE)
        if track is None or track.lost:
            return False
        self.live.tidy(self.tracks.states)
        self.tracks.age(track)
        is_idle = member.only_reads and not member.patterns
        return is_idle or self.tracks.is_intact(receiver, track)

    def _follow(self, call: Call, args: Any, keywords: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        member, receiver, given, track = call
        # An iterator's items are known only once the class has taken them.
        if is_recorded := member.takes_iterables and call.record_iterators():
            args = [given[at] for at in range(len(args))]
            keywords = {name: given[member.positions.get(name, name)] for name in keywords}
        with self._lock:
            readings = [] if is_recorded else self.blame.readings(call, is_made=False)
            presumed = None if readings else self.reader.presume(call)
            if track:
                if track.is_busy:
                    self.tracks.lose(track, "two threads called it at once")
                track.is_busy = True
        result, raised = None, None
        try:
            result = member.function(receiver, *args, **keywords)
        except BaseException as failure:
            raised = failure
            raise
        finally:
            with self._lock:
                if track:
                    track.is_busy = False
                if not (track and track.lost) or member.name == "__init__":
                    readings = self.blame.readings(call, is_made=True) if is_recorded else readings
                    if verdicts := self.blame.verdicts(call, readings, result, raised):
                        self._go_on(call, verdicts, result)
                    else:
                        self._go_without(call, presumed, raised)
            del raised  # It would keep this frame, and so the object, in a cycle.
        return result

    def _go_on(self, call: Call, verdicts: Verdicts, result: Any) -> None:
        receiver, track, changed = call.receiver, call.track, None
        for reading, state in verdicts:
            if type(state) is Refusal:
                state = state.state
            elif reading.pattern.method.gives_object:
                if changed is None:
                    changed = self._changed(reading, call, result)
                    if changed is not None:
                        changes_left = track.changes_left if track else 0
                        self.tracks.enter(changed, state, reading.presumed, changes_left)
                continue
            if state is not None and track and changed is not receiver:
                track.state = state
        if track and changed is not receiver and not track.lost:
            self.tracks.look_at(receiver, track)  # Even an observer may rearrange the insides.

    def _changed(self, reading: Reading, call: Call, result: Any) -> Any:
        """The object that is in the new state, if it is one that can be followed."""
        method = reading.pattern.method
        if reading.pattern.receiver is None:
            return call.receiver
        if method.style == "does" and method.receiver is not None:
            return reading.reals[method.receiver]
        subject = state_after(call.receiver, result) if method.style == "either" else result
        if type(subject) is self.base:  # A persistent class names itself in making its results.
            with suppress(TypeError):
                subject.__class__ = self.live.subclass
        return subject if isinstance(subject, self.live.subclass) else None

    def _go_without(self, call: Call, presumed: Any, raised: BaseException | None) -> None:
        """Go on after a call that was not checked."""
        member, receiver, _, track = call
        is_new = member.name == "__init__"
        if presumed is not None and raised is None:
            is_seen = track and track.seen and track.seen.complete
            if not (track and is_seen) or self.tracks.has_changed(receiver, track):
                earlier = f"{track.presumed} and " if track and track.presumed else ""
                presumption = f"{call.show()} adds the items one by one"
                self.tracks.enter(receiver, presumed, earlier[:200] + presumption, 0)
        elif is_new and raised is None:
            track = self.tracks.add(receiver)
            track.lost = ""  # So that the user is told again.
            self.tracks.lose(track, NOT_MADE)
        elif track:
            self._pass_over(member, track)
            if not member.only_reads:
                self.tracks.is_intact(receiver, track)

    def _pass_over(self, member: Member, track: Track) -> None:
        """Let a call go unchecked. If it changes the object, a whole footprint will show that."""
        if track.seen and not (track.seen.complete or member.only_reads):
            unbound = f"`{member.name}` may have changed it, and the spec has no such call"
            self.tracks.lose(track, track.unsure or unbound)

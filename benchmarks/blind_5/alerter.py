"""Threshold alerts with hysteresis, a hold time, silences and repeated notifications."""

import heapq
import itertools
import time

HOLD = 30  # Seconds for which a series must be in breach before it fires.
REPEAT = 300  # Seconds between two notifications of one alert.


class Alerter:
    def __init__(self, low, high, clock=time.monotonic):
        if low > high:
            raise ValueError("low must not be above high")
        self._low, self._high, self._clock = low, high, clock
        self._since = {}  # When each series in breach went into it.
        self._pending = []  # A heap of (due, tie, series), which may hold stale entries.
        self._ties = itertools.count()
        self._firing = set()
        self._notified = {}
        self._acked = set()
        self._silenced = {}

    def _promote(self):
        now = self._clock()
        while self._pending and self._pending[0][0] <= now:
            due, _, series = heapq.heappop(self._pending)
            if series in self._since and self._since[series] + HOLD == due:
                self._firing.add(series)
        return now

    def observe(self, series, value):
        """A value above `high` starts a breach, and one below `low` ends it."""
        now = self._clock()
        if value > self._high and series not in self._since:
            self._since[series] = now
            heapq.heappush(self._pending, (now + HOLD, next(self._ties), series))
        elif value < self._low and series in self._since:
            del self._since[series]
            self._firing.discard(series)
            self._acked.discard(series)
            self._notified.pop(series, None)

    def status(self, series):
        self._promote()
        if series in self._firing:
            return "acknowledged" if series in self._acked else "firing"
        return "pending" if series in self._since else "ok"

    def firing(self):
        self._promote()
        return set(self._firing)

    def acknowledge(self, series):
        """Stop the notifications of a firing alert until it is resolved."""
        self._promote()
        if series not in self._firing:
            raise KeyError(series)
        self._acked.add(series)

    def silence(self, series, seconds):
        """Hold back notifications for a time. This never shortens a silence."""
        if seconds <= 0:
            raise ValueError("a silence must have a length")
        until = self._clock() + seconds
        self._silenced[series] = max(until, self._silenced.get(series, until))

    def unsilence(self, series):
        """End a silence, and say whether there was one."""
        until = self._silenced.pop(series, None)
        return until is not None and until > self._clock()

    def poll(self):
        """Give the series to notify about now."""
        now = self._promote()
        self._silenced = {s: until for s, until in self._silenced.items() if until > now}
        due = set()
        for series in self._firing - self._acked:
            if series in self._silenced:
                continue
            last = self._notified.get(series)
            if last is None or now - last >= REPEAT:
                self._notified[series] = now
                due.add(series)
        return due

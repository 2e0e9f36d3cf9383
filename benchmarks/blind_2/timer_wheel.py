"""A scheduler of one-shot and repeating timers, driven by whole ticks."""

from __future__ import annotations

import heapq
from dataclasses import dataclass

SLOTS = 32


@dataclass
class _Timer:
    due: int
    period: int
    version: int = 0


class TimerWheel:
    """Timers that are due within one turn lie in the wheel's slots, and later ones in a heap.

    Cancelling or moving a timer leaves its old record behind, to be skipped when it comes up.
    Timers that are due at one tick fire in the order of their ids.
    """

    def __init__(self) -> None:
        self._tick = 0
        self._last_id = 0
        self._timers: dict[int, _Timer] = {}
        self._wheel: dict[int, list[tuple[int, int]]] = {}
        self._far: list[tuple[int, int, int]] = []
        self._soonest: int | None = None

    def __len__(self) -> int:
        return len(self._timers)

    @property
    def tick(self) -> int:
        return self._tick

    def remaining(self, timer_id: int) -> int:
        return self._timers[timer_id].due - self._tick

    def idle_for(self) -> int | None:
        """Ticks until the next timer fires, or None if there is none."""
        if not self._timers:
            return None
        if self._soonest is None:
            self._soonest = min(timer.due for timer in self._timers.values())
        return self._soonest - self._tick

    def schedule(self, delay: int, period: int = 0) -> int:
        """Fire after `delay` ticks, and then every `period` ticks unless that is 0."""
        if delay < 1 or period < 0:
            raise ValueError("the delay must be positive, and the period not negative")
        self._last_id += 1
        self._timers[self._last_id] = _Timer(self._tick + delay, period)
        self._place(self._last_id)
        return self._last_id

    def reschedule(self, timer_id: int, delay: int) -> None:
        """Move a timer's next firing to `delay` ticks from now."""
        timer = self._timers[timer_id]
        if delay < 1:
            raise ValueError("the delay must be positive")
        timer.version += 1
        timer.due = self._tick + delay
        self._place(timer_id)

    def cancel(self, timer_id: int) -> bool:
        self._soonest = None
        return self._timers.pop(timer_id, None) is not None

    def advance(self, ticks: int) -> list[int]:
        """Let time pass, and give the id of each firing, in order."""
        if ticks < 0:
            raise ValueError("time cannot go back")
        end = self._tick + ticks
        fired: list[int] = []
        while self._tick < end and self._timers:
            self._tick += 1
            self._pull_near()
            fired += self._fire_slot()
        self._tick = end
        if not self._timers:
            self._wheel.clear()
            self._far.clear()
        return fired

    def _place(self, timer_id: int) -> None:
        timer = self._timers[timer_id]
        self._soonest = None
        if timer.due - self._tick < SLOTS:
            self._wheel.setdefault(timer.due % SLOTS, []).append((timer_id, timer.version))
        else:
            heapq.heappush(self._far, (timer.due, timer_id, timer.version))

    def _is_current(self, timer_id: int, version: int) -> bool:
        return timer_id in self._timers and self._timers[timer_id].version == version

    def _pull_near(self) -> None:
        while self._far and self._far[0][0] - self._tick < SLOTS:
            _, timer_id, version = heapq.heappop(self._far)
            if self._is_current(timer_id, version):
                self._place(timer_id)

    def _fire_slot(self) -> list[int]:
        records = self._wheel.pop(self._tick % SLOTS, [])
        fired = sorted(record[0] for record in records if self._is_current(*record))
        for timer_id in fired:
            timer = self._timers[timer_id]
            if timer.period:
                timer.due += timer.period
                self._place(timer_id)
            else:
                self.cancel(timer_id)
        return fired

"""Working days, for due dates and project plans. Days are numbers, and day 0 is a Monday."""

from __future__ import annotations

from bisect import bisect_left, insort


class WorkCalendar:
    """A weekly pattern, and single days that are declared open or closed in spite of it."""

    def __init__(self) -> None:
        self._week = [True] * 5 + [False] * 2
        self._overrides: dict[int, bool] = {}
        # The overrides that differ from the pattern, in order.
        self._lost: list[int] = []
        self._gained: list[int] = []
        self._shifts: dict[tuple[int, int], int] = {}

    def _file(self, day: int) -> None:
        working = self._overrides[day]
        if working != self._week[day % 7]:
            insort(self._gained if working else self._lost, day)

    def _unfile(self, day: int) -> None:
        for days in (self._lost, self._gained):
            at = bisect_left(days, day)
            if at < len(days) and days[at] == day:
                del days[at]

    def set_weekday(self, weekday: int, working: bool) -> None:
        """Change the pattern. A week must keep at least one working day."""
        if not 0 <= weekday < 7:
            raise ValueError(f"no such weekday: {weekday}")
        week = self._week.copy()
        week[weekday] = working
        if not any(week):
            raise ValueError("a week needs a working day")
        self._week = week
        self._lost, self._gained, self._shifts = [], [], {}
        for day in self._overrides:
            self._file(day)

    def override(self, day: int, working: bool) -> None:
        self._unfile(day)
        self._overrides[day] = working
        self._file(day)
        self._forget(day)

    def restore(self, day: int) -> None:
        """Let a day follow the pattern again."""
        del self._overrides[day]
        self._unfile(day)
        self._forget(day)

    def _forget(self, day: int) -> None:
        """Drop the remembered shifts that pass over a day."""
        self._shifts = {
            (start, count): end
            for (start, count), end in self._shifts.items()
            if not min(start, end) <= day <= max(start, end)
        }

    def is_working(self, day: int) -> bool:
        return self._overrides.get(day, self._week[day % 7])

    def count(self, start: int, stop: int) -> int:
        """Count the working days from `start` up to, and without, `stop`."""
        if stop <= start:
            return 0
        weeks, rest = divmod(stop - start, 7)
        total = weeks * sum(self._week) + sum(self._week[(start + i) % 7] for i in range(rest))
        total += bisect_left(self._gained, stop) - bisect_left(self._gained, start)
        return total - (bisect_left(self._lost, stop) - bisect_left(self._lost, start))

    def shift(self, start: int, count: int) -> int:
        """Give the day that is `count` working days after `start`, or before it if negative."""
        if (start, count) not in self._shifts:
            step = 1 if count > 0 else -1
            day, left = start, abs(count)
            while left > 7:  # Whole weeks first.
                low = day + 1 if step > 0 else day - 7
                left -= self.count(low, low + 7)
                day += 7 * step
            while left > 0:
                day += step
                left -= self.is_working(day)
            self._shifts[start, count] = day
        return self._shifts[start, count]

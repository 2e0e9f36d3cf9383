"""A Hypothesis state machine for WorkCalendar."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from work_calendar import WorkCalendar

days = st.integers(-15, 15)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.week, self.overrides = WorkCalendar(), {0, 1, 2, 3, 4}, {}

    def works(self, day):
        return self.overrides.get(day, day % 7 in self.week)

    @rule(weekday=st.integers(-1, 7), working=st.booleans())
    def set_weekday(self, weekday, working):
        week = self.week | {weekday} if working else self.week - {weekday}
        if 0 <= weekday < 7 and week:
            self.real.set_weekday(weekday, working)
            self.week = week
        else:
            with pytest.raises(ValueError):
                self.real.set_weekday(weekday, working)

    @rule(day=days, working=st.booleans())
    def override(self, day, working):
        self.real.override(day, working)
        self.overrides[day] = working

    @rule(data=st.data())
    def restore(self, data):
        day = data.draw(st.sampled_from(sorted(self.overrides)) | days if self.overrides else days)
        if day in self.overrides:
            self.real.restore(day)
            del self.overrides[day]
        else:
            with pytest.raises(KeyError):
                self.real.restore(day)

    @rule(start=days, stop=days)
    def count(self, start, stop):
        assert self.real.count(start, stop) == sum(map(self.works, range(start, stop)))

    @rule(start=days, count=st.integers(-30, 30))
    def shift(self, start, count):
        day, left = start, abs(count)
        while left:
            day += 1 if count > 0 else -1
            left -= self.works(day)
        assert self.real.shift(start, count) == day

    @invariant()
    def agrees(self):
        for day in range(-15, 16):
            assert self.real.is_working(day) == self.works(day)

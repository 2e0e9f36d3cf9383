"""TimerWheel against a dict of deadlines that is scanned at each tick."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, multiple, rule
from timer_wheel import TimerWheel

ticks = st.integers(-1, 10) | st.integers(0, 100)


class Machine(RuleBasedStateMachine):
    timers = Bundle("timers")

    def __init__(self):
        super().__init__()
        self.real = TimerWheel()
        self.now = self.last_id = 0
        self.due, self.period = {}, {}

    @rule(target=timers, delay=ticks, period=st.none() | ticks)
    def schedule(self, delay, period):
        args = (delay,) if period is None else (delay, period)
        if delay < 1 or (period or 0) < 0:
            with pytest.raises(ValueError):
                self.real.schedule(*args)
            return multiple()
        self.last_id += 1
        assert self.real.schedule(*args) == self.last_id
        self.due[self.last_id], self.period[self.last_id] = self.now + delay, period
        return self.last_id

    @rule(timer=timers, delay=ticks)
    def reschedule(self, timer, delay):
        if timer in self.due and delay >= 1:
            self.real.reschedule(timer, delay)
            self.due[timer] = self.now + delay
        else:
            with pytest.raises(ValueError if timer in self.due else KeyError):
                self.real.reschedule(timer, delay)

    @rule(timer=timers)
    def cancel(self, timer):
        assert self.real.cancel(timer) == (timer in self.due)
        self.due.pop(timer, None)

    @rule(count=ticks)
    def advance(self, count):
        if count < 0:
            with pytest.raises(ValueError):
                self.real.advance(count)
            return
        fired = []
        for _ in range(count):
            self.now += 1
            for timer in sorted(t for t, due in self.due.items() if due == self.now):
                fired.append(timer)
                if self.period[timer]:
                    self.due[timer] += self.period[timer]
                else:
                    del self.due[timer]
        assert self.real.advance(count) == fired

    @rule(timer=timers)
    def remaining(self, timer):
        if timer in self.due:
            assert self.real.remaining(timer) == self.due[timer] - self.now
        else:
            with pytest.raises(KeyError):
                self.real.remaining(timer)

    @invariant()
    def agrees(self):
        assert (len(self.real), self.real.tick) == (len(self.due), self.now)
        assert self.real.idle_for() == (min(self.due.values()) - self.now if self.due else None)

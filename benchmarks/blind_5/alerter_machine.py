"""A Hypothesis machine that holds Alerter to plain dicts of instants, on a fake clock."""

import pytest
from alerter import Alerter
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

names = st.sampled_from(["cpu", "disk", "ram"])
durations = st.sampled_from([1, 10, 29, 30, 31, 299, 300, 301]) | st.integers(1, 400)


class Machine(RuleBasedStateMachine):
    @initialize(low=st.integers(2, 5), gap=st.integers(0, 3))
    def make(self, low, gap):
        self.now, self.low, self.high = 0, low, low + gap
        self.real = Alerter(self.low, self.high, lambda: self.now)
        self.since, self.notified, self.until, self.acked = {}, {}, {}, set()

    def fires(self):
        return {name for name, since in self.since.items() if self.now >= since + 30}

    def quiet(self, name):
        return self.now < self.until.get(name, 0)

    @rule(seconds=durations)
    def wait(self, seconds):
        self.now += seconds

    @rule(name=names, value=st.integers(0, 12))
    def observe(self, name, value):
        self.real.observe(name, value)
        if value > self.high:
            self.since.setdefault(name, self.now)
        elif value < self.low:
            self.since.pop(name, None)
            self.notified.pop(name, None)
            self.acked.discard(name)

    @rule(name=names)
    def acknowledge(self, name):
        if name in self.fires():
            self.real.acknowledge(name)
            self.acked.add(name)
        else:
            with pytest.raises(KeyError):
                self.real.acknowledge(name)

    @rule(name=names, seconds=durations | st.integers(-1, 0))
    def silence(self, name, seconds):
        if seconds > 0:
            self.real.silence(name, seconds)
            self.until[name] = max(self.now + seconds, self.until.get(name, 0))
        else:
            with pytest.raises(ValueError):
                self.real.silence(name, seconds)

    @rule(name=names)
    def unsilence(self, name):
        assert self.real.unsilence(name) == self.quiet(name)
        self.until.pop(name, None)

    @rule()
    def poll(self):
        due = {
            name
            for name in self.fires() - self.acked
            if not self.quiet(name) and self.now >= self.notified.get(name, -300) + 300
        }
        assert self.real.poll() == due
        self.notified.update(dict.fromkeys(due, self.now))

    @rule(name=names)
    def status(self, name):
        if name in self.fires():
            expected = "acknowledged" if name in self.acked else "firing"
        else:
            expected = "pending" if name in self.since else "ok"
        assert self.real.status(name) == expected

    @rule()
    def firing(self):
        assert self.real.firing() == self.fires()

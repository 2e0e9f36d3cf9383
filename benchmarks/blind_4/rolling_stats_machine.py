"""A Hypothesis state machine for RollingStats."""

import statistics

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from rolling_stats import RollingStats

samples = st.integers(-5, 5) | st.integers(-(2**31), 2**31)


def close(value):
    return pytest.approx(value, rel=1e-9, abs=1e-9)


class Machine(RuleBasedStateMachine):
    @initialize(window=st.integers(1, 30))
    def make(self, window):
        self.real, self.window, self.model = RollingStats(window), window, []

    @rule(sample=samples)
    def add(self, sample):
        self.real.add(sample)
        self.model = [*self.model, sample][-self.window :]

    @rule(window=st.integers(-1, 30))
    def resize(self, window):
        if window > 0:
            self.real.resize(window)
            self.window, self.model = window, self.model[-window:]
        else:
            with pytest.raises(ValueError):
                self.real.resize(window)

    @rule()
    def reset(self):
        self.real.reset()
        self.model = []

    @rule(percent=st.integers(-1, 101))
    def percentile(self, percent):
        if self.model and 0 <= percent <= 100:
            ranked = enumerate(sorted(self.model), 1)
            expected = next(x for i, x in ranked if 100 * i >= percent * len(self.model))
            assert self.real.percentile(percent) == expected
        else:
            with pytest.raises(ValueError):
                self.real.percentile(percent)

    @rule(cut=st.integers(-1, 5))
    def trimmed_mean(self, cut):
        if 0 <= 2 * cut < len(self.model):
            middle = sorted(self.model)[cut : len(self.model) - cut]
            assert self.real.trimmed_mean(cut) == close(statistics.mean(middle))
        else:
            with pytest.raises(ValueError):
                self.real.trimmed_mean(cut)

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.model)
        if self.model:
            assert self.real.mean() == close(statistics.mean(self.model))
            assert self.real.mode() == min(statistics.multimode(self.model))
        else:
            for call in self.real.mean, self.real.mode:
                with pytest.raises(ValueError):
                    call()
        if len(self.model) > 1:
            assert self.real.variance() == close(statistics.variance(self.model))
        else:
            with pytest.raises(ValueError):
                self.real.variance()

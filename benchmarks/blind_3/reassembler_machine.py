import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from reassembler import FinalSizeError, FlowControlError, Reassembler


class Machine(RuleBasedStateMachine):
    @initialize(window=st.integers(1, 16))
    def make(self, window):
        self.real, self.window = Reassembler(window), window
        self.held, self.consumed, self.highest, self.final = {}, 0, 0, None

    def readable(self):
        return next(i for i in range(len(self.held) + 1) if self.consumed + i not in self.held)

    def refusal(self, offset, end, fin):
        if offset < 0:
            return ValueError
        if end > self.consumed + self.window:
            return FlowControlError
        if (self.final is not None and end > self.final) or (fin and end < self.highest):
            return FinalSizeError
        return None

    @rule(
        ahead=st.integers(-3, 12),
        data=st.binary(max_size=6),
        fin=st.sampled_from([False, False, False, False, True]),
    )
    def receive(self, ahead, data, fin):
        offset = self.consumed + ahead
        end = offset + len(data)
        if error := self.refusal(offset, end, fin):
            with pytest.raises(error):
                self.real.receive(offset, data, fin)
            return
        fresh = {
            i: byte
            for i, byte in enumerate(data, offset)
            if i >= self.consumed and i not in self.held
        }
        assert self.real.receive(offset, data, fin) == len(fresh)
        self.held.update(fresh)
        self.highest = max(self.highest, end)
        if fin:
            self.final = end

    @rule(limit=st.integers(-1, 16))
    def read(self, limit):
        if limit < 0:
            with pytest.raises(ValueError):
                self.real.read(limit)
            return
        count = min(limit, self.readable())
        assert self.real.read(limit) == bytes(
            self.held.pop(self.consumed + i) for i in range(count)
        )
        self.consumed += count

    @rule(window=st.integers(0, 24))
    def resize(self, window):
        self.real.resize(window)
        self.window = max(self.window, window)

    @invariant()
    def agrees(self):
        starts = sorted(i for i in self.held if i - 1 not in self.held)
        ends = sorted(i + 1 for i in self.held if i + 1 not in self.held)
        assert self.real.ranges() == list(zip(starts, ends, strict=True))
        assert self.real.readable() == self.readable()
        assert self.real.at_eof() == (self.final == self.consumed)

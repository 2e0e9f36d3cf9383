import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from send_window import SendWindow

distances = st.integers(0, 3) | st.integers(0, 31)


class Machine(RuleBasedStateMachine):
    @initialize(size=st.integers(1, 16))
    def make(self, size):
        self.now, self.size, self.base, self.duplicates = 0.0, size, 0, 0
        self.flight = []
        self.real = SendWindow(size, lambda: self.now)

    @rule(seconds=st.sampled_from([0.25, 0.5, 1, 2, 4, 8, 60]))
    def wait(self, seconds):
        self.now += seconds

    @rule(payloads=st.lists(st.integers(0, 9), min_size=1, max_size=8))
    def send(self, payloads):
        for payload in payloads:
            if len(self.flight) == self.size:
                with pytest.raises(BufferError):
                    self.real.send(payload)
            else:
                assert self.real.send(payload) == (self.base + len(self.flight)) % 32
                self.flight.append({"payload": payload, "timeout": 1, "due": self.now + 1})

    @rule(ahead=distances)
    def ack(self, ahead):
        freed = ahead if ahead <= len(self.flight) else 0
        assert self.real.ack((self.base + ahead) % 32) == freed
        if freed:
            self.base, self.flight, self.duplicates = self.base + freed, self.flight[freed:], 0
        elif ahead == 0 and self.flight:
            self.duplicates += 1
            if self.duplicates == 3:
                self.flight[0]["due"] = self.now

    @rule(ahead=distances)
    def sack(self, ahead):
        self.real.sack((self.base + ahead) % 32)
        if 0 < ahead < len(self.flight):
            self.flight[ahead]["due"] = None

    @rule()
    def poll(self):
        expected = []
        for number, packet in enumerate(self.flight, self.base):
            if packet["due"] is not None and packet["due"] <= self.now:
                packet["timeout"] = min(2 * packet["timeout"], 8)
                packet["due"] = self.now + packet["timeout"]
                expected.append((number % 32, packet["payload"]))
        assert self.real.poll() == expected

    @invariant()
    def agrees(self):
        assert self.real.in_flight() == len(self.flight)
        waits = [max(0, p["due"] - self.now) for p in self.flight if p["due"] is not None]
        assert self.real.next_timeout() == min(waits, default=None)

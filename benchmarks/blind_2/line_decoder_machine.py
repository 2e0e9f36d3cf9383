"""LineDecoder against a plain string of bytes."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from line_decoder import LineDecoder

pieces = st.lists(st.sampled_from([b"a", b"b", b"\r", b"\n", b"\r\n"]), max_size=20).map(b"".join)
delimiters = st.sampled_from([b"\n", b"\r\n", b"\r\n\r\n", b"ab"])
counts = st.integers(0, 30)


class Machine(RuleBasedStateMachine):
    @initialize(delimiter=delimiters, limit=counts)
    def make(self, delimiter, limit):
        self.real = LineDecoder(delimiter, limit)
        self.delimiter, self.limit = delimiter, limit
        self.data, self.taken, self.ended = b"", 0, False

    def take(self, count):
        taken, self.data = self.data[:count], self.data[count:]
        self.taken += count
        return taken

    @rule(piece=pieces)
    def feed(self, piece):
        if self.ended:
            with pytest.raises(RuntimeError):
                self.real.feed(piece)
        else:
            self.real.feed(piece)
            self.data += piece

    @rule()
    def feed_eof(self):
        self.real.feed_eof()
        self.ended = True

    @rule(delimiter=delimiters | st.just(b""))
    def set_delimiter(self, delimiter):
        if delimiter:
            self.real.set_delimiter(delimiter)
            self.delimiter = delimiter
        else:
            with pytest.raises(ValueError):
                self.real.set_delimiter(delimiter)

    @rule()
    def read_line(self):
        line, found, _ = self.data.partition(self.delimiter)
        if not found and not (self.ended and line):
            assert self.real.read_line() is None
            return
        self.take(len(line + found))
        if len(line) > self.limit:
            with pytest.raises(OverflowError):
                self.real.read_line()
        else:
            assert self.real.read_line() == line

    @rule(count=counts)
    def read_exactly(self, count):
        if count <= len(self.data):
            assert self.real.read_exactly(count) == self.take(count)
        elif self.ended:
            with pytest.raises(EOFError):
                self.real.read_exactly(count)
        else:
            assert self.real.read_exactly(count) is None

    @rule(piece=pieces)
    def unread(self, piece):
        self.real.unread(piece)
        self.data = piece + self.data
        self.taken -= len(piece)

    @rule(count=counts)
    def peek(self, count):
        assert self.real.peek(count) == self.data[:count]

    @invariant()
    def agrees(self):
        assert (self.real.buffered, self.real.position) == (len(self.data), self.taken)
        assert self.real.at_eof() == (self.ended and not self.data)

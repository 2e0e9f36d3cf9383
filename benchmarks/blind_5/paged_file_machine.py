"""A Hypothesis machine that holds PagedFile to io.BytesIO."""

import io

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule
from paged_file import PagedFile

chunks = st.binary(max_size=150) | st.lists(st.sampled_from(b"ab\n\0"), max_size=150).map(bytes)
sizes = st.integers(-1, 200)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.model = PagedFile(), io.BytesIO()

    def both(self, name, *args):
        assert getattr(self.real, name)(*args) == getattr(self.model, name)(*args)
        assert self.real.tell() == self.model.tell()

    def size(self):
        return len(self.model.getvalue())

    @rule(data=chunks)
    def write(self, data):
        self.both("write", data)

    @rule(lines=st.lists(chunks, max_size=4))
    def writelines(self, lines):
        self.both("writelines", lines)

    @rule(size=sizes)
    def read(self, size):
        self.both("read", size)

    @rule(size=sizes)
    def readline(self, size):
        self.both("readline", size)

    @rule(name=st.sampled_from(["readlines", "flush", "getvalue"]))
    def plain(self, name):
        self.both(name)

    @rule(whence=st.integers(0, 2), data=st.data())
    def seek(self, whence, data):
        target = data.draw(st.integers(0, self.size() + 100))
        self.both("seek", target - (0, self.model.tell(), self.size())[whence], whence)

    @rule(data=st.data())
    def truncate(self, data):
        self.both("truncate", data.draw(st.none() | st.integers(0, self.size())))

    @rule()
    def close_and_start_again(self):
        self.both("getvalue")
        self.real.close()
        assert self.real.closed
        for name, *args in [("read",), ("readline",), ("tell",), ("seek", 0), ("write", b"a")]:
            with pytest.raises(ValueError):
                getattr(self.real, name)(*args)
        self.real, self.model = PagedFile(), io.BytesIO()

    def teardown(self):
        self.both("getvalue")  # Not an invariant, since reading drains the buffer.

"""The pure Python BytesIO against bytes and a position."""

from _pyio import BytesIO  # type: ignore[import-not-found]

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

chunks = st.binary(max_size=8) | st.sampled_from([b"\n", b"a\nb"])
numbers = st.integers(-2, 20)


class Machine(RuleBasedStateMachine):
    @initialize(given=st.lists(chunks, max_size=1))
    def create(self, given: list[bytes]) -> None:
        self.real, self.data, self.at = BytesIO(*given), b"".join(given), 0

    @rule(given=st.lists(st.none() | numbers, max_size=1))
    def read(self, given: list[int | None]) -> None:
        size = given[0] if given else None
        expected = self.data[self.at :][: None if size is None or size < 0 else size]
        assert self.real.read(*given) == expected
        self.at += len(expected)

    @rule()
    def readline(self) -> None:
        expected = b"".join(self.data[self.at :].partition(b"\n")[:2])
        assert self.real.readline() == expected
        self.at += len(expected)

    @rule(chunk=chunks)
    def write(self, chunk: bytes) -> None:
        assert self.real.write(chunk) == len(chunk)
        if chunk:
            before = self.data[: self.at].ljust(self.at, b"\0")
            self.data = before + chunk + self.data[self.at + len(chunk) :]
        self.at += len(chunk)

    @rule(name=st.sampled_from(["seek", "truncate"]), number=numbers)
    def with_number(self, name: str, number: int) -> None:
        if number < 0:
            with pytest.raises(ValueError):
                getattr(self.real, name)(number)
            return
        assert getattr(self.real, name)(number) == number
        self.data, self.at = (
            (self.data, number) if name == "seek" else (self.data[:number], self.at)
        )

    @invariant()
    def agrees(self) -> None:
        assert (self.real.getvalue(), self.real.tell()) == (self.data, self.at)

"""base64's Base32 and Base85 codecs give back what they encoded."""

import base64

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule


class Machine(RuleBasedStateMachine):
    @rule(data=st.binary())
    def round_trip(self, data: bytes) -> None:
        assert base64.b32decode(base64.b32encode(data)) == data
        assert base64.b85decode(base64.b85encode(data)) == data

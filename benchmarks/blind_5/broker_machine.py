"""A Hypothesis machine that holds Broker to a flat dict of subscriptions."""

import pytest
from broker import Broker
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

CLIENTS = range(3)
clients = st.sampled_from(CLIENTS)
levels = st.sampled_from(["a", "b", ""])
topics = st.lists(levels, min_size=1, max_size=3).map("/".join)
patterns = st.builds(
    lambda head, last: "/".join([*head, last]),
    st.lists(levels | st.just("+"), max_size=2),
    levels | st.sampled_from("+#"),
)
qualities = st.integers(0, 3)


def matches(pattern, topic):
    if pattern[:1] == ["#"]:
        return True
    if not pattern or not topic:
        return pattern == topic
    return pattern[0] in ("+", topic[0]) and matches(pattern[1:], topic[1:])


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real = Broker()
        self.subs, self.retained = {}, {}

    @rule(client=clients, pattern=patterns, qos=qualities)
    def subscribe(self, client, pattern, qos):
        if qos > 2:
            with pytest.raises(ValueError):
                self.real.subscribe(client, pattern, qos)
            return
        wanted = pattern.split("/")
        expected = {t: p for t, p in self.retained.items() if matches(wanted, t.split("/"))}
        assert self.real.subscribe(client, pattern, qos) == expected
        self.subs[client, pattern] = qos

    @precondition(lambda self: self.subs)
    @rule(data=st.data())
    def unsubscribe(self, data):
        key = data.draw(st.sampled_from(sorted(self.subs)) | st.tuples(clients, patterns))
        if key in self.subs:
            self.real.unsubscribe(*key)
            del self.subs[key]
        else:
            with pytest.raises(KeyError):
                self.real.unsubscribe(*key)

    @rule(client=clients)
    def disconnect(self, client):
        self.real.disconnect(client)
        self.subs = {key: qos for key, qos in self.subs.items() if key[0] != client}

    @rule(topic=topics, payload=st.binary(max_size=2), qos=qualities, retain=st.booleans())
    def publish(self, topic, payload, qos, retain):
        if qos > 2:
            with pytest.raises(ValueError):
                self.real.publish(topic, payload, qos, retain)
            return
        expected = {}
        for (client, pattern), granted in self.subs.items():
            if matches(pattern.split("/"), topic.split("/")):
                expected[client] = max(min(qos, granted), expected.get(client, 0))
        assert self.real.publish(topic, payload, qos, retain) == expected
        if retain:
            self.retained[topic] = payload
            self.retained = {t: p for t, p in self.retained.items() if p}

    @invariant()
    def agrees(self):
        for client in CLIENTS:
            assert self.real.filters(client) == {p for c, p in self.subs if c == client}

from event_parser import EventParser
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

PIECES = ["data: a\n", "\n", "\r", "\r\n", "", "data", ":", " ", "x", "data: b\r", "data:\n"]
PIECES += ["data: c\r\n\r\n", "event: up\n", "id: 1\n", "id: 2\n\n", "id\n", ": ping\n"]


def parse(text, last_id):
    """The events of a connection's whole text, and the id to resume from."""
    events, block = [], []
    for line in text.replace("\r\n", "\n").replace("\r", "\n").split("\n")[:-1]:
        if line:
            name, _, value = line.partition(":")
            block.append((name, value.removeprefix(" ")))
            continue
        last_id = dict(block).get("id", last_id)
        data = [value for name, value in block if name == "data"]
        if data:
            events.append((dict(block).get("event") or "message", "\n".join(data), last_id))
        block = []
    return events, last_id


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real = EventParser()
        self.text, self.first_id, self.earlier, self.taken = "", "", [], 0

    def queue(self):
        return (self.earlier + parse(self.text, self.first_id)[0])[self.taken :]

    @rule(chunks=st.lists(st.sampled_from(PIECES), min_size=1, max_size=4))
    def feed(self, chunks):
        for chunk in chunks:
            self.real.feed(chunk)
            self.text += chunk

    @rule()
    def next_event(self):
        queue = self.queue()
        assert self.real.next_event() == (queue[0] if queue else None)
        self.taken += bool(queue)

    @rule()
    def drain(self):
        queue = self.queue()
        assert self.real.drain() == queue
        self.taken += len(queue)

    @rule()
    def reconnect(self):
        self.real.reconnect()
        events, self.first_id = parse(self.text, self.first_id)
        self.earlier += events
        self.text = ""

    @invariant()
    def agrees(self):
        assert self.real.pending() == len(self.queue())
        assert self.real.last_event_id() == parse(self.text, self.first_id)[1]

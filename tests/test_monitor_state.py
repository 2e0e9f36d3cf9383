"""The monitor on specs in the state notation."""

import queue
import random
import time

import pytest
from test_monitor import written

import gent
from gent.monitoring import CallerViolation, ClassViolation, Unchecked, unfollowed, why_lost

pytestmark = pytest.mark.filterwarnings(
    "ignore::gent.monitoring.Unfollowed", "error::gent.monitoring.Unchecked"
)

CLOAKROOM = """
specification Cloakroom[Coat, Ticket]
  state
    hooks: int;
    coats: dict[Ticket, Coat] = {};
    tips: real = 0;
    complaints: int = 0;
  operations
    new make(N: int) requires N > 0 do hooks := N;
    leave(C: Coat, Tip: real = 0.5) requires Tip >= 0 choose T: Ticket
      if len(coats) < hooks and T not in coats returns T do coats[T] := C, tips := tips + Tip
      otherwise raises OverflowError do complaints := complaints + 1;
    fetch(T: Ticket) if T in coats returns coats[T] do del coats[T] otherwise raises KeyError;
    discard(Ts: iterable[Ticket]) do coats := {T: coats[T] for T in coats if T not in Ts};
    tickets() returns set(coats);
    takings() returns (tips, complaints);
end specification
"""


class Cloakroom:
    def __init__(self, hooks):
        self._hooks, self._coats, self._tips, self._complaints, self._issued = hooks, {}, 0, 0, 0

    def leave(self, coat, tip=0.5):
        if len(self._coats) == self._hooks:
            self._complaints += 1
            raise OverflowError
        self._issued += 1
        self._coats[f"no. {self._issued}"] = coat
        self._tips += tip
        return f"no. {self._issued}"

    def fetch(self, ticket):
        return self._coats.pop(ticket)

    def discard(self, tickets):
        for each in tickets:
            self._coats.pop(each, None)

    def tickets(self):
        return list(self._coats)

    def takings(self):
        return self._tips, self._complaints


def busy_evening(room):
    chance, tickets = random.Random(0), ["forged"]
    for turn in range(600):
        try:
            match chance.randrange(5):
                case 0:
                    tickets.append(room.leave(object()))
                case 1:
                    tickets.append(room.leave([turn], tip=chance.random()))
                case 2:
                    room.fetch(chance.choice(tickets[-4:]))
                case 3:
                    room.discard(each for each in tickets[-3:] if chance.random() < 0.3)
                case _:
                    room.tickets(), room.takings()
        except (KeyError, OverflowError):
            room.discard(tickets[:-4])


def test_a_right_class_is_followed_to_the_end(tmp_path):
    checked = gent.monitor(written(tmp_path, CLOAKROOM), Cloakroom)
    busy_evening(room := checked(3))
    assert (why_lost(room), unfollowed(checked)) == (None, {})
    assert room.takings()[1] > 0


class Reissuing(Cloakroom):
    def leave(self, coat, tip=0.5):
        self._issued = len(self._coats)
        return super().leave(coat, tip)


class Deaf(Cloakroom):
    def takings(self):
        return self._tips, 0


class Generous(Cloakroom):
    def fetch(self, ticket):
        return self._coats.pop(ticket, None)


class Hoarding(Cloakroom):
    def discard(self, tickets):
        super().discard(list(tickets)[1:])


@pytest.mark.parametrize("cls", [Reissuing, Deaf, Generous, Hoarding])
def test_a_wrong_class_is_blamed(tmp_path, cls):
    with pytest.raises(ClassViolation, match=r"spec.congu:\d+"):
        busy_evening(gent.monitor(written(tmp_path, CLOAKROOM), cls)(3))


def test_the_caller_is_blamed_for_what_an_entry_requires(tmp_path):
    checked = gent.monitor(written(tmp_path, CLOAKROOM), Cloakroom)
    with pytest.raises(CallerViolation, match=r"Cloakroom\(0\) is outside"):
        checked(0)
    with pytest.raises(CallerViolation, match="requires Tip >= 0"):
        checked(1).leave("coat", -1)


def test_a_result_that_is_an_iterator_is_left_to_the_program(tmp_path):
    class Lazy(Cloakroom):
        def tickets(self):
            return iter(self._coats)

    room = gent.monitor(written(tmp_path, CLOAKROOM), Lazy)(1)
    ticket = room.leave("coat")
    with pytest.warns(Unchecked, match="does not check `tickets`"):
        assert list(room.tickets()) == [ticket]
    assert why_lost(room) is None


def test_a_choice_that_no_result_shows_is_narrowed_by_later_calls(tmp_path):
    spec = """
        specification Urn[Ball]
          state balls: set[Ball] = {};
          operations
            add(B: Ball) do balls := balls | {B};
            spill() choose B in balls if len(balls) > 0 do balls := balls - {B};
            has(B: Ball) returns B in balls;
        end specification"""

    class Urn(set):
        def spill(self):
            self.pop()
            self.pop()

        def has(self, ball):
            return ball in self

    urn = gent.monitor(written(tmp_path, spec), Urn)()
    urn.add(1)
    urn.add(2)
    urn.spill()
    assert not urn.has(1)
    with pytest.raises(ClassViolation, match="expected True"):
        urn.has(2)


def test_time_passes_as_the_monotonic_clock_says(tmp_path, monkeypatch):
    spec = """
        specification Lamp
          state until: real = 0;
          operations press() do until := now + 30; lit() returns now < until;
        end specification"""

    class Lamp:
        _until = 0

        def press(self):
            self._until = time.monotonic() + 40

        def lit(self):
            return time.monotonic() < self._until

    checked, now = gent.monitor(written(tmp_path, spec), Lamp), [100.1]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    lamp = checked()
    for wait, is_lit in ((29, True), (50, False)):
        lamp.press()
        now[0] += wait
        assert (lamp.lit(), why_lost(lamp)) == (is_lit, None)
    lamp.press()
    now[0] += 35
    with pytest.warns(Unchecked, match="gave True, expected False. .* if its clock"):
        lamp.lit()


def test_a_library_spec_with_state():
    line = gent.monitor("blocking_queue", queue.Queue)(1)
    line.put("a")
    with pytest.raises(queue.Full):
        line.put_nowait("b")
    assert (line.get(), why_lost(line)) == ("a", None)

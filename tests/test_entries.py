"""The state notation: what it parses as, and what its entries do in the model."""

import re

import pytest

from gent.analysis.model.algebra import Algebra
from gent.analysis.model.evaluator import Evaluator, Missing
from gent.common.errors import Source
from gent.language.spec.checker import load
from gent.language.spec.rules import read_rules
from gent.language.syntax.parser import parse_lines
from specs import STACK

CLOAKROOM = """
specification Cloakroom[Coat, Ticket]
  sorts Door
  constructors open, shut: --> Door;
  state
    hooks: int;
    left: int = hooks;
    door: Door = open;
    coats: dict[Ticket, tuple[Coat, real]] = {};
    log: list[str] = [];
  operations
    new make(N: int = 1) if N > 0 do hooks := N otherwise raises ValueError;
    left() returns left;
    shut() do door := shut, log := log + ["a", "b"], log[0] := "c", del log[-1];
    hang(C: Coat) requires door = open choose T: Ticket
      if left > 0 and T not in coats returns T do coats[T] := (C, now), left := left - 1
      otherwise blocks;
    fetch(T: Ticket) if T in coats returns fee(T) do del coats[T], left := left + 1;
    any() choose T in coats returns T otherwise returns None;
    first() returns log[0];
    let fee(T: Ticket) = 5 when now - coats[T][1] >= 60 else 0;
  invariants
    left + len(coats) = hooks;
  axioms
    R: Cloakroom;
    left(shut(R)) = left(R);
end specification
"""


class Room:
    def __init__(self, text=CLOAKROOM):
        self.spec = load(Source("spec.congu", text))
        self.evaluator = Evaluator(self.spec, read_rules(self.spec), Algebra())

    def __call__(self, name, *args):
        (entry,) = [each for each in self.spec.entries.values() if each.operation.name == name]
        return self.evaluator.outcomes(entry, *args)

    def after(self, name, *args):
        return self(name, *args)[0].state

    def read(self, name, state):
        return self.evaluator.apply(self.spec.by_key[name], state)


@pytest.fixture(scope="module")
def room():
    return Room()


def test_the_first_case_that_holds_applies(room):
    assert [each.raises for each in room("make", 0)] == ["ValueError"]
    empty = room.after("make", 1)
    assert room("fetch", empty, 0) == []
    assert room("hang", room.after("shut", empty), 0) is None
    assert [each.blocks for each in room("hang", room.after("hang", empty, 7), 7)] == [True]


def test_updates_apply_from_left_to_right_and_leave_the_rest(room):
    state = room.after("shut", room.after("make", 3))
    assert (room.read("log", state), room.read("left", state)) == (("c",), 3)


def test_a_choice_has_an_outcome_for_each_value_that_fits(room):
    one = room.after("hang", room.after("make", 2), 7)
    two = room.after("hang", one, 8)
    assert [each.result for each in room("any", two)] == [0, 1]
    assert [each.case for each in room("any", room.after("make", 2))] == [1]


def test_time_passes_by_a_hidden_entry(room):
    hung = room.after("hang", room.after("make", 1), 7)
    fees = [room("fetch", room.after("wait", hung, seconds), 0)[0].result for seconds in (59, 60)]
    assert fees == [0, 5]


def test_equal_variables_are_one_state_with_the_shortest_history(room):
    empty = room.after("make", 1)
    hung = room.after("hang", empty, 7)
    assert {room.after("fetch", hung, 0), empty} == {empty}
    assert room.evaluator.show(hung, room.spec.main) == "hang(make(1), c7)"


def test_an_undefined_result_is_told_from_a_refusal(room):
    assert room("first", room.after("make", 1)) is Missing.UNDEFINED


def test_a_child_adds_to_the_state():
    child = Room(
        CLOAKROOM
        + """specification Tipping extends Cloakroom
          state tips: real = 0;
          operations tip(X: real) do tips := tips + X * hooks;
          invariants tips >= 0;
        end specification"""
    )
    assert child.read("tips", child.after("tip", child.after("make", 2), 3)) == 6
    assert len(child.spec.machines[child.spec.main].invariants) == 2


WORDS = "state operations invariants new let do del in for choose requires blocks now len list None"


@pytest.mark.parametrize("word", WORDS.split())
def test_no_new_word_is_reserved(word):
    for old in ("empty", "Element", "E"):
        text = re.sub(rf"\b{old}\b", word, STACK)
        assert len(load(Source("spec.congu", text)).axioms) == 4


@pytest.mark.parametrize(
    ("line", "code", "refused", "atomic"),
    [
        ("f(a) does a.g() atomic;", "a.g()", [], True),
        ("f(a) does a.g() raises E atomic;", "a.g()", [], True),
        ("f(a) is not atomic;", "not atomic", [], False),
        ("f(a) is a + atomic;", "a + atomic", [], False),
        ("f(a) is a.atomic;", "a.atomic", [], False),
        ("f(a) is a refuses 1 if a else 2;", "a", ["1 if a else 2"], False),
        (
            "f(a) is a refuses 4 if a = 1 when a else 2 refuses 5 if a atomic;",
            "a",
            ["4", "5"],
            True,
        ),
    ],
)
def test_where_the_new_clauses_begin(line, code, refused, atomic):
    (parsed,) = parse_lines(Source("--bind", line))
    results = [each.result for each in parsed.refusals] or filter(None, [parsed.refuses])
    assert (parsed.code.text, [e.text for e in results], parsed.atomic) == (code, refused, atomic)


def test_the_new_lines():
    text = "list[int] from st.lists(n); concurrent put, get; concurrent is Impl();"
    values, concurrent, spelling = parse_lines(Source("--bind", text))
    assert (values.kind, values.sort.arguments[0].name.text) == ("from", "int")
    assert [each.text for each in concurrent.names] == ["put", "get"]
    assert spelling.name.text == "concurrent"

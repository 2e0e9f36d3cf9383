"""Suites of specs with values and state: a right class passes, and each seeded bug fails."""

import importlib
import inspect
import subprocess
import sys
import textwrap
import time
from typing import NamedTuple

import pytest
from hypothesis import strategies

from gent.common.errors import GentError
from gent.engine import drawn_from
from specs import changed

BRIEF = "not large and not tours and not short"


class Subject(NamedTuple):
    spec: str
    source: str
    bugs: list  # What to replace, with what, and a part of the failure's text.
    impl: str = "subject.Subject"


SUBJECTS = {
    "opaque tickets, defaults and faked time": Subject(
        """specification Parking[Car, Ticket]
        state spaces: int; cars: dict[Ticket, tuple[Car, real]] = {};
        operations
          new make(N: int) requires N > 0 do spaces := N;
          enter(C: Car, Minutes: real = 30) requires Minutes > 0 choose T: Ticket
            if len(cars) < spaces and T not in cars returns (T, len(cars))
              do cars[T] := (C, now + 60 * Minutes)
            otherwise raises Full;
          leave(T: Ticket) if T in cars returns cars[T][0] do del cars[T]
            otherwise raises LookupError;
          overdue() returns {T for (T, (_, Due)) in cars.items() if Due <= now};
        end specification""",
        """
        from time import monotonic
        class Full(Exception): pass
        class Subject:
            def __init__(self, spaces, timer=monotonic):
                self.spaces, self.timer, self.cars = spaces, timer, {}
            def enter(self, car, minutes=30):
                if len(self.cars) == self.spaces:
                    raise Full
                ticket = object()
                self.cars[ticket] = car, self.timer() + 60 * minutes
                return ticket, len(self.cars) - 1
            def leave(self, ticket):
                return self.cars.pop(ticket)[0]
            def overdue(self):
                return (t for t, (_, due) in self.cars.items() if due <= self.timer())
        """,
        [
            ("due <= self", "due < self", "clock.sleep("),
            ("minutes=30", "minutes=31", "clock.sleep(1800)"),
            ("ticket = object()", "ticket = len(self.cars)", "no choice that the spec allows"),
            ("cars.pop(ticket)", "cars.get(ticket, (0,))", "T[0] = "),
        ],
    ),
    "the time of day, and an exception that changes state": Subject(
        """specification Door
        state misses: int = 0; until: optional[real] = None;
        operations
          open(Word: str)
            if until != None and now < until raises PermissionError
            otherwise if Word.lower() = "sesame" do misses := 0
            otherwise if misses < 2 raises ValueError do misses := misses + 1
            otherwise raises ValueError do misses := 0, until := now + 86400;
        end specification""",
        """
        from datetime import datetime, timedelta
        class Subject:
            misses, until = 0, datetime.min
            def open(self, word):
                if datetime.now() < self.until:
                    raise PermissionError
                self.misses = 0 if word.lower() == "sesame" else self.misses + 1
                if self.misses == 3:
                    self.misses, self.until = 0, datetime.now() + timedelta(days=1)
                    raise ValueError
                if self.misses:
                    raise ValueError
        """,
        [("days=1", "days=1, microseconds=1", "86400"), ("word.lower()", "word", "ValueError")],
    ),
    "rounding, a clock, and a call that sleeps": Subject(
        """specification Bucket
        state tokens: real = 1; at: real = 0;
        operations
          let level = min(1, tokens + (now - at) * 0.1);
          take() if level >= 0.3 returns true do tokens := level - 0.3, at := now
            otherwise returns false;
          nap();
        end specification
        refinement Bucket
          make() is Impl(clock);
        end refinement""",
        """
        class Subject:
            def __init__(self, clock):
                self.clock, self.tokens, self.at = clock, 1.0, clock()
            def take(self):
                self.tokens = min(1, self.tokens + (self.clock() - self.at) * 0.1)
                self.at = self.clock()
                if self.tokens >= 0.3:
                    self.tokens -= 0.3
                    return True
                return False
            def nap(self):
                self.clock.sleep(0.5)
        """,
        [("* 0.1", "* 0.101", "gave True, expected False")],
    ),
    "a hidden choice, and a call that blocks": Subject(
        """specification Pool[Item]
        state items: set[Item] = {};
        operations
          add(E: Item) choose Old in items
            if E not in items and len(items) = 2 do items := items - {Old} | {E}
            otherwise do items := items | {E};
          take() choose E in items returns E do items := items - {E} otherwise blocks;
          has(E: Item) returns E in items;
        end specification""",
        """
        import threading
        class Subject:
            def __init__(self): self.items = []
            def has(self, item): return item in self.items
            def take(self): return self.items.pop() if self.items else threading.Event().wait()
            def add(self, item):
                if item not in self.items:
                    self.items = [*self.items[-1:], item]
        """,
        [("[-1:], item", "[-2:], item", "has("), ("items.pop()", "items[0]", "take()")],
    ),
    "choices among endless values": Subject(
        """specification Feed
        state posts: dict[int, str] = {}; last: optional[int] = None;
        operations
          post(T: str) choose I: int if I > 0 and I not in posts do posts[I] := T, last := I;
          latest() returns last;
          read(I: int) returns posts.get(I);
          link(T: str) choose I: int if I > 0 and I not in posts
            returns "/p/" + str(I) do posts[I] := T;
          delay(Base: real) requires Base > 0 choose J: real if 0 <= J and J <= 0.1
            returns Base * (1 + J);
        end specification""",
        """
        class Subject:
            def __init__(self): self.posts, self.last = {}, None
            def post(self, text): self.last = int(self.link(text)[3:])
            def latest(self): return self.last
            def read(self, number): return self.posts.get(number)
            def delay(self, base): return base * (1.1 - len(self.posts) % 7 / 100)
            def link(self, text):
                self.posts[number := 7 + 1000 * len(self.posts)] = text
                return f"/p/{number}"
        """,
        [
            ("self.last = int(self.link(text)[3:])", "self.last = 7", "no choice"),
            ("1000 * len", "0 * len", "no choice that the spec allows"),
            ("1.1 -", "1.11 -", "delay("),
        ],
    ),
    "iterables": Subject(
        """specification Log
        state lines: list[int] = [];
        operations
          extend(XS: iterable[int]) do lines := lines + XS;
          replace(XS: iterable[int]) do lines := XS;
          iter() returns lines;
        end specification
        refinement Log
          replace(log, xs) does log.replace(xs) atomic;
        end refinement""",
        """
        class Subject:
            def __init__(self): self.lines = []
            def __iter__(self): return iter(self.lines)
            def extend(self, xs):
                for x in list(xs) if xs is self else xs:
                    self.lines.append(x)
            def replace(self, xs):
                self.lines = list(xs)
        """,
        [
            (
                "self.lines = list(xs)",
                "self.lines = list(xs) if any(True for _ in xs) else []",
                "iter(",
            ),
            ("self.lines = list(xs)", "self.lines.clear(); self.lines += xs", "replace("),
            (
                "self.lines = list(xs)",
                "xs = list(xs) if xs is self else xs; self.lines = []; self.extend(xs)",
                "failing_after",
            ),
        ],
    ),
    "an algebraic spec on values": Subject(
        """specification Notes
        sorts Notes
        constructors make: --> Notes; add: Notes str --> Notes;
        observers all: Notes --> list[str]; addAll: Notes iterable[str] --> Notes;
          find: Notes str --> optional[int];
        axioms N: Notes; S: str; L: list[str];
          all(make()) = [];
          all(add(N, S)) = all(N) + [S.strip()];
          addAll(N, L) = N when L = [] else addAll(add(N, L[0]), L[1:]);
          find(N, S) = all(N).index(S) when S in all(N) else None;
        end specification""",
        """
        class Subject:
            def __init__(self): self.notes = []
            def all(self): return tuple(self.notes)
            def add(self, note): self.notes.append(note.strip())
            def find(self, note): return self.notes.index(note) if note in self.notes else None
            def add_all(self, notes):
                for note in notes:
                    self.add(note)
        """,
        [("note.strip()", "note.strip(' ')", "\\n"), ("else None", "else 0", "expected None")],
    ),
    "listed values and causes of refusal": Subject(
        """specification Shelf[Key]
        state sizes: dict[Key, real] = {};
        operations
          put(K: Key, Size: real, Label: str) if K not in sizes and Label != "" do sizes[K] := Size;
          total() returns sum(sizes.values());
        end specification
        refinement Shelf
          from decimal import Decimal;
          from hypothesis import strategies;
          Key in [1, 2, 1.0, True, [3]];
          real also [Decimal("0.1")];
          str from strategies.text("xy", max_size=2);
          put(s, k, size, label) does s.put(k, size, label)
            refuses 409 if k in sizes(s) refuses 422 if label = "";
        end refinement""",
        """
        class Subject:
            def __init__(self): self.keys, self.sum = [], 0.0
            def total(self): return self.sum
            def put(self, key, size, label):
                assert set(label) <= set("xy")
                if key in self.keys: return 409
                if not label: return 422
                self.keys.append(key)
                self.sum += float(size)
        """,
        [
            ("key in self.keys", "repr(key) in map(repr, self.keys)", "expected 409"),
            ("float(size)", "size", "Decimal"),
            ("return 422", "return 409", "expected 422"),
        ],
    ),
    "an encoding that only the functions know": Subject(
        """specification Codec[Wire]
        others encode: bytes --> Wire; decode: Wire --> bytes;
        axioms B: bytes; decode(encode(B)) = B;
        end specification""",
        """
        def encode(data): return {"hex": data.hex()}
        def decode(wire): return bytes.fromhex(wire["hex"])
        """,
        [("data.hex()", "data.rstrip(b'\\0').hex()", "\\x00")],
        "subject",
    ),
}


@pytest.mark.parametrize("name", SUBJECTS)
def test_a_right_class_passes_and_each_bug_fails(project, name):
    spec, source, bugs, impl = SUBJECTS[name]
    project.write("subject.py", source)
    path = str(project.compile(spec, impl, depth="quick").path)
    outcome = project.run(path, "-x", "-k", BRIEF)
    outcome.assert_passed()
    assert not outcome.skipped
    for old, new, shown in bugs:
        project.write("subject.py", changed(source, old, new))
        failures = "\n".join(project.run(path, "-x", "-k", BRIEF).failed.values())
        assert shown in failures, new
        assert "not seen to fail" not in failures


def test_a_script_with_faked_time_fails_when_pasted(project):
    spec, source, bugs, impl = SUBJECTS["opaque tickets, defaults and faked time"]
    project.write("subject.py", changed(source, *bugs[0][:2]))
    failure = project.test(spec, impl, depth="quick").first_failure
    script = project.write("script.py", textwrap.dedent(failure.partition("To reproduce:\n")[2]))
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert ran.stderr.endswith("AssertionError\n")
    assert inspect.isbuiltin(time.monotonic)


def test_an_exception_that_is_nowhere_is_named(project):
    spec, source, _, impl = SUBJECTS["opaque tickets, defaults and faked time"]
    project.write("subject.py", source)
    with pytest.raises(GentError, match=r"no exception called `Ful`[\s\S]*Did you mean `Full`"):
        project.compile(changed(spec, "raises Full", "raises Ful"), impl)


def test_a_strategy_gives_the_same_values_whatever_modules_are_loaded(project):
    before = drawn_from(strategies.integers())
    project.write("numbers_in_use.py", f"MANY = {list(range(7001, 7400))}")
    importlib.import_module("numbers_in_use")
    assert drawn_from(strategies.integers()) == before


def test_lists_and_sets_are_frozen_as_keys_and_in_sets(project):
    spec = """
    specification Groups
      state parts: set[set[int]] = {}; costs: dict[list[int], int] = {};
      operations
        new make();
        add(A, B: int) do parts := parts | {{A, B}}, costs[[A, B]] := A;
        groups() returns parts;
        routes() returns {(A, [A]) for A in costs};
        table() returns costs;
        has(G: set[set[int]]) returns G = parts;
    end specification
    """
    source = """
    class It:
        def __init__(s): s.parts, s.costs = set(), {}
        def add(s, a, b): s.parts.add(frozenset((a, b))); s.costs[a, b] = a
        def groups(s): return [set(each) for each in s.parts]
        def routes(s): return [[list(each), [list(each)]] for each in s.costs]
        def table(s): return dict(s.costs)
        def has(s, groups): return groups == s.parts
    """
    project.write("it.py", source)
    project.compile(spec, "it.It")
    project.run("-k", "not steered and not large and not tours").assert_passed()
    project.write("it.py", source.replace("set(each) for", "{min(each)} for"))
    assert project.run("-k", "short_histories").failed


def test_a_cycle_of_two_changes_is_repeated_where_states_never_come_round(project):
    spec = """
    specification Slots[Handle]
      state live, issued: set[Handle] = {};
      operations
        new make();
        take() choose H: Handle if H not in issued returns H
          do live := live | {H}, issued := issued | {H};
        give(H: Handle) requires H in live do live := live - {H};
    end specification
    """
    source = """
    class It:
        def __init__(s): s.free, s.uses = [], []
        def take(s):
            if not s.free: s.free.append(len(s.uses)); s.uses.append(0)
            return (slot := s.free.pop()), s.uses[slot]
        def give(s, handle): s.uses[handle[0]] = (handle[1] + 1) % 64; s.free.append(handle[0])
    """
    project.write("it.py", source)
    project.compile(spec, "it.It", depth="normal")
    assert "no choice that the spec allows" in project.run("-k", "tours").first_failure

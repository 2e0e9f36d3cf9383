"""The library's `Full` layers and its specs with state: what they find, and what they pass."""

import pytest

from gent.language.spec.checker import load, load_core
from gent.language.spec.finder import library

BRIEFLY = ("-k", "not steered and not large and not tours and not short_histories and not pairs")
FAULTY = """
    import io
    from collections import deque
    from dataclasses import dataclass

    class DropsKeywords(dict):
        def update(self, pairs=(), **keywords):
            super().update(pairs)

    class MadeWithoutKeywords(dict):
        def __init__(self, pairs=(), **kwargs):
            super().__init__(pairs)

    class NeverOverwrites(dict):
        def __setitem__(self, key, value):
            self.setdefault(key, value)

    class FrozenValues(dict):
        def values(self):
            return tuple(super().values())

    class OneCursor(set):
        def __iter__(self):
            self.cursor = super().__iter__()
            return iter(lambda: next(self.cursor), object())

    class IgnoresStep(tuple):
        def __getitem__(self, at):
            return super().__getitem__(slice(at.start, at.stop) if type(at) is slice else at)

    class FirstOperandOnly(set):
        def difference_update(self, first, *others):
            super().difference_update(first)

    class LosesItsBound(deque):
        def copy(self):
            return LosesItsBound(self)

    class SkipsNoBytes(io.BytesIO):
        def write(self, data):
            self.seek(min(self.tell(), len(self.getvalue())))
            return super().write(data)

    @dataclass(eq=False)
    class Tag:
        name: str

        def __eq__(self, other):
            return isinstance(other, Tag) and self.name.lower() == other.name.lower()

        def __hash__(self):
            return hash(self.name)
"""
RIGHT = """
    import heapq, itertools, time
    from collections.abc import Sequence

    class Bucket:
        def __init__(self, capacity, refill_rate):
            self.full, self.rate = capacity, refill_rate
            self.level, self.since = capacity, time.monotonic()

        def allow(self, cost=1):
            now = time.monotonic()
            self.level = min(self.full, self.level + (now - self.since) * self.rate)
            self.since = now
            if self.level < cost:
                return False
            self.level -= cost
            return True

    class Words:
        def __init__(self):
            self.words = set()

        def insert(self, word):
            self.words.add(word)

        def search(self, word):
            return word in self.words

        def starts_with(self, prefix):
            return any(word.startswith(prefix) for word in self.words)

    class Jobs:
        def __init__(self):
            self.heap, self.arrivals = [], itertools.count()

        def push(self, job, priority):
            heapq.heappush(self.heap, (priority, next(self.arrivals), job))

        def pop(self):
            return heapq.heappop(self.heap)[-1]

    class Fifo:
        def __init__(self, capacity):
            self.capacity, self.cells = capacity, {}

        def put(self, key, value):
            self.cells[key] = value
            if len(self.cells) > self.capacity:
                del self.cells[next(iter(self.cells))]

        def __contains__(self, key):
            return key in self.cells

        def __len__(self):
            return len(self.cells)

    class NoSlices(Sequence):
        def __init__(self, items=()):
            self.items = list(items)

        def __getitem__(self, at):
            return self.items[at + 0]

        def __len__(self):
            return len(self.items)
"""


@pytest.mark.parametrize(
    ("spec", "impl", "shown"),
    [
        ("mutable_mapping", "DropsKeywords", "m.update("),
        ("mutable_mapping", "MadeWithoutKeywords", "MadeWithoutKeywords({}, **"),
        ("mutable_mapping", "FrozenValues", "m.values()"),
        ("mutable_set", "OneCursor", "OneCursor()"),
        ("mutable_set", "FirstOperandOnly", "difference_update("),
        ("sequence", "IgnoresStep", "part(S"),
        ("bounded_deque", "LosesItsBound", ".copy()"),
        ("binary_file", "SkipsNoBytes", ".write("),
        ("value", "Tag", "hash("),
    ],
)
def test_faults_beyond_the_core_are_found(project, spec, impl, shown):
    project.write("faulty.py", FAULTY)
    path = project.compile(spec, f"faulty.{impl}", depth="quick").path
    assert shown in project.run(str(path), "-x", *BRIEFLY).first_failure


@pytest.mark.parametrize(
    ("spec", "impl"),
    [
        ("binary_file", "io.BytesIO"),
        ("text_file", "io.StringIO"),
        ("bounded_deque", "collections.deque"),
        ("iterator", "builtins.iter"),
        ("value", "fractions.Fraction"),
        ("token_bucket", "right.Bucket"),
        ("trie", "right.Words"),
        ("counter", "collections.Counter"),
        ("fifo_cache", "right.Fifo"),
        ("stable_priority_queue", "right.Jobs"),
    ],
)
def test_right_classes_pass(project, spec, impl):
    project.write("right.py", RIGHT)
    path = project.compile(spec, impl, depth="quick").path
    project.run(str(path), "-x", *BRIEFLY).assert_passed()


def test_a_checker_fails_a_put_that_never_overwrites(project):
    project.write("faulty.py", FAULTY)
    path = project.compile("mutable_mapping", "faulty.NeverOverwrites", depth="quick").path
    assert "expected" in project.run(str(path), "-k", "put_overwrites").first_failure


def test_a_sequence_need_not_have_slices(project):
    project.write("right.py", RIGHT)
    result = project.compile("sequence", "right.NoSlices", depth="quick")
    assert "`s[i:j:step]` is not tested" in result.text
    project.run(str(result.path), "-x", *BRIEFLY).assert_passed()


@pytest.mark.parametrize("name", library())
def test_what_a_spec_extends_has_no_operation_of_a_full_layer(project, name):
    whole, core = load(name), load_core(name)
    child = load(
        project.write("child.congu", f"specification Child extends {name} end specification")
    )
    assert [each.name for each in child.operations] == [each.name for each in core.operations]
    assert not core.name.startswith("Full")
    assert whole.name in (core.name, f"Full{core.name}")


def test_a_childs_own_names_keep_their_meaning(project):
    spec = """
        specification Counting[Element] extends mutable_set
          others
            missing: Set Element --> int;
            addAll: Set Element --> Set;
          axioms
            S: Set; E: Element;
            missing(S, E) = 0 when contains(S, E) else 1;
            addAll(S, E) = add(S, E);
        end specification

        refinement Counting
          missing(s, e) is int(e not in s);
          addAll(s, e) does s.update([e]);
        end refinement
    """
    project.run(str(project.compile(spec, "set", depth="quick").path), *BRIEFLY).assert_passed()


@pytest.mark.parametrize("name", ["Graph", "Trie", "Lock", "value", "iterator"])
def test_a_parameter_may_have_the_name_of_a_new_spec(project, name):
    text = f"specification Pile[{name}] extends Stack[{name}] end specification"
    spec = load(project.write("pile.congu", text))
    assert spec.sorts[name].kind == "parameter"

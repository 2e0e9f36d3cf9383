from pathlib import Path

import pytest
from click.testing import CliRunner

from gent import GentError, api
from gent.binding.model import Bindings
from gent.cli import main
from gent.common.paths import importable
from gent.tools.init.choosing import as_a_value, candidates
from gent.tools.init.drafting import Draft
from gent.tools.init.extending import extend
from gent.tools.init.subjects import Subject
from gent.tools.init.tailoring import tailor
from gent.tools.init.verdicts import verdict_of
from gent.tools.running.model import Outcome

OWN = '''
    from collections.abc import Mapping, MutableMapping
    from typing import ClassVar, SupportsInt

    class Stack:
        def __init__(self):
            self.items = []

        def push(self, e):
            self.items.append(e)

        def pop(self):
            return self.items.pop()

        def __len__(self):
            return len(self.items)

    class Named(Stack):
        def __init__(self, name: str, *, loud: bool):
            super().__init__()

    class Account:
        def __init__(self, owner: str, *, limit: int = 100):
            self.owner = owner
            self._notes = []
            self.balance = 0

        def deposit(self, amount: int) -> None:
            """Pay in; */ end specification"""
            if amount <= 0:
                raise ValueError(amount)
            self.balance += amount

        def note(self, when):
            self._notes.append(when)
            return len(self._notes)

        def history(self) -> list[str]:
            return self._notes

        @property
        def is_rich(self):
            return self.balance > 100

        async def end(self, other: "Account", rate: float | None) -> "Account": ...

    class Jobs:
        __init__, pop, __len__ = Stack.__init__, Stack.pop, Stack.__len__

        def push(self, e):
            self.items = sorted([*self.items, e], reverse=True)

        def peek(self):
            return self.items[-1]

    class Recent:
        """An LRU cache, in which a second `put` does not count as a use."""

        def __init__(self, name: str, max_entries: int = 128):
            self.limit, self.cells = max_entries, {}

        def get(self, key: str, default=None):
            if key in self.cells:
                self.cells[key] = self.cells.pop(key)
            return self.cells.get(key, default)

        def put(self, key: str, value):
            self.cells[key] = value
            if len(self.cells) > self.limit:
                del self.cells[next(iter(self.cells))]

        def __len__(self):
            return len(self.cells)

        def __contains__(self, key):
            return key in self.cells

    class Ring(Stack):
        def __init__(self, size):
            self.items, self.free = [], [[] for _ in range(size)]

    class Roomy(Stack):
        def __init__(self, size):
            self.items = []

    class Tasks(Stack):
        """A priority queue."""

        def push(self, e, priority=0): ...

    class lrucache: ...

    class Tags:
        def docs(self, tag: str) -> set[int]: ...
        def agenda(self) -> list[tuple[int, int]]: ...

    class Frozen(Mapping):
        def __init__(self, cells): self.cells = dict(cells)
        def __getitem__(self, key): return self.cells[key]
        def __iter__(self): return iter(self.cells)
        def __len__(self): return len(self.cells)

    class HashTrieMap(Frozen):
        def __init__(self, cells=()): self.cells = dict(cells)
        def insert(self, key, value): return HashTrieMap({**self.cells, key: value})
        def remove(self, key):
            self[key]
            return HashTrieMap({k: v for k, v in self.items() if k != key})
        def update(self, other): raise TypeError("read-only")

    class Links:
        def __init__(self, cells=()): self.cells = cells
        def push_front(self, e): return Links((e, *self.cells))
        def drop_first(self): return Links(self.cells[1:]) if self.cells else self.cells[0]
        @property
        def first(self): return self.cells[0]
        def __len__(self): return len(self.cells)

    class Folded(Frozen, MutableMapping):
        def __init__(self): self.cells = {}
        def __setitem__(self, key, value): self.cells[key.lower()] = key, value
        def __getitem__(self, key): return self.cells[key.lower()][1]
        def __delitem__(self, key): del self.cells[key.lower()]
        def __iter__(self): return (key for key, _ in self.cells.values())

    class Lowered(Folded):
        def __iter__(self): return iter(self.cells)

    class HalfLowered(Lowered):
        def __delitem__(self, key): del self.cells[key]

    class Bits(Stack):
        def push(self, e):
            if e not in (0, 1):
                raise ValueError(e)
            self.items.append(e)

    class Clannish:
        def __init__(self): self.cells = frozenset()
        def __iter__(self): return iter(self.cells)
        def __len__(self): return len(self.cells)
        def add(self, e): self.cells |= {e}
        def __le__(self, other):
            return self.cells <= other.cells if type(other) is Clannish else NotImplemented
        def __ge__(self, other): return other <= self
        def __eq__(self, other): return type(other) is Clannish and self.cells == other.cells
        def issuperset(self, other): return len(None)

    class Multi:
        def __init__(self): self.cells = {}
        def add(self, key, value): self.cells.setdefault(key, []).append(value)
        def getlist(self, key): return self.cells.get(key, [])
        def lists(self): return list(self.cells.values())
        def __iter__(self): return iter(self.cells)
        def __delitem__(self, key): del self.cells[key]

    class Release:
        PARTS: ClassVar[tuple] = ("major",)
        def __init__(self, major: SupportsInt, after=None):
            if int(major) < 0 or after and after.major:
                raise ValueError(major)
            self.major = major
        def bump(self): return Release(self.major + 1)
        def __eq__(self, other): return type(other) is Release and self.major == other.major
        def __hash__(self): return hash(self.major)

    class Thawed(list):
        def __hash__(self): raise RuntimeError("not frozen yet")

    class Nothing:
        pass
'''


def subject(project, impl):
    project.write("own.py", OWN)
    with importable(project.path):
        return Subject(impl)


@pytest.mark.parametrize(
    ("impl", "parent"),
    [
        ("dict", "mutable_mapping"),
        ("sortedcontainers.SortedList", "sorted_list"),
        ("collections.Counter", "counter"),
        ("threading.BoundedSemaphore", "semaphore"),
        ("own.Tasks", "stable_priority_queue"),
    ],
)
def test_the_likeliest_spec_is_tried_first(project, impl, parent):
    assert candidates(subject(project, impl), Path("x.congu"))[0].parent == parent


def test_the_run_decides_where_the_methods_fit_several_specs(project):
    project.write("own.py", OWN)
    starter = api.init("own.Jobs")
    assert (starter.extends, starter.failures) == ("priority_queue", [])
    assert all(starter.methods.values())


def test_a_bug_is_shown_and_not_taken_for_another_kind_of_class(project):
    project.write("own.py", OWN)
    printed = CliRunner().invoke(main, ["init", "own.Recent"]).output
    assert "extends the library's lru_cache" in printed
    assert "Likely a bug:" in printed
    text = Path("recent.congu").read_text()
    assert 'make(n) is Impl(name="a", max_entries=n)' in text
    assert "Key in sorted(f'k{n}'" in text
    assert "hidden" not in text


def test_what_fails_from_the_start_is_a_misfit():
    def failure(*statements):
        script = "".join(f"\n    {each}" for each in ("from own import S", *statements))
        return f"s.pop() gave 0, expected 1\n\nTo reproduce:{script}"

    short, long = failure("s = S()", "s.pop()"), failure("s = S()", *["s.pop()"] * 4)
    passing = Outcome("test_pop[b]", "passed", "")
    for text, others, is_misfit in (
        (short, [], True),
        (short, [passing], False),
        (long, [], False),
    ):
        verdict = verdict_of([Outcome("test_pop[a]", "failed", text), *others], 2, Bindings(), True)
        assert [each.is_misfit for each in verdict.failures] == [is_misfit]


def test_a_bug_is_likely_only_with_good_evidence():
    def judged(headline, statements, frame="", share=0.1):
        raised = f'Raised at:\n  File "own.py", line 1, in f\n    {frame}\n\n' if frame else ""
        lines = ["class Mock:", "    a = 1", "    b = 2", "s = S()", *["s.f()"] * statements]
        text = f"{headline}\n\n{raised}To reproduce:" + "".join(f"\n    {e}" for e in lines)
        outcomes = [Outcome("test_f[a]", "failed", text), Outcome("test_f[b]", "passed", "")]
        (only,) = verdict_of(outcomes, round(1 / share), Bindings(), False).failures
        return "bug" if only.is_bug else "misfit" if only.is_misfit else "either"

    assert judged("s.f() gave 0, expected 1", 4) == "bug"
    assert judged("s.f() gave 0, expected 1", 4, share=0.5) == "either"
    assert judged("s.f() gave 0, expected 1", 2) == "either"
    assert judged("s.f() gave 'a, b', which is no possible value of V", 4) == "either"
    assert judged("s.f() raised RuntimeError()", 1, "for each in self.cells:") == "bug"
    assert judged("s.f() raised RuntimeError()", 1, "raise RuntimeError") == "either"
    assert judged("dict(s.f()) raised ValueError()", 4) == "misfit"


def test_a_misfit_comes_with_the_line_that_leaves_it_out(project):
    bindings = extend("stack", subject(project, "own.Jobs"), Path("x")).bindings
    for calls, line in (("s.push('a')", "hidden peek;"), ("s.pop()", "")):
        text = f"s.peek() gave 0, expected 1\n\nTo reproduce:\n    {calls}\n    s.peek()"
        verdict = verdict_of([Outcome("test_peek", "failed", text)], 1, bindings, False)
        assert verdict.failures[0].way_out == line


def tailored(project, parent, impl):
    extension = extend(parent, subject(project, impl), Path("x.congu"))
    tailor(extension, Path("x.congu"))
    return extension


@pytest.mark.parametrize(
    ("impl", "parent"), [("own.HashTrieMap", "persistent_map"), ("own.Links", "stack")]
)
def test_a_persistent_class_gets_a_spec_that_it_passes(project, impl, parent):
    found = subject(project, impl)
    assert not found.says_it_is("trie")
    first, *others = candidates(found, Path("x.congu"))
    assert first.parent == parent
    assert "mutable_mapping" not in [each.parent for each in others]
    project.test(first.text, impl, depth="quick").assert_passed()


@pytest.mark.parametrize("impl", ["own.Folded", "own.Lowered", "own.HalfLowered"])
def test_keys_that_ignore_case_are_given_in_both(project, impl):
    outcome = project.test(tailored(project, "mutable_mapping", impl).text, impl, depth="quick")
    if impl == "own.HalfLowered":
        assert "raised KeyError('K" in outcome.first_failure
    else:
        outcome.assert_passed()


def test_a_class_that_holds_only_bits_gets_them(project):
    assert "Element in [0, 1];" in tailored(project, "stack", "own.Bits").lines


def test_a_call_that_the_class_declines_is_left_out_but_a_crash_is_not(project):
    extension = tailored(project, "mutable_set", "own.Clannish")
    assert {"s <= set(t)", "s == set(t)"} <= set(extension.left_out)
    assert "s.issuperset(items)" not in extension.left_out
    assert "isSubset(s, t) is s <= t;" in extension.lines
    assert tailored(project, "multimap", "own.Multi").left_out == ["dict(m.lists())"]
    assert tailored(project, "mutable_set", "set").lines == []


def test_a_hashable_class_that_fits_nothing_else_is_held_to_value(project):
    (only,) = as_a_value(subject(project, "own.Release"), Path("x.congu"))
    project.test(only.text, "own.Release", depth="quick").assert_passed()
    assert as_a_value(subject(project, "own.Account"), Path("x.congu")) == []


def test_a_draft_gives_the_constructor_only_what_it_takes(project):
    text = Draft(subject(project, "own.Release")).text
    assert "new make(Major: int) requires Major >= 0" in text
    assert "PARTS" not in text
    for impl in ("own.Release", "graphlib.TopologicalSorter"):
        text = Draft(subject(project, impl)).text
        assert "never once accepted" in project.test(text, impl, depth="quick").first_failure


def test_a_refusal_to_hash_is_no_failure(project):
    project.write("own.py", OWN)
    project.test("stack", "own.Thawed", depth="quick").assert_passed()


def test_what_the_class_lacks_or_needs_is_marked(project):
    named, path = subject(project, "own.Named"), Path("x.congu")
    text = extend("stack", named, path).text
    assert 'make() is Impl(name="a", loud=False);  // TODO' in text
    assert "hidden peek;  // TODO" in text
    project.test(text, "own.Named", depth="quick").assert_passed()
    text = extend("mutable_sequence", subject(project, "array.array"), path).text
    assert "make() is Impl(...);  // TODO" in text
    with pytest.raises(GentError, match="the line for `make` still has `...`"):
        project.compile(text, "array.array")


def test_no_huge_limit_is_given_to_a_class_that_allocates_it(project):
    path = Path("x.congu")
    assert "Impl(size=100_000)" in extend("stack", subject(project, "own.Roomy"), path).text
    with pytest.raises(GentError, match="too slow to make"):
        extend("stack", subject(project, "own.Ring"), path)


def test_a_name_in_lower_case_says_what_the_class_is(project):
    assert subject(project, "own.lrucache").says_it_is("lru_cache")


def test_a_draft_has_the_methods_that_give_containers(project):
    text = Draft(subject(project, "own.Tags")).text
    assert "docs(Tag: str) requires false;  // returns set[int]" in text
    assert "agenda() requires false;  // returns list[tuple[int, int]]" in text


def test_a_read_only_mapping_is_filled_through_its_constructor(project):
    (only,) = candidates(subject(project, "own.Frozen"), Path("x.congu"))
    assert only.parent == "persistent_map"
    project.test(only.text, "own.Frozen", depth="quick").assert_passed()


def test_a_weak_collection_gets_values_that_last(project):
    weak = extend("mutable_mapping", subject(project, "weakref.WeakKeyDictionary"), Path("x.congu"))
    path = project.compile(project.write("weak.congu", weak.text), weak.subject.impl).path
    project.run(str(path), "-k", "size or has").assert_passed()


def test_a_capacity_does_not_go_to_a_parameter_that_is_something_else(project):
    assert extend("lru_cache", subject(project, "collections.UserDict"), Path("x")).is_made_wrongly


def test_a_forced_spec_that_does_not_fit_shows_the_line_to_add(project):
    with pytest.raises(GentError, match="--bind 'push"):
        api.init("dict", extends="stack")
    assert not Path("dict.congu").exists()


@pytest.mark.parametrize(
    "impl", ["own.Account", "fractions.Fraction", "io.StringIO", "argparse.Namespace"]
)
def test_a_draft_passes_check(project, impl):
    path = project.write("draft.congu", Draft(subject(project, impl)).text)
    assert [str(each) for each in api.check(path) if each.severity == "error"] == []


def test_a_class_with_no_methods_gets_no_draft(project):
    with pytest.raises(GentError, match="no public method"):
        Draft(subject(project, "own.Nothing"))


def test_a_draft_fails_until_it_is_filled_in(project):
    project.write("own.py", OWN.replace("async def end", "def _end"))
    project.pytester.mkdir("specs")
    starter = api.init("own.Account")
    assert (starter.path, starter.extends) == (Path("specs/account.congu"), None)
    text = starter.text
    assert "new make(Owner: str, Limit: int = 100)" in text
    assert "never once accepted" in project.test(text, "own.Account", depth="quick").first_failure
    for entry, cases in {
        "deposit(Amount: int)": "if Amount > 0 do balance := balance + Amount",
        "is_rich()": "returns balance > 100",
        "history()": "returns notes",
        "note(When: Element)": "returns len(notes) + 1 do notes := notes + [When]",
    }.items():
        assert f"{entry} requires false;" in text
        text = text.replace(f"{entry} requires false;", f"{entry} {cases};")
    project.test(text, "own.Account", depth="quick").assert_passed()

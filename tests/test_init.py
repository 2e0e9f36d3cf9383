from pathlib import Path

import pytest
from click.testing import CliRunner

from gent import GentError, api
from gent.cli import main
from gent.common.paths import importable
from gent.tools.init.choosing import candidates
from gent.tools.init.drafting import Draft
from gent.tools.init.extending import extend
from gent.tools.init.subjects import Subject
from gent.tools.init.verdicts import verdict_of
from gent.tools.running.model import Outcome

OWN = '''
    from collections.abc import Mapping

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
        verdict = verdict_of([Outcome("test_pop[a]", "failed", text), *others], 2)
        assert [each.is_misfit for each in verdict.failures] == [is_misfit]


def test_what_the_class_lacks_or_needs_is_marked(project):
    named, path = subject(project, "own.Named"), Path("x.congu")
    text = extend("stack", named, path).text
    assert 'make() is Impl(name="a", loud=False);  // TODO' in text
    assert "hidden peek;  // TODO" in text
    project.test(text, "own.Named", depth="quick").assert_passed()
    text = extend("mutable_sequence", subject(project, "array.array"), path).text
    assert "make() is Impl(...);  // TODO" in text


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

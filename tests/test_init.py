import re
from pathlib import Path

import pytest

from gent import GentError, api

OWN = '''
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
        def __init__(self, owner: str, *, limit: int):
            self.owner, self._notes = owner, []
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

    class Nothing:
        pass
'''


@pytest.mark.parametrize(
    ("impl", "parent"),
    [
        ("dict", "mutable_mapping"),
        ("list", "mutable_sequence"),
        ("set", "mutable_set"),
        ("frozenset", "persistent_set"),
        ("collections.deque", "deque"),
        ("collections.OrderedDict", "ordered_mapping"),
        ("collections.Counter", "bag"),
        ("queue.PriorityQueue", "priority_queue"),
        ("sortedcontainers.SortedList", "sorted_list"),
        ("sortedcontainers.SortedSet", "sorted_set"),
        ("sortedcontainers.SortedDict", "sorted_mapping"),
        ("cachetools.LRUCache", "lru_cache"),
        ("cachetools.LFUCache", "mutable_mapping"),
    ],
)
def test_the_library_spec_that_fits(project, impl, parent):
    assert api.init(impl).extends == parent


@pytest.mark.parametrize("impl", ["own.Stack", "own.Named", "queue.Queue", "cachetools.LRUCache"])
def test_the_class_passes_what_init_writes(project, impl):
    project.write("own.py", OWN)
    project.test(api.init(impl).path, impl, depth="quick").assert_passed()


def test_what_the_class_lacks_or_needs_is_marked(project):
    project.write("own.py", OWN)
    text = api.init("own.Named").text
    assert 'make() is Impl(name="a", loud=False);  // TODO' in text
    assert "hidden peek;  // TODO" in text
    assert re.search(r"make\(\) is Impl\(.+\);  // TODO", api.init("array.array").text)


def test_a_forced_spec_that_does_not_fit_shows_the_line_to_add(project):
    with pytest.raises(GentError, match="--bind 'push"):
        api.init("dict", extends="stack")
    assert not Path("dict.congu").exists()


@pytest.mark.parametrize(
    "impl", ["own.Account", "own.Nothing", "fractions.Fraction", "io.StringIO"]
)
def test_a_draft_passes_check(project, impl):
    project.write("own.py", OWN)
    starter = api.init(impl)
    assert starter.extends is None
    assert "TODO" in starter.text
    assert [str(each) for each in api.check(starter.path) if each.severity == "error"] == []


def test_a_draft_tests_the_class_once_it_is_filled_in(project):
    project.write("own.py", OWN.replace("async def end", "def _end"))
    project.pytester.mkdir("specs")
    starter = api.init("own.Account")
    assert starter.path == Path("specs/account.congu")
    assert "for want of a sort for the result: history" in starter.text
    text = starter.text
    for blank, law in {
        "deposit(A, N) if": "N > 0",
        "balance(make(T, N)) =": "0",
        "balance(deposit(A, N)) =": "balance(A) + N",
        "balance(note(A, E)) =": "balance(A)",
    }.items():
        assert f"// {blank} ...;" in text
        text = text.replace(f"// {blank} ...;", f"{blank} {law};")
    project.test(text, "own.Account", depth="quick").assert_passed()

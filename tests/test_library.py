"""The library raises no false alarm, on Python's own types or on right classes of odd designs."""

import pytest
from conftest import ROOT

from gent import GentError, api

ARRAY = [
    "make() is Impl('q')",
    "Element in range(300)",
    "clear(s) does del s[:]",
    "hidden setBackwards",  # An array takes an empty right side to mean `del`.
]
SHELF = [
    "import shelve",
    "make() is shelve.Shelf({})",
    "Key in [f'k{n}' for n in range(300)]",
    "hidden shallowCopy",
]


@pytest.mark.parametrize(
    ("spec", "impl", "lines"),
    [
        ("ordered_mapping", "dict", []),
        ("ordered_mapping", "collections.OrderedDict", []),
        ("mutable_mapping", "collections.UserDict", []),
        ("mutable_mapping", "shelve.Shelf", SHELF),
        ("mutable_sequence", "list", []),
        ("mutable_sequence", "collections.UserList", []),
        ("mutable_sequence", "array.array", ARRAY),
        ("mutable_set", "set", []),
        ("deque", "collections.deque", []),
        ("queue", "collections.deque", []),
        ("stack", "list", []),
        ("sequence", "tuple", []),
        ("persistent_set", "frozenset", []),
        ("value", "decimal.Decimal", []),
        ("value", "datetime.date", []),
    ],
)
def test_pythons_own_types_pass(project, spec, impl, lines):
    outcome = project.test(spec, impl, bind=lines, depth="quick")
    outcome.assert_passed()
    assert not outcome.skipped


def test_a_value_that_gent_cannot_make_needs_a_line(project):
    with pytest.raises(GentError, match=r"refuses the arguments(.|\n)*--bind 'make\(a, b, c, d\)"):
        project.test("value", "uuid.UUID")


def test_what_a_class_lacks_is_named_as_python_has_it(project):
    project.write("own.py", (ROOT / "tests" / "odd_classes.py").read_text())
    text = project.compile("persistent_vector", "own.CopyingVector").text
    assert "`evolver`" in text
    assert "`draftSize`" not in text


ODD = {
    "stack": "LazyStack",
    "bounded_stack": "BoundedStack",
    "queue": "TwoStackQueue",
    "bounded_queue": "BoundedQueue",
    "priority_queue": "LazyHeap",
    "mutable_set": "ShuffledSet",
    "ordered_set": "ListSet",
    "sorted_set": "SortingSet",
    "sorted_list": "SortingList",
    "bag": "ShuffledBag",
    "mutable_mapping": "TombstoneMap",
    "sorted_mapping": "SortingMap",
    "multimap": "Multimap",
    "bijection": "Bijection",
    "lru_cache": "StampedCache",
    "union_find": "RandomLeaders",
    "persistent_map": "CopyingMap",
    "persistent_vector": "CopyingVector",
}


@pytest.mark.parametrize(("seed", "spec"), list(enumerate(ODD)))
def test_right_classes_of_odd_designs_pass(project, seed, spec):
    source = (ROOT / "tests" / "odd_classes.py").read_text()
    project.write("odd.py", source.replace("Random(0)", f"Random({seed})"))
    outcome = project.test(spec, f"odd.{ODD[spec]}", seed=seed, depth="quick")
    outcome.assert_passed()
    assert not outcome.skipped


def test_nearly_every_goal_is_decided():
    names = ("lru_cache", "sorted_list", "bag", "mutable_set")
    statuses = [goal.status for name in names for goal in api.goals(name)]
    assert statuses.count("undecided") <= len(statuses) // 100

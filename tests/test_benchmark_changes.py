"""The speed benchmark counts the calls that change an object, and no others."""

import copy
import importlib

import pytest

from benchmarks.catalogue import SUBJECTS
from benchmarks.changes import Changes


@pytest.fixture
def counted(monkeypatch):
    """Gives a subject's counting class and its counter. The plain class is put back afterwards."""

    def make(name):
        subject = next(each for each in SUBJECTS if each.name == name)
        module = importlib.import_module(subject.module)
        monkeypatch.setattr(module, subject.class_name, getattr(module, subject.class_name))
        changes = Changes(subject)
        return getattr(module, subject.class_name), changes

    return make


def test_reads_refusals_and_idle_calls_do_not_count(counted):
    kind, changes = counted("avl_set")
    items = kind()
    items.add(1)
    items.add(1)
    items.discard(2)
    assert 1 in items
    with pytest.raises(KeyError):
        items.remove(2)
    assert changes.count == 1


def test_a_bulk_call_counts_once_and_making_an_object_not_at_all(counted):
    kind, changes = counted("linked_list")
    items = copy.copy(kind([1, 2, 3]))
    assert changes.count == 0
    items.extend([4, 5, 6])
    items.reverse()
    assert (changes.count, list(items)) == (2, [6, 5, 4, 3, 2, 1])


def test_a_read_counts_if_it_reorders_a_cache(counted):
    kind, changes = counted("lru_cache")
    cache = kind(2)
    cache["a"], cache["b"] = 1, 2
    assert (cache["b"], changes.count) == (2, 2)
    assert (cache["a"], changes.count) == (1, 3)


def test_a_persistent_class_changes_by_giving_a_new_object(counted):
    kind, changes = counted("persistent_queue")
    assert kind().enqueue(1).enqueue(2).dequeue().front() == 2
    assert changes.count == 3

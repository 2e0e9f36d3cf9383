"""What the monitor keeps following, what it says when it stops, and that it agrees with a suite."""

import copy
import logging
import pickle
import random
import runpy
import warnings
from collections import Counter, OrderedDict, UserList, deque

import pytest
from test_monitor import Heap, Stack, holding, written

import gent
from gent.monitoring import ClassViolation, Unchecked, why_lost
from gent.monitoring.subclass import tracker_of

pytestmark = pytest.mark.filterwarnings(
    "ignore::gent.monitoring.Unfollowed", "error::gent.monitoring.Unchecked"
)


class Filled(Stack):
    def __init__(self, items=()):
        self.items = list(items)

    def extend(self, items):
        self.items += items

    def drop_all(self, items):
        self.items = [each for each in self.items if each not in items]


def test_an_object_that_holds_a_logger_is_followed():
    class Logged(Stack):
        def __init__(self):
            super().__init__()
            self.log, self.chance = logging.getLogger("gent.tests.logged"), random.Random(0)

        def peek(self):
            return self.items[0]

    stack = holding(Logged, 1)
    stack.log.info("hello")
    stack.chance.random()
    stack.push(2)
    with pytest.raises(ClassViolation, match="gave 1, expected 2"):
        stack.peek()


@pytest.mark.parametrize("given", [list, tuple, iter, lambda items: (each for each in items)])
@pytest.mark.parametrize("size", [3, 700])
def test_iterables_are_followed_into_a_sequence(given, size):
    class Short(list):
        def extend(self, items):
            super().extend(list(items)[:2])

    items = gent.monitor("mutable_sequence", Short)(given(range(size)))
    items.extend(given("ab"))
    items += given([None])
    items[1:2] = given("xy")
    del items[:1]
    assert (len(items), items[0], items[-2], why_lost(items)) == (size + 3, "x", "b", None)
    items.extend(given("abc"))
    with pytest.raises(ClassViolation, match=f"gave {size + 5}, expected {size + 6}"):
        len(items)


@pytest.mark.parametrize(
    ("spec", "cls", "first", "change", "size"),
    [
        ("mutable_set", set, [1, 2, 2], lambda s: s.update(iter([2, 3, 3])), 3),
        ("mutable_set", set, {1, 2, 3}, lambda s: s.difference_update([2, 5]), 2),
        ("mutable_set", set, (1, 2), lambda s: s.__ior__({2, 3}), 3),
        ("mutable_mapping", dict, {1: 2}, lambda d: d.update({1: 3, 2: 4}), 2),
        ("ordered_mapping", OrderedDict, [(1, 2), (1, 3)], lambda d: d.update(zip("a", "b")), 2),  # noqa: B905
        ("deque", deque, range(4), lambda d: d.extendleft([7, 8]), 6),
        ("stack", Filled, [1, 2], lambda s: s.extend([3, 4]), 4),
    ],
)
def test_bulk_calls_are_followed(spec, cls, first, change, size):
    subject = gent.monitor(spec, cls)(first)
    change(subject)
    assert len(subject) == size
    for _ in range(size):
        subject.popitem() if isinstance(subject, dict) else subject.pop()
    assert why_lost(subject) is None


def test_a_class_may_reject_an_iterable_that_no_suite_gives_it():
    items = gent.monitor("mutable_sequence", list)([1])
    with pytest.raises(TypeError):
        items + (2,)
    with pytest.raises(TypeError):
        items.pop(0.0)
    assert why_lost(items) is None


def test_a_wrong_guess_at_a_bulk_call_is_a_warning_and_no_alarm():
    stack = gent.monitor("stack", Filled)([1, 2, 3])
    stack.drop_all([3])
    with pytest.warns(Unchecked, match=r"gave 2, expected 3. .* if .*drop_all\(\[3\]\) adds"):
        assert stack.peek() == 2
    assert why_lost(stack)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda stack: stack.reverse(), "no binding"),
        (lambda stack: (stack.items.clear(), len(stack)), "no binding"),
        (lambda stack: len(copy.copy(stack)), "not made by"),
        (lambda stack: type(stack)(items=iter([1])), "not made by"),
    ],
)
def test_it_warns_once_where_it_stops(change, reason):
    stack = holding(Filled, 1, 2)
    with pytest.warns(Unchecked, match=f"stopped checking a Filled, since .*{reason}") as caught:
        change(stack)
        len(stack)
    assert [each.filename for each in caught] == [__file__]


def test_it_warns_of_an_observer_that_a_summary_leaves_open(tmp_path):
    spec = """
        specification Log sorts Log
          constructors make: --> Log; note: Log int --> Log;
          observers above: Log int --> int;
          axioms L: Log; M, N: int;
            above(make(), N) = 0;
            above(note(L, M), N) = above(L, N) + 1 when M > N else above(L, N);
        end specification"""

    class Log:
        def __init__(self):
            self.notes = Counter()

        def note(self, number):
            self.notes[number] += 1

        def above(self, bound):
            return sum(count for number, count in self.notes.items() if number > bound)

    log = gent.monitor(written(tmp_path, spec), Log)()
    for turn in range(100):
        log.note(turn % 2)
    assert log.above(0) == 50
    with pytest.warns(Unchecked, match="does not check `above` on a Log"):
        assert log.above(-5) == 100


@pytest.mark.parametrize(("spec", "cls"), [("stack", UserList), ("mutable_sequence", list)])
@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_a_monitored_object_is_pickled_as_a_plain_one(spec, cls, protocol):
    subject = gent.monitor(spec, cls)()
    subject.append(1)
    data = pickle.dumps(subject, protocol)
    assert b"gent" not in data
    assert (type(loaded := pickle.loads(data)), loaded) == (cls, [1])
    assert why_lost(subject) is None


def test_an_element_whose_order_changes_while_it_is_outside_raises_no_alarm():
    class Job:
        def __init__(self, due):
            self.due = due

        def __lt__(self, other):
            return self.due < other.due

    early, late = Job(1), Job(2)
    heap = holding(Heap, late, early, spec="priority_queue")
    assert heap.pop() is early
    early.due = 3
    heap.push(early)
    assert heap.pop() is late


def test_an_element_that_changes_deep_in_a_large_object_raises_no_alarm():
    lists = [[number] for number in range(150)]
    stack = holding(Stack, *lists)
    lists[-1].append("more")
    with pytest.warns(Unchecked, match="one of its elements was changed"):
        stack.pop()


def test_the_effort_of_a_call_hardly_grows_with_the_object():
    efforts = []
    for size in (10, 1000):
        chance = random.Random(0)
        heap = holding(Heap, *(str(chance.random()) for _ in range(size)), spec="priority_queue")
        live = tracker_of(type(heap)).live
        heap.peek()
        live.tidy = lambda _: None
        before = live.oracle.effort
        for _ in range(50):
            heap.push(heap.pop() + str(chance.random()))
            heap.push(str(chance.random()))
            heap.pop()
        efforts.append(live.oracle.effort - before)
    assert efforts[1] < 3 * efforts[0]


TANK = """
    specification Tank sorts Tank
      constructors make: --> Tank; fill: Tank --> Tank; take: Tank -->? Tank;
      observers level: Tank --> int;
      domains T: Tank; take(T) if level(T) > 0;
      axioms T: Tank; level(make()) = 0; level(fill(T)) = 2; level(take(T)) = level(T) - 1;
    end specification
    refinement Tank take(t) does t.take() refuses False; end refinement"""
SUBJECTS = """
    import heapq

    faults = []  # For each call to come: nothing, or what it does in place of its work.

    def unreliable(method):
        def call(self, *args):
            fault = faults.pop() if faults else None
            return method(self, *args) if fault is None else fault(lambda: method(self, *args))
        return call

    class Tank:
        def __init__(self): self.left = 0
        @unreliable
        def level(self): return self.left
        @unreliable
        def fill(self): self.left = 2
        @unreliable
        def take(self):
            if not self.left: return False
            self.left -= 1
            return True

    class Heap:
        def __init__(self): self.items = []
        def __len__(self): return len(self.items)
        push = unreliable(lambda self, item: heapq.heappush(self.items, item))
        pop = unreliable(lambda self: heapq.heappop(self.items))
        peek = unreliable(lambda self: self.items[0])

    class Set(set):
        add, remove, pop = unreliable(set.add), unreliable(set.remove), unreliable(set.pop)
        __contains__ = unreliable(set.__contains__)
"""


def raising(kind):
    def fault(_):
        raise kind

    return fault


FAULTS = [
    *(lambda _, result=result: result for result in (None, 0, False, 1)),
    *(raising(kind) for kind in (KeyError, ValueError, NameError)),
    lambda work: (work(), work())[1],
]


@pytest.mark.parametrize(
    ("spec", "name", "operations"),
    [
        (TANK, "Tank", "fill take take level"),
        ("priority_queue", "Heap", "push push pop peek size"),
        ("mutable_set", "Set", "add add remove pop contains size"),
    ],
    ids=["tank", "heap", "set"],
)
def test_the_suite_and_the_monitor_give_one_verdict(project, spec, name, operations):
    project.write("unreliable.py", SUBJECTS)
    project.pytester.syspathinsert()
    project.compile(spec, f"unreliable.{name}")
    suite = runpy.run_path(str(project.path / "test_suite.py"))["suite"]
    import unreliable

    checked = gent.monitor("spec.congu" if spec is TANK else spec, getattr(unreliable, name))
    spellings, verdicts = suite.system.spellings, Counter()

    def first_violation(calls, make):
        for at, (method, ranks, fault) in enumerate(calls):
            unreliable.faults[:] = [fault]
            try:
                make(method, ranks)
            except AssertionError:
                return at
            except Exception:
                continue
        return None

    for seed in range(150):
        chance, calls = random.Random(seed), []
        for _ in range(12):
            method = spellings[chance.choice(operations.split())][0]
            ranks = [chance.choice([0, 1, 3, 4]) for _ in method.sorts[1:]]
            calls.append((method, ranks, chance.choice(FAULTS) if chance.random() < 0.1 else None))
        run, subject = type(suite._run)(suite.session), checked()
        run.call(spellings["make"][0], (), 0)
        in_suite = first_violation(calls, lambda m, ranks, run=run: run.call(m, (0, *ranks), 0))

        def monitored(method, ranks, subject=subject):
            method.function(subject, *[method.sorts[1].to_python(each) for each in ranks])

        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Unchecked)
            assert first_violation(calls, monitored) == in_suite, seed
        verdicts[in_suite is None] += 1
    assert min(verdicts[True], verdicts[False]) > 20

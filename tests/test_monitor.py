import gc
import heapq
import random
import re
import sys
import threading
from collections import OrderedDict, deque
from pathlib import Path

import pytest

import gent
from gent.common.errors import GentError
from gent.monitoring import CallerViolation, ClassViolation, Unfollowed, unfollowed, why_lost

pytestmark = pytest.mark.filterwarnings(
    "ignore::gent.monitoring.Unfollowed", "ignore::gent.monitoring.Unchecked"
)

ROOT = Path(__file__).parent.parent

COUNTER = """
specification Counter
  sorts Counter
  constructors make: --> Counter; up, down: Counter --> Counter;
  observers value: Counter --> int;
  axioms C: Counter;
    value(make()) = 0; value(up(C)) = value(C) + 1; value(down(C)) = value(C) - 1;
end specification
"""
REFILLED_SET = """
specification Set[Element]
  sorts Set
  constructors make: --> Set; add, discard: Set Element --> Set;
  observers contains: Set Element;
  axioms S: Set; E, F: Element;
    not contains(make(), E);
    contains(add(S, E), F) iff E = F or contains(S, F);
    contains(discard(S, E), F) iff E != F and contains(S, F);
end specification
"""


class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()

    def peek(self):
        return self.items[-1]

    def __len__(self):
        return len(self.items)

    def reverse(self):
        self.items.reverse()

    def total(self):
        return sum(self.items)


class Heap(Stack):
    def push(self, item):
        heapq.heappush(self.items, item)

    def pop(self):
        return heapq.heappop(self.items)

    def peek(self):
        return self.items[0]


class Counter:
    def __init__(self):
        self.count = 0

    def up(self):
        self.count += 1

    def down(self):
        self.count -= 1

    @property
    def value(self):
        return self.count


def written(tmp_path, text):
    path = tmp_path / "spec.congu"
    path.write_text(text)
    return path


def holding(cls, *items, spec="stack", **options):
    subject = gent.monitor(spec, cls, **options)()
    for item in items:
        subject.push(item)
    return subject


def test_a_right_class_works_as_before():
    stack = holding(Stack, 1, "a", None, [2], float("inf"))
    assert isinstance(stack, Stack)
    assert [stack.pop() for _ in range(5)] == [float("inf"), [2], None, "a", 1]
    with pytest.raises(IndexError):
        stack.pop()
    stack.push(item=3)
    assert stack.total() == 3
    assert why_lost(stack) is None


def test_the_class_is_blamed_for_a_wrong_result():
    class Wrong(Stack):
        def peek(self):
            return self.items[0]

    stack = holding(Wrong, "a", "b")
    with pytest.raises(ClassViolation, match=r"peek\(\) gave 'a', expected 'b'\npeek\(push"):
        stack.peek()
    assert stack.peek() == "a"  # One alarm for each object.


def test_the_class_is_blamed_for_refusing_wrongly():
    class Lenient(Stack):
        def peek(self):
            return self.items[-1] if self.items else None

    class Fussy(Stack):
        def push(self, item):
            raise ValueError(item)

    with pytest.raises(ClassViolation, match="was accepted outside its domain"):
        holding(Lenient).peek()
    with pytest.raises(ClassViolation, match=r"push\(1\) raised ValueError"):
        holding(Fussy, 1)
    with pytest.raises(ClassViolation, match="outside its domain, expected KeyError"):
        holding(Stack, bind=["peek(s) is s.peek() raises KeyError"]).peek()
    assert holding(Lenient, bind=["peek(s) is s.peek() refuses None"]).peek() is None


def test_the_caller_is_blamed_outside_an_unchecked_domain():
    stack = holding(Stack, bind=["pop(s) does s.pop() unchecked"])
    with pytest.raises(CallerViolation, match=r"Stack.pop\(\) is outside its domain\npop\(S\) if"):
        stack.pop()
    assert why_lost(stack) is None


def test_it_says_which_bindings_it_cannot_follow():
    with pytest.warns(Unfollowed, match=re.escape("peek(s) is s.items[-1]")):
        monitored = gent.monitor("stack", Stack, bind=["peek(s) is s.items[-1]"])
    assert "peek(s) is s.items[-1]" in unfollowed(monitored)


@pytest.mark.parametrize("size", [3, 700])
@pytest.mark.parametrize(
    "change",
    [
        lambda stack: stack.reverse(),
        lambda stack: stack.items.append(9),
        lambda stack: setattr(stack, "items", [7]),
        lambda stack: Stack.pop(stack),
    ],
)
def test_no_alarm_after_a_change_that_it_could_not_follow(change, size):
    stack = holding(Stack, *range(size))
    change(stack)
    while len(stack):
        stack.pop()
    assert why_lost(stack)


def test_elements_that_the_program_changes_raise_no_alarm():
    stack = holding(Stack, [1], [1])
    stack.pop().append(2)
    assert stack.peek() == [1]
    assert why_lost(stack) is None
    stack.peek().append(3)
    assert stack.pop() == [1, 3]


def test_an_order_is_read_from_the_real_elements():
    class Lazy(Heap):
        def pop(self):
            return self.items.pop(0)

    heap = holding(Heap, "pear", "fig", "apple", "fig", spec="priority_queue")
    assert [heap.pop() for _ in range(4)] == ["apple", "fig", "fig", "pear"]
    assert why_lost(heap) is None
    heap = holding(Lazy, 1, 5, 2, spec="priority_queue")
    heap.pop()
    with pytest.raises(ClassViolation, match="gave 5, expected 2"):
        heap.pop()


def test_elements_outside_the_parameter_spec_are_not_the_fault_of_the_class():
    class Job:
        def __lt__(self, other):
            return False

    heap = holding(Heap, *(Job() for _ in range(5)), spec="priority_queue")
    while len(heap):
        heap.pop()
    assert "elements break the axiom" in why_lost(heap)
    with pytest.raises(TypeError):
        gent.monitor("mutable_set", set)().add([])


def test_a_call_with_no_arguments_may_meet_elements_that_cannot_be_compared():
    heap = holding(Heap, (1, {}), (2, {"a": 1}), (2, {"b": 2}), spec="priority_queue")
    with pytest.raises(TypeError, match="not supported between"):
        heap.pop()


@pytest.mark.parametrize(("held", "sought"), [(frozenset("a"), {"a"}), (bytearray(b"a"), b"a")])
def test_an_element_with_no_hash_may_equal_one_that_has(held, sought):
    items = gent.monitor("mutable_sequence", list)()
    items.append(held)
    assert items.index(sought) == 0
    assert why_lost(items) is None


def test_an_open_choice_is_held_to_the_axioms():
    class Inventive(set):
        def pop(self):
            super().pop()
            return "other"

    right, wrong = gent.monitor("mutable_set", set)(), gent.monitor("mutable_set", Inventive)()
    for each in (8, 0, 3):
        right.add(each)
        wrong.add(each)
    assert right.pop() not in right
    assert why_lost(right) is None
    with pytest.raises(ClassViolation, match=r"broke an axiom\ncontains\(S, chosen"):
        wrong.pop()


def test_a_persistent_class_is_followed_into_its_results():
    class Frozen:
        def __init__(self, items=()):
            self.items = items

        def push(self, item):
            return Frozen((*self.items, item)[-2:])

        def pop(self):
            return Frozen(self.items[:-1])

        def peek(self):
            return self.items[-1]

        def __len__(self):
            return len(self.items)

    two = gent.monitor("stack", Frozen)().push(1).push(2)
    three = two.push(3)
    assert len(two) == 2
    with pytest.raises(ClassViolation, match="gave 2, expected 3"):
        len(three)


@pytest.mark.parametrize(
    ("spec", "cls", "calls"),
    [
        ("mutable_set", set, "add:1 add:1 discard:1 remove:1 pop:0 __contains__:1"),
        ("mutable_mapping", dict, "__setitem__:2 get:1 get:2 pop:1 pop:2 popitem:0 setdefault:2"),
        ("ordered_mapping", OrderedDict, "__setitem__:2 __getitem__:1 pop:1 popitem:0"),
        ("mutable_sequence", list, "append:1 insert:2 pop:0 pop:1 __getitem__:1 index:1 remove:1"),
        ("deque", deque, "append:1 appendleft:1 pop:0 popleft:0"),
    ],
)
def test_built_in_classes_are_followed_through_random_programs(spec, cls, calls):
    subject, chance = gent.monitor(spec, cls)(), random.Random(0)
    for _ in range(600):
        name, count = chance.choice([*calls.split(), "__len__:0"]).split(":")
        try:
            getattr(subject, name)(*(chance.randint(-2, 6) for _ in range(int(count))))
        except (LookupError, ValueError):
            continue
    assert why_lost(subject) is None


def growth(work, calls=1500):
    """How many more memory blocks are in use at the peak of a second, longer run."""
    gc.collect()
    peaks = [0, 0]
    for turn in range(3 * calls):
        work(turn)
        if turn % 20 == 0:
            peaks[turn >= calls] = max(peaks[turn >= calls], sys.getallocatedblocks())
    return peaks[1] - peaks[0]


def test_memory_stays_level_on_a_stack_of_ever_new_elements():
    stack = holding(Stack, 1, 2)
    assert growth(lambda turn: stack.pop() if turn % 2 else stack.push(str(turn))) < 1000
    assert why_lost(stack) is None


def test_memory_stays_level_where_every_mutator_is_a_constructor(tmp_path):
    counter = gent.monitor(written(tmp_path, COUNTER), Counter)()
    assert growth(lambda turn: counter.down() if turn % 2 else counter.up()) < 1000
    bag = gent.monitor(written(tmp_path, REFILLED_SET), set)()
    assert growth(lambda turn: bag.discard(turn - 5) if turn % 2 else bag.add(turn)) < 1000
    assert (counter.value, 4498 in bag, 0 in bag) == (0, True, False)


def test_a_summary_of_a_long_history_still_finds_faults(tmp_path):
    class Forgetful(set):
        def __contains__(self, item):
            return item != "old" and super().__contains__(item)

    bag = gent.monitor(written(tmp_path, REFILLED_SET), Forgetful)()
    bag.add("old")
    for turn in range(300):
        bag.add(turn)
        bag.discard(turn)
    assert 5 not in bag
    with pytest.raises(ClassViolation):
        _ = "old" in bag


def test_a_removal_is_followed_across_a_summary(tmp_path):
    spec = """
        specification Jobs[Job]
          sorts Jobs
          constructors
            make: --> Jobs; add: Jobs Job -->? Jobs; tick: Jobs --> Jobs;
          observers
            has: Jobs Job; remove: Jobs Job -->? Jobs;
          domains
            S: Jobs; J, K: Job;
            add(S, J) if not has(S, J);
            remove(S, J) if has(S, J);
          axioms
            not has(make(), J); has(tick(S), J) iff has(S, J);
            has(add(S, K), J) iff J = K or has(S, J);
            remove(add(S, K), J) = S when J = K else add(remove(S, J), K);
            remove(tick(S), J) = tick(remove(S, J));
        end specification
    """

    class Jobs(set):
        def tick(self):
            pass

    jobs = gent.monitor(written(tmp_path, spec), Jobs)()
    for job in range(600):
        jobs.add(job)
        jobs.tick()
        jobs.remove(job)
    assert why_lost(jobs) is None


def test_an_observer_that_is_far_from_linear_is_given_up_on_large_objects(tmp_path):
    spec = """
        specification Graph
          sorts Graph
          constructors
            make: --> Graph; link: Graph int int --> Graph;
          observers
            reaches: Graph int int;
          axioms
            G: Graph; A, B, X, Y: int;
            reaches(make(), X, Y) iff X = Y;
            reaches(link(G, A, B), X, Y) iff
              reaches(G, X, Y) or (reaches(G, X, A) and reaches(G, B, Y));
        end specification
    """

    class Chain(list):
        def link(self, a, b):
            self.append((a, b))

        def reaches(self, a, b):
            return a <= b

    checked = gent.monitor(written(tmp_path, spec), Chain)
    chain = checked()
    for node in range(200):
        chain.link(node, node + 1)
        assert not chain.reaches(node + 1, node // 2)
    chain.reaches(0, 999)  # Wrong, and no longer checked.
    assert why_lost(chain) is None
    with pytest.raises(ClassViolation):
        checked().reaches(0, 999)


def test_calls_that_overlap_raise_no_alarm():
    entered, release = threading.Event(), threading.Event()

    class Slow(Stack):
        def push(self, item):
            super().push(item)
            if threading.current_thread() is not threading.main_thread():
                entered.set()
                release.wait()

    stack = holding(Slow)
    pusher = threading.Thread(target=stack.push, args=[1])
    pusher.start()
    entered.wait()
    try:
        assert len(stack) == 1
    finally:
        release.set()
        pusher.join()
    assert why_lost(stack) == "two threads called it at once"


@pytest.mark.parametrize(
    ("cls", "bind", "message"),
    [
        (len, [], "needs a class"),
        (Counter, [], "nothing that matches"),
        (Stack, ["make() is [Impl()][0]"], "would follow no object"),
    ],
)
def test_bad_requests(cls, bind, message):
    with pytest.raises(GentError, match=message):
        gent.monitor("stack", cls, bind=bind)


def test_the_example_in_the_manual():
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/monitor.md").read_text(), re.DOTALL
    )
    exec(example, {"__name__": "manual"})  # noqa: S102

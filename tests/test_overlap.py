"""Threads and tasks: the schedulers, the check of linearizability, and whole suites."""

import asyncio
import itertools
import math
import queue
import random
import runpy
import threading
import time
import tomllib
from threading import Lock

import pytest

from benchmarks.overlapping.faults import FAULTS, HERE, SPECS, Fault
from gent import GentError, api
from gent.engine.methods import Code, Method
from gent.engine.oracles.base import Oracle, Prediction, Violation
from gent.engine.overlap.atomic import is_one_call
from gent.engine.overlap.linearizing import Linearizer
from gent.engine.overlap.replaying import replay
from gent.engine.overlap.scheduling import Event
from gent.engine.programs import Call
from gent.engine.sorts import Integers, Objects

BLIND = HERE.parent / "blind_races"
SHARED_LOCK = Lock()
THING, INT = Objects("Thing"), Integers("int")
COUNTER = """
specification Counter
  sorts Counter
  constructors
    make: --> Counter;
    increment: Counter --> Counter;
  observers
    value: Counter --> int;
end specification
"""


class Counter:
    def __init__(self):
        self.count = 0

    def increment(self):
        self.count += 1

    def increment_under_a_lock(self):
        with SHARED_LOCK:
            self.count += 1

    def value(self):
        return self.count

    @property
    def size(self):
        return self.count


def final_counts(method):
    def scenario():
        counter = Counter()
        return [[lambda: method(counter)], [lambda: method(counter)]], [counter.value]

    return {replay(scenario, {step: 2})[-1][0] for step in range(2, 12)}


def test_a_thread_is_preempted_within_a_line():
    assert final_counts(Counter.increment) == {"gave 1", "gave 2"}


def test_a_lock_that_was_made_beforehand_waits_in_the_scheduler_and_is_put_back():
    before = SHARED_LOCK, Lock, threading.Lock, time
    assert final_counts(Counter.increment_under_a_lock) == {"gave 2"}
    assert before == (SHARED_LOCK, Lock, threading.Lock, time)


@pytest.mark.parametrize("make", [lambda: queue.Queue(), lambda: queue.SimpleQueue()])
def test_a_timeout_takes_no_real_time_and_a_wait_for_ever_is_seen(make):
    def scenario():
        empty = make()
        return [[lambda: empty.get(timeout=3600), empty.get], [lambda: time.sleep(7200)]], []

    assert replay(scenario, {}) == [["raised Empty", "blocked"], ["gave None"], []]


def test_a_thread_of_the_class_may_wake_a_caller():
    def scenario():
        done = threading.Event()
        return [[done.wait], [threading.Timer(0.02, done.set).start]], []

    assert replay(scenario, {}) == [["gave True"], ["gave None"], []]


def test_a_task_is_cancelled_in_the_turn_that_wakes_it():
    async def scenario():
        event = asyncio.Event()
        return [[event.wait], [event.set]], [lambda: asyncio.sleep(3600, event.is_set())]

    assert replay(scenario, {}) == [["gave True"], ["gave None"], ["gave True"]]
    assert replay(scenario, {5: "cancel 1"}) == [["cancelled"], ["gave None"], ["gave True"]]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *((each, True) for each in ("x.put(k)", "x[k] = 1", "del x[k]", "k in x", "len(x) == 0")),
        *((each, True) for each in ("await x(k)", "x.size", "x.info().size", "not x")),
        *((each, False) for each in ("x.count", "x.items[-1]", "list(x)", "sorted(x.keys())")),
        *((each, False) for each in ("x.put(x.get())", "x[k] += 1", "[x.put(e) for e in k]")),
        *((each, False) for each in ("k in x.keys()", "len(x.items())", "x.inner.put(k)")),
    ],
)
def test_only_one_call_is_atomic(line, expected):
    method = Method("op", [THING, INT], None, Code(("x", "k"), line))
    assert is_one_call(method, Counter) is expected


class Swap(Prediction):
    """A register whose one operation stores a value and gives the one before."""

    def __init__(self, old, new):
        self.old, self.state = old, new

    def returned(self, result):
        if result != self.old:
            raise Violation("wrong")
        return self.state


class Register(Oracle):
    def predict(self, method, values):
        return Swap(*values)


def test_the_linearizer_agrees_with_trying_every_order():
    swap = Method("swap", [THING, INT], THING, Code(("x", "n"), "x.swap(n)"), "does")
    chance, explained = random.Random(0), 0
    for _ in range(300):
        times = chance.sample(range(8), 8)
        history = [
            (
                Call(swap, (0, chance.randrange(2))),
                Event(at, 0, *sorted(times[at::4]), "returned", chance.randrange(2)),
            )
            for at in range(4)
        ]
        expected = set()
        for order in itertools.permutations(history):
            in_time = all(b.end > a.start for (_, a), (_, b) in itertools.combinations(order, 2))
            stored = [0, *(call.args[1] for call, _ in order)]
            if in_time and [event.value for _, event in order] == stored[:-1]:
                expected.add((stored[-1],))
        assert set(Linearizer(Register(), [0], set()).explain([(0,)], history)) == expected
        explained += bool(expected)
    assert 30 < explained < 270


def overlap(project, spec, impl, **options):
    return project.run(str(project.compile(spec, impl, **options).path), "-k", "overlapping")


def seeded(project, fault, **options):
    project.write("subject.py", fault.module())
    impl = f"subject.{fault.kind.__name__}"
    return overlap(project, SPECS[fault.kind], impl, **{fault.option: 2}, **options)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("+= with no lock", "free-threaded"),
        ("locks in either order", "never returns"),
        ("no wake-up", "waits for ever"),
        ("permit lost to a cancel", "is told to cancel"),
    ],
)
def test_a_fault_is_found_and_its_test_fails_until_it_is_mended(project, name, words):
    fault = next(each for each in FAULTS if each.name == name)
    failure = seeded(project, fault, depth="quick").first_failure
    assert words in failure
    assert failure.count(" waits\n") < 10
    test = project.write("test_replay.py", failure.split("To reproduce:\n")[1].split("Another")[0])
    assert project.run(str(test)).failed
    project.write("subject.py", Fault(name, fault.kind).module())
    project.run(str(test)).assert_passed()


def test_a_caller_first_takes_what_only_its_holder_may_give_up(project):
    project.write(
        "subject.py",
        """
        import threading

        class Owned:
            def __init__(self):
                self._lock, self._held = threading.Lock(), False

            def acquire(self):
                self._lock.acquire()
                self._held = True

            def release(self):
                self._lock.release()
                self._held = False

            def locked(self):
                return self._held
        """,
    )
    outcome = overlap(project, "lock", "subject.Owned", threads=2, depth="quick")
    assert "self._held = False" in outcome.first_failure


@pytest.mark.parametrize(
    ("spec", "impl", "option"),
    [
        ("blocking_queue", "queue.Queue", "threads"),
        ("lock", "asyncio.Lock", "tasks"),
        ("semaphore", "asyncio.Semaphore", "tasks"),
    ],
)
def test_the_standard_library_passes(project, spec, impl, option):
    overlap(project, spec, impl, depth="quick", **{option: 3}).assert_passed()


def test_with_no_axioms_the_class_in_sequence_is_the_oracle(project):
    failure = overlap(project, COUNTER, f"{__name__}.Counter", threads=2).first_failure
    assert "self.count += 1" in failure


def test_searching_on_overlaps_calls_too(project, monkeypatch):
    monkeypatch.setenv("GENT_SEARCH_SECONDS", "0.1")
    tests = runpy.run_path(str(project.compile(COUNTER, f"{__name__}.Counter", threads=2).path))
    assert "test_overlapping_searching_on" in tests
    again = [tests["test_overlapping_calls"].__wrapped__]
    [(_, failure)] = tests["suite"]._overlap_further(again, 3, math.inf)
    assert "self.count += 1" in failure
    assert list(tests["suite"]._overlap_further(again, 3, 0)) == [("", "")]


def test_a_replay_keeps_a_value_that_an_overlapping_call_made(project):
    source = (BLIND / "pool.py").read_text()
    project.write("pool.py", source.replace("-= 1\n            self._cond.notify()", "-= 1"))
    failure = overlap(project, BLIND / "pool.congu", "pool.Pool", threads=2).first_failure
    assert "C[0] = result" in failure
    assert "To reproduce:\n" in failure


@pytest.mark.parametrize(
    ("folder", "name", "bug", "words"),
    [
        pytest.param("blind_races_2", "tally", 1, "never returns", id="a path with other values"),
        pytest.param("blind_races_2", "tally", 2, "No order", id="a path disturbs an old value"),
        pytest.param("blind_races_2", "window", 1, "waits for ever", id="a caller cuts in"),
        pytest.param("blind_races", "rwlock", 0, "waits for ever", id="every caller waits"),
    ],
)
def test_a_race_that_needs_a_rare_scenario_is_found(project, folder, name, bug, words):
    trial = HERE.parent / folder
    subjects = tomllib.loads((trial / "trial.toml").read_text())["subject"]
    subject = next(each for each in subjects if each["name"] == name)
    edit = subject["bug"][bug]
    source = (trial / f"{name}.py").read_text()
    project.write(f"{name}.py", source.replace(edit["right"], edit["wrong"]))
    option, callers = subject["callers"].removeprefix("--").split("=")
    options = {option: int(callers), "depth": "normal"}
    outcome = overlap(project, trial / subject["spec"], subject["impl"], **options)
    assert words in outcome.first_failure


def test_a_replay_says_which_calls_had_ended_before_another_began():
    def scenario():
        items = []
        return [[lambda: items.append(1)], [lambda: len(items)]], [lambda: len(items)]

    seen = replay(scenario, schedule={})
    assert seen == [["gave None"], ["gave 1, after call 1 of caller 1"], ["gave 1"]]


def test_concurrent_narrows_what_overlaps(project):
    options = {"threads": 2, "depth": "quick", "bind": "concurrent value"}
    overlap(project, COUNTER, f"{__name__}.Counter", **options).assert_passed()


def test_a_run_in_which_nothing_can_overlap_fails(project):
    lines = ["increment(c) does c.count += 1", "value(c) is c.count"]
    outcome = overlap(project, COUNTER, f"{__name__}.Counter", threads=2, bind=lines)
    assert "No calls overlapped" in outcome.first_failure


@pytest.mark.parametrize(("guard", "passes"), [("with self._lock", True), ("if True", False)])
def test_contracts_are_checked_after_calls_overlap_and_not_during(project, guard, passes):
    project.write(
        "pair.py",
        f"""
        import threading
        import icontract

        @icontract.invariant(lambda self: self._left == self._right)
        class Pair:
            def __init__(self) -> None:
                self._left, self._right, self._lock = 0, 0, threading.Lock()

            def bump(self) -> None:
                {guard}:
                    self._left += 1
                    self._right += 1
        """,
    )
    job = api.ContractsJob("pair", depth="quick", root=project.path, threads=2)
    outcome = project.run(str(api.compile(job).path), "-k", "overlapping")
    assert (len(outcome.passed), len(outcome.failed)) == ((1, 0) if passes else (0, 1))


@pytest.mark.parametrize(
    ("impl", "options", "words"),
    [
        ("queue.Queue", {"tasks": 2}, "no call awaits"),
        ("asyncio.Queue", {"threads": 2}, "has coroutines"),
        ("queue.Queue", {"threads": 1}, "from 2 to 8"),
        ("queue.Queue", {"threads": 2, "tasks": 2}, "not both"),
    ],
)
def test_callers_that_do_not_fit_are_refused(project, impl, options, words):
    with pytest.raises(GentError, match=words):
        project.compile("blocking_queue", impl, **options)


def test_a_replay_numbers_the_results_that_chance_decides(project):
    spec = """specification Slugs[Url, Slug]
        state slugs: dict[Url, Slug] = {};
        operations
          shorten(U: Url) choose S: Slug
            if U in slugs and S = slugs[U] returns S
            otherwise if U not in slugs returns S do slugs[U] := S;
        end specification"""
    racy = """
        import uuid
        class Slugs(dict):
            def shorten(self, url):
                if url not in self:
                    self[url] = uuid.uuid4()
                return self[url]
    """
    project.write("it.py", racy)
    failure = project.test(spec, "it.Slugs", threads=2).first_failure
    assert "<random 2>" in failure
    project.write("test_pasted.py", failure.partition("To reproduce:\n")[2])
    assert project.run("test_pasted.py").failed
    project.write(
        "it.py", racy.replace("self[url] = uuid.uuid4()", "self.setdefault(url, uuid.uuid4())")
    )
    project.run("test_pasted.py").assert_passed()

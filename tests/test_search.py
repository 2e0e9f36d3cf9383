"""The search finds what needs a history, says what it covered, and counts what was checked."""

import gc
import re
import subprocess
import sys
import textwrap
import threading
from datetime import date
from decimal import Decimal

import pytest

from gent import api
from gent.engine import clocks
from gent.engine.methods import Code, Method, System
from gent.engine.oracles.reference import Anything
from gent.engine.running import Session
from gent.engine.search.base import Budget, Search
from gent.engine.search.branches import Watcher, branches_in
from gent.engine.search.insides import constants_of, insides
from gent.engine.sorts import Integers

HISTORY = """
    specification Stack[Element] sorts Stack, Items
      constructors make: --> Stack; push: Stack Element --> Stack; pop: Stack -->? Stack;
        none: --> Items; more: Items Element --> Items;
      observers items: Stack --> Items; peek: Stack -->? Element; size: Stack --> int;
        length: Items --> int; last: Items -->? Element; rest: Items -->? Items;
      domains S: Stack; I: Items;
        pop(S) if size(S) > 0; peek(S) if size(S) > 0;
        last(I) if length(I) > 0; rest(I) if length(I) > 0;
      axioms S: Stack; E: Element; I: Items;
        length(none()) = 0; length(more(I, E)) = length(I) + 1;
        last(more(I, E)) = E; rest(more(I, E)) = I;
        items(make()) = none(); items(push(S, E)) = more(items(S), E);
        items(pop(S)) = rest(items(S));
        size(S) = length(items(S)); peek(S) = last(items(S));
    end specification
"""
STACKS = {
    "a read that goes stale": """
        cached = None
        def peek(s):
            s.cached = s.cached or [s[-1]]
            return s.cached[0]
        def push(s, e): s.append(e); s.cached = None
    """,
    "a change that only a read completes": """
        def __init__(s): s.waiting = []
        def push(s, e): s.waiting.append(e)
        def __len__(s): s.extend(s.waiting); s.waiting = []; return list.__len__(s)
        def peek(s): len(s); return s[-1]
    """,
    "a size that the class names": """
        LOAD = 150
        def push(s, e): s.insert(0, e) if len(s) == 2 * s.LOAD else s.append(e)
    """,
    "the way down": """
        peak = 0
        def push(s, e): s.append(e); s.peak = max(s.peak, len(s))
        def pop(s):
            list.pop(s)
            if s.peak > 40 and len(s) < s.peak // 3: s.reverse(); s.peak = 0
    """,
    "a counter that wears on": """
        pops = 0
        def pop(s):
            s.pops += 1
            list.pop(s)
            if str(s.pops) == "400": s.append(None)
    """,
}
BASE = "class Base(list):\n    push = list.append\n    def peek(s): return s[-1]\n"


def write_stack(project, body):
    project.write("it.py", f"{BASE}class It(Base):{body}")


@pytest.mark.parametrize("bug", STACKS)
def test_a_bug_that_needs_a_history_is_found(project, bug):
    write_stack(project, STACKS[bug])
    assert project.test("stack", "it.It", bind="equality unused", depth="normal").failed


def test_the_phrasing_of_a_spec_does_not_weaken_its_suite(project):
    write_stack(project, STACKS["the way down"])
    project.compile(HISTORY, "it.It", bind="equality unused", depth="normal")
    assert project.run("-k", "large").failed


def test_the_summary_says_what_was_covered_in_full(project):
    project.compile("bounded_stack", "odd_classes.BoundedStack")
    printed = project.pytester.runpytest("-k", "short_histories").stdout.str()
    assert re.search(r"covered: every history of up to \d calls on 3 Element values", printed)


TIMER = """
    specification Timer sorts Timer
      constructors make: --> Timer; start, tick, ring: Timer -->? Timer;
      observers left, spare: Timer --> int;
      domains T: Timer; start(T) if true; tick(T) if left(T) > 0; ring(T) if left(T) = 0;
      axioms T: Timer;
        left(make()) = 0; left(start(T)) = 3; left(tick(T)) = left(T) - 1; left(ring(T)) = 0;
        spare(make()) = 1; spare(start(T)) = 1; spare(tick(T)) = 1; spare(ring(T)) = 1;
    end specification
    refinement Timer hidden left, spare; end refinement
"""
TIMER_CLASS = """
    class It:
        left = 0
        def start(t): t.left = 2
        def tick(t): assert t.left; t.left -= 1
        def ring(t): assert not t.left
"""


def test_the_checker_of_a_hidden_observer_goes_on_until_it_shows(project):
    project.write("it.py", TIMER_CLASS)
    result = project.compile(TIMER, "it.It")
    assert "left(start(T)) = 3" in project.run("-k", "left_after_start").first_failure
    assert result.not_run["spare_after_start.T"] == "`spare` is hidden"


STORE = """
    specification Store[Key] sorts Store
      constructors make: --> Store; put: Store Key int --> Store;
      observers get: Store Key -->? int;
      axioms S: Store; K, L: Key; N: int; get(put(S, K, N), L) = N when K = L else get(S, L);
    end specification
"""


@pytest.mark.parametrize(
    ("put", "failure"),
    [
        ("s[k] = n", None),
        ("s.clear(); s[k] = n", "the axioms equate it with an answered call"),
        ("pass", "`get` was never once accepted"),
    ],
)
def test_a_read_with_no_domain_is_not_excused_for_ever(project, put, failure):
    project.write("it.py", f"class It(dict):\n get = dict.__getitem__\n def put(s, k, n): {put}")
    outcome = project.test(STORE, "it.It", depth="quick", bind="equality unused")
    if failure:
        assert failure in outcome.first_failure
    else:
        outcome.assert_passed()


def test_a_name_error_is_no_refusal_and_an_attribute_error_is_named(project):
    write_stack(project, "\n    def peek(s): return s[-1] if s else missing")
    assert "never a refusal" in project.test("stack", "it.It", depth="quick").first_failure
    write_stack(project, "\n    def peek(s): return s[-1] if s else s.missing")
    printed = project.pytester.runpytest("-k", "every_operation").stdout.str()
    assert "`s.peek()` was taken as refused by AttributeError" in printed


def test_every_listed_value_reaches_every_operation(project):
    write_stack(project, "\n    def push(s, e): s.append('x' if e == 'k173' else e)")
    project.compile("stack", "it.It", bind="Element in [f'k{n}' for n in range(200)]")
    assert 'push("k173")' in project.run("-k", "every_operation").first_failure


def test_a_pool_of_one_value_is_named():
    result = api.render(api.Job("stack", "list", bind="Element in [1]"))
    assert any("`Element` has only 1 value" in note for note in result.notes)


def test_numbers_that_run_away_cause_no_failure(project):
    spec = """
        specification It sorts It
          constructors make: --> It; grow: It --> It;
          observers value: It --> int;
          axioms X: It; value(make()) = 2; value(grow(X)) = value(X) * value(X) + 1;
        end specification
    """
    project.write("it.py", "class It:\n value = 2\n def grow(x): x.value = x.value**2 + 1")
    project.test(spec, "it.It", depth="quick").assert_passed()


def test_searching_on_prints_a_find_as_a_test(project, monkeypatch):
    write_stack(project, STACKS["a read that goes stale"])
    project.compile("stack", "it.It", bind="equality unused")
    monkeypatch.setenv("GENT_SEARCH_SECONDS", "1")
    printed = project.pytester.runpytest_subprocess("-k", "searching_on").stdout.str()
    test = re.search(r"(?m)^    (def test_\w+\(\):\n(?:        .*\n)+)", printed)[1]
    project.write("test_pasted.py", test)
    assert len(project.run("test_pasted.py").failed) == 1


def test_searching_on_keeps_the_threads_that_the_class_needs(project, monkeypatch):
    source = """
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor(1)
        pool.submit(int).result()
        class It(list):
            def push(self, item): pool.submit(self.append, item).result()
            def peek(self): return self[-1]
    """
    project.write("it.py", source)
    command = [sys.executable, "-m", "gent", "test", "stack", "--impl", "it.It", "--for", "1s"]
    ran = project.pytester.run(*command, "--", "-k", "searching_on", "-W", "error")
    assert ran.ret == 0
    assert "on one core" in ran.stdout.str()


RIGHTS = """
    specification Rights[User, Group]
      state levels: dict[Group, int] = {}; members: set[tuple[User, Group]] = {};
      operations
        new make();
        level(U: User) returns max([0] + sorted(levels[G] for G in levels if (U, G) in members));
        grant(G: Group, N: int)
          if N >= 0 and N < 4 do levels[G] := N otherwise raises ValueError;
        join(U: User, G: Group) do members := members | {(U, G)};
    end specification
"""
RIGHTS_CLASS = """
    class It:
        def __init__(s): s.levels, s.members, s.known = {}, set(), {}
        def join(s, u, g): s.members.add((u, g)); s.known.clear()
        def level(s, u):
            if u not in s.known:
                s.known[u] = max([0] + [n for g, n in s.levels.items() if (u, g) in s.members])
            return s.known[u]
        def grant(s, g, n):
            if n not in range(4):
                raise ValueError
            s.known.clear()
            s.levels[g] = n
"""
RIGHTS_BUGS = {
    "a cache that one kind of change leaves stale": (
        "s.known.clear()\n            s.levels[g]",
        "if n > s.levels.get(g, 0): s.known.clear()\n            s.levels[g]",
    ),
    "a refusal that has changed something": (
        "raise ValueError",
        "s.members.difference_update([e for e in s.members if e[1] == g]); raise ValueError",
    ),
}


@pytest.mark.parametrize("bug", RIGHTS_BUGS)
def test_the_steered_search_finds_calls_that_must_agree_on_their_values(project, bug):
    project.write("it.py", RIGHTS_CLASS.replace(*RIGHTS_BUGS[bug]))
    project.compile(RIGHTS, "it.It", depth="normal")
    assert "level(" in project.run("-k", "steered").first_failure


def test_the_steered_search_repeats_and_leaves_a_tracer_in_place(project):
    project.write("it.py", RIGHTS_CLASS)
    project.compile(RIGHTS, "it.It")
    before = sys.gettrace()
    runs = [project.pytester.runpytest("-k", "steered").stdout.str() for _ in range(2)]
    first, second = (re.search(r"covered: \S+ steered histories.*", each)[0] for each in runs)
    assert first == second
    assert sys.gettrace() is before


def test_the_watcher_sees_the_lines_of_the_class_and_no_others():
    def absolute(number):
        if number < 0:
            return -number
        return number

    system = System({"absolute": absolute, "__file__": "model.py"})
    method = system.add(Method("absolute", [Integers("int")], None, Code(("n",), "absolute(n)")))
    watcher, first = Watcher(system), absolute.__code__.co_firstlineno
    with watcher.watching():
        method.function(-1)
        watcher.is_on = True
        method.function(1)
        watcher.is_on = False
    assert watcher.lines == [first + 1, first + 3]
    assert branches_in((5, 6, 5, 6, 7)) == [((5, 6), 2), ((6, 5), 1), ((6, 7), 1), ((7, 0), 1)]


def test_the_watcher_sees_no_code_that_the_garbage_collector_runs():
    def allocate():
        return list(map(list, [()] * 100_000))

    def on_collection(phase, info):
        return None

    system = System({"allocate": allocate, "__file__": "model.py"})
    method = system.add(Method("allocate", [], None, Code((), "allocate()")))
    watcher = Watcher(system)
    watcher.is_on = True
    gc.callbacks.append(on_collection)
    try:
        with watcher.watching():
            method.function()
            watcher.is_on = False
    finally:
        gc.callbacks.remove(on_collection)
    assert watcher.lines == [allocate.__code__.co_firstlineno + 1]
    assert gc.isenabled()


def test_the_watcher_sees_no_code_that_another_thread_runs():
    asked, answered = threading.Lock(), threading.Lock()

    def answer():
        asked.acquire()
        answered.release()

    def ask():
        asked.release()
        answered.acquire()

    system = System({"ask": ask, "__file__": "model.py"})
    method = system.add(Method("ask", [], None, Code((), "ask()")))
    watcher, first = Watcher(system), ask.__code__.co_firstlineno
    watcher.is_on = asked.acquire() and answered.acquire()
    other = threading.Thread(target=answer)
    other.start()
    with watcher.watching():
        method.function()
    other.join()
    assert watcher.lines == [first + 1, first + 2]


def test_the_watcher_sees_a_function_of_one_line_in_every_call():
    system = System({"one": lambda: 1, "__file__": "model.py"})
    method = system.add(Method("one", [], None, Code((), "one()")))
    watcher = Watcher(system)
    watcher.is_on = True
    with watcher.watching():
        for _ in range(100):
            method.function()
    assert watcher.lines == [system.namespace["one"].__code__.co_firstlineno] * 100


def test_the_watcher_sees_all_lines_again_after_a_call_that_ran_too_many():
    def count(times):
        for _ in range(times):
            times -= 1
        return times

    system = System({"count": count, "__file__": "model.py"})
    method = system.add(Method("count", [Integers("int")], None, Code(("n",), "count(n)")))
    watcher, first = Watcher(system, most_lines=20), count.__code__.co_firstlineno
    watcher.is_on = True
    with watcher.watching():
        method.function(1000)
        assert len(watcher.lines) == 21
        watcher.lines.clear()
        method.function(1)
    assert watcher.lines == [first + 1, first + 2, first + 1, first + 3]


def test_a_loop_in_a_loop_costs_the_search_only_what_it_goes_through(project):
    nested = "len([1 for A in G for B in G for C in G for D in G if A = B])"
    spec = f"""
        specification Bag[Element] state items: list[Element] = [];
          operations new make();
            let deep(G: list[Element]) = {nested};
            size() returns len(items) + sum(deep([]) for A in items[:1] for B in items[:1]);
            add(E: Element) do items := items + [E];
        end specification
    """
    project.write(
        "it.py", "class It(list):\n add = list.append\n def size(s): return min(len(s), 14)"
    )
    project.compile(spec, "it.It", depth="normal")
    assert "expected 15" in project.run("-k", "steered or large").first_failure


def test_a_claim_names_a_sort_whose_listed_values_were_not_all_tried(project):
    spec = """
        specification Last state last: str = "";
          operations new make(); get() returns last; put(T: str) do last := T;
        end specification
    """
    project.write("it.py", "class It:\n t = ''\n def get(s): return s.t\n def put(s, t): s.t = t")
    project.compile(spec, "it.It", bind="str in [f'w{n}' for n in range(40)]")
    printed = project.pytester.runpytest("-k", "short_histories").stdout.str()
    assert "every history of any length on a few values of str" in printed


def test_a_long_run_of_calls_is_shrunk_to_a_loop(project):
    source = "class It:\n n = 0\n def add(s, k): s.n += 1 + (s.n == 300)\n def count(s): return s.n"
    spec = """
        specification Tally state numbers: list[int] = [];
          operations new make(); count() returns len(numbers);
            add(K: int) do numbers := numbers + [K];
        end specification
    """
    project.write("it.py", source)
    project.compile(spec, "it.It", depth="normal", seed=1)
    assert re.search(
        r"for _ in range\(301\):\s+\w+\.add\(0\)", project.run("-k", "large").first_failure
    )


def test_arguments_come_near_the_numbers_in_the_class(project):
    spec = """
        specification Tape state data: bytes = b"";
          operations new make();
            write(B: bytes) do data := data + B;
            read(At, N: int) requires At >= 0 and N >= 0 returns data[At:At + N];
        end specification
    """
    source = """
        class It:
            PAGE, data = 96, b""
            def write(s, b): s.data += b
            def read(s, at, n): return s.data[at : at + n] if at % s.PAGE < 90 else b""
    """
    project.write("it.py", source)
    project.compile(spec, "it.It")
    assert re.search(r"\.read\((9[0-5]|1[89]\d), ", project.run("-k", "steered").first_failure)


def test_text_is_made_of_the_words_in_the_spec(project):
    spec = """
        specification Names state last: str = "";
          operations new make();
            put(T: str) do last := T;
            depth() returns last.count("::") + last.count("<");
        end specification
    """
    source = """
        class It:
            t = ""
            def put(s, t): s.t = t
            def depth(s): return s.t.count("::") + s.t.count("<") - ("::<::" in s.t)
    """
    project.write("it.py", source)
    project.compile(spec, "it.It", depth="normal")
    assert "::<::" in project.run("-k", "steered").first_failure


def test_an_operand_may_be_much_larger_than_the_receiver(project):
    source = """
        class It(set):
            def __ior__(s, other):
                if not 0 < len(s) < len(other) - 5: s.update(other)
                return s
    """
    project.write("it.py", source)
    project.compile("mutable_set", "it.It", depth="normal")
    assert "|=" in project.run("-k", "large").first_failure


def test_minutes_are_not_taken_for_sizes(project):
    spec = """
        specification Log state times: list[real] = [];
          operations new make(); add() do times := times + [now]; size() returns len(times);
        end specification
    """
    project.write("it.py", "class It(list):\n TTL = 1800\n def add(s): s.append(0)")
    project.compile(spec, "it.It")
    printed = project.pytester.runpytest("-k", "large").stdout.str()
    assert int(re.search(r"up to size (\d+)\b(?!,)", printed)[1]) < 200


def test_a_closed_search_says_how_few_states_it_reached(project):
    spec = """
        specification Mounts state paths: set[str] = {};
          operations new make(); size() returns len(paths);
            mount(P: str) requires P.startswith("/") do paths := paths | {P};
        end specification
    """
    project.write("it.py", "class It(set): mount = set.add")
    project.compile(spec, "it.It")
    printed = project.pytester.runpytest("-k", "short_histories").stdout.str()
    assert re.search(r"any length on a few values of str, which reach \d states", printed)


SLEEPER = """
    import asyncio, time
    from gent.engine.awaiting import Loop
    class It(list):
        async def push(s, e):
            await asyncio.sleep(3600)
            s.append(e)
        async def peek(s):
            work = asyncio.to_thread(lambda: time.sleep(0.001) or s[-1])
            return await asyncio.wait_for(work, 5)
    stack, loop = It(), Loop()
    loop.wait_for(stack.push(7))
    print(loop.wait_for(stack.peek()))
    loop.close()
"""


def test_a_sleep_takes_no_real_time_but_a_timeout_does():
    # In its own process, since a thread left by another test would keep the sleep real.
    command = [sys.executable, "-c", textwrap.dedent(SLEEPER)]
    assert subprocess.check_output(command, text=True, timeout=60) == "7\n"


def test_the_line_that_a_class_starts_on_is_none_of_its_sizes():
    class Pages:
        page_size = 48

    assert constants_of(Pages()) == [48]


def test_amounts_and_dates_are_read_among_the_insides():
    def wallet(amount, day):
        return insides({"amount": Decimal(amount), "at": date(2030, 1, day)})

    assert wallet("sNaN", 1).is_whole
    assert (
        len({wallet(*each).fingerprint for each in [("1", 1), ("1", 1), ("2", 1), ("1", 2)]}) == 3
    )
    assert wallet("1", 1).outline() == wallet("2", 2).outline()


def test_preparing_to_fake_time_does_not_use_up_a_search_s_seconds(monkeypatch):
    def slow_places():
        threading.Event().wait(1.1)
        return []

    monkeypatch.setattr(clocks, "_faking", clocks._Faking())
    monkeypatch.setattr(clocks, "_places", slow_places)
    search = Search(Session(System({}), Anything()), Budget(100, 1))
    try:
        clocks.FakedTime()
    finally:
        clocks.restore_time()
    assert search.has_left()

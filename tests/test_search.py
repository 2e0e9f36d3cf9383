"""The search finds what needs a history, says what it covered, and counts what was checked."""

import re

import pytest

from gent import api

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

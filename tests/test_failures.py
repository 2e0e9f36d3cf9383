"""What a failure says, and that its reproduction can be pasted and run."""

import re
import textwrap
import time
from random import Random

import pytest
from test_binding import ASYNC, PERSISTENT

from gent.engine.programs import Look
from gent.engine.shrinking import shrink
from specs import STACK, STACK_CLASS, changed


def reproduction(failure):
    script = failure.partition("To reproduce:\n")[2].partition("\n\n")[0]
    return textwrap.dedent(re.sub(r"(?m)^E ", "", script))


def run(script):
    exec(script, {})  # noqa: S102


def failing(project, source, right, wrong, *arguments):
    """The first failure's text, once its script has failed on the bug and passed on the fix."""
    project.write("stack.py", changed(source, right, wrong))
    project.compile(STACK, "stack.Stack", depth="normal")
    failure = project.run("-x", *arguments).first_failure
    with pytest.raises((Exception, pytest.fail.Exception)) as raised:
        run(reproduction(failure))
    assert not isinstance(raised.value, NameError | SyntaxError)
    project.write("stack.py", source)
    run(reproduction(failure))
    return failure


def test_an_axiom_failure_shows_the_axiom_the_calls_and_the_values(project):
    failure = failing(project, STACK_CLASS, "items[-1]", "items[0]", "-k", "short_histories")
    assert failure.splitlines()[:2] == [
        "s.peek() gave 0, expected 1",
        "peek(push(S, E)) = E  (spec.congu:17)",
    ]
    assert reproduction(failure).splitlines()[-2:] == ["s.push(1)", "assert s.peek() == 1"]


def test_a_long_history_is_cut_down_to_the_calls_that_matter(project):
    failure = failing(project, STACK_CLASS, "append(item)", "insert(20, item)")
    assert re.search(r"s\.peek\(\) gave [01], expected [01]", failure)
    pushes = []
    script = reproduction(failure).replace("s.push(", "pushes.append(").partition("assert")[0]
    exec(script, {"pushes": pushes})  # noqa: S102
    assert len(pushes) == 22
    assert ".pop(" not in reproduction(failure)


@pytest.mark.parametrize(
    ("source", "right", "wrong", "selected"),
    [
        (STACK_CLASS, "self.items.pop()", "del self.items[-1:]", "is_refused"),
        (STACK_CLASS, "self.items.pop()", "del self.items[-1:]", "walks"),
        (STACK_CLASS, "self.items.pop()", "self.items.pop(0)", "pop_after_push"),
        (STACK_CLASS, "self.items == other.items", "True", "histories"),
        (STACK_CLASS, "self.items == other.items", "self is other", "walks"),
        (STACK_CLASS, "self.items.append(item)", "item and self.items.append(item)", "walks"),
        (
            STACK_CLASS,
            "self.items.append(item)",
            "self.items += [item][len(self) // 3]; 1 / 0",
            "after",
        ),
        (
            STACK_CLASS,
            "return self.items[-1]",
            "self.items.reverse(); return self.items[0]",
            "walks",
        ),
        (PERSISTENT, "Stack(self.items[:-1])", "Stack(self.items[1:])", "pop_after_push"),
        (PERSISTENT, "Stack(self.items[:-1])", "Stack(self.items[1:])", "tours"),
        (STACK_CLASS, "isinstance(other, Stack) and ", "", "histories"),
        (ASYNC, "items.pop()", "items.pop(0)", "walks"),
    ],
    ids=range(12),
)
def test_reproductions_run(project, source, right, wrong, selected):
    assert (
        len(reproduction(failing(project, source, right, wrong, "-k", selected)).splitlines()) < 16
    )


def test_a_near_miss_shows_only_the_two_objects_that_were_compared(project):
    source = (
        STACK_CLASS
        + """
    def __eq__(self, other):
        return isinstance(other, Stack) and self.items[:] == other.items[:]
"""
    )
    wrong = "(self.items[-5:], len(self)) == (other.items[-5:], len(other))"
    failure = failing(project, source, "self.items[:] == other.items[:]", wrong, "-k", "large")
    assert reproduction(failure).count("Stack()") == 2


@pytest.mark.parametrize("seed", range(5))
def test_shrinking_keeps_just_the_steps_that_matter(seed):
    needed = [Look(each) for each in [*sorted(Random(seed).sample(range(99), seed + 1)), 99]]

    def replay(steps):
        return steps if set(needed) <= set(steps) else None

    assert shrink([Look(each) for each in range(100)], replay, budget=60_000) == needed


def test_values_shrink_too(project):
    spec = """
        specification Till sorts Till
          constructors make: --> Till; add: Till int --> Till;
          observers total: Till --> int;
          axioms T: Till; N: int; total(make()) = 0; total(add(T, N)) = total(T) + N;
        end specification
    """
    project.write(
        "till.py", "class Till:\n total = 0\n def add(t, n): t.total += n if n < 9 else 9"
    )
    project.compile(spec, "till.Till")
    assert "t.add(10)\nassert t.total == 10" in reproduction(
        project.run("-k", "walks").first_failure
    )


def test_a_failure_does_not_hide_another(project):
    source = "class It(list):\n def reverse(s): pass\n def count(s, e): return 0"
    project.write("it.py", source)
    project.compile("mutable_sequence", "it.It", depth="quick")
    first, *others = project.run("-k", "steered").first_failure.split("Another failure:")
    assert "s.count(0) gave 0, expected 1" in first
    assert ["s.reverse()" in each for each in others] == [True]


def test_a_script_that_does_not_fail_again_is_labelled(project):
    project.write(
        "it.py",
        """
        import itertools
        calls = itertools.count()
        class It(list):
            def peek(self): return self[-1] if next(calls) != 50 else "wrong"
    """,
    )
    project.compile("stack", "it.It")
    failure = project.run("-k", "walks").first_failure
    assert "did not fail again" in failure and "was not seen to fail" in failure
    assert "share" not in failure


def test_objects_that_share_state_are_named(project):
    project.write(
        "stack.py", changed(STACK_CLASS, "self.items = []", "self.items = ITEMS") + "\nITEMS = []"
    )
    project.compile(STACK, "stack.Stack")
    assert "Two new objects share" in project.run("-k", "walks").first_failure


def test_a_wrong_choice_is_ruled_out_and_no_right_one_is_pinned(project):
    spec = """
    specification Tickets[Ref]
      state held: set[Ref] = {};
      operations
        take() choose R: Ref if R not in held returns R do held := held | {R};
        give_back(R: Ref) if R in held do held := held - {R} otherwise raises KeyError;
    end specification
    """
    project.write(
        "desk.py",
        """
        class Tickets:
            def __init__(self):
                self.held = set()
            def take(self):
                ticket = len(self.held)
                self.held.add(ticket)
                return ticket
            def give_back(self, ticket):
                self.held.remove(ticket)
        """,
    )
    assert "assert t.take() != " in project.test(spec, "desk.Tickets").first_failure


def test_a_script_that_fakes_time_puts_it_back(project):
    spec = """
    specification Age
      state born: real = now;
      operations
        age() returns now - born;
    end specification
    """
    project.write(
        "ages.py",
        """
        import time
        class Age:
            def __init__(self):
                self.born = time.monotonic()
            def age(self):
                return min(time.monotonic() - self.born, 30)
        """,
    )
    script = reproduction(project.test(spec, "ages.Age").first_failure)
    with pytest.raises(AssertionError):
        exec(script, {})  # noqa: S102
    assert type(time.monotonic) is type(len)


@pytest.mark.parametrize(
    ("left", "hint"),
    [
        ("datetime.timedelta(seconds=self.n)", "Add `.total_seconds()`"),
        ("self.n.to_bytes(4) and self.n", "give the spec a bound"),
    ],
)
def test_a_number_of_another_kind_gets_a_hint(project, left, hint):
    spec = """specification Meter
        state n: int = 0;
        operations
          set(N: int) requires N >= 0 do n := N;
          left() returns n;
        end specification"""
    source = f"""
        import datetime
        class Meter:
            n = 0
            def set(self, n): self.n = n
            def left(self): return {left}
    """
    project.write("it.py", source)
    assert hint in project.test(spec, "it.Meter", bind="int also [2**40]").first_failure

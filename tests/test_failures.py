"""What a failure says, and that its reproduction can be pasted and run."""

import re
import textwrap
from random import Random

import pytest
from test_binding import ASYNC, PERSISTENT

from gent.runtime.minimising import minimise
from specs import STACK, STACK_CLASS, changed


def reproduction(failure):
    script = failure.rpartition("To reproduce:\n")[2].partition("\n\n")[0]
    return textwrap.dedent(re.sub(r"(?m)^E ", "", script))


def run(script):
    exec(script, {})  # noqa: S102


def failing(project, source, right, wrong, *arguments):
    """The first failure's text, once its script has failed on the bug and passed on the fix."""
    project.write("stack.py", changed(source, right, wrong))
    project.compile(STACK, "stack.Stack")
    failure = project.run("-x", *arguments).first_failure
    with pytest.raises((Exception, pytest.fail.Exception)) as raised:
        run(reproduction(failure))
    assert not isinstance(raised.value, NameError | SyntaxError)
    project.write("stack.py", source)
    run(reproduction(failure))
    return failure


def test_an_axiom_failure_shows_the_axiom_the_calls_and_the_values(project):
    failure = failing(project, STACK_CLASS, "items[-1]", "items[0]", "-k", "peek_after_push")
    assert "peek(push(S, E)) = E (spec.congu:17)" in failure
    assert re.search(r"assert E\[\d+\] == E\[\d+\]", failure)
    assert reproduction(failure).splitlines()[-2:] == ["s.push(e)", "assert s.peek() == e"]


def test_a_long_history_is_cut_down_to_the_calls_that_matter(project):
    failure = failing(project, STACK_CLASS, "append(item)", "insert(20, item)")
    assert re.search(r"s\.peek\(\) gave E\[\d+\], expected E\[\d+\]", failure)
    assert reproduction(failure).count(".push(") == 22
    assert ".pop(" not in reproduction(failure)


@pytest.mark.parametrize(
    ("source", "right", "wrong", "selected"),
    [
        (STACK_CLASS, "self.items.pop()", "del self.items[-1:]", "domain"),
        (STACK_CLASS, "self.items.pop()", "del self.items[-1:]", "mixed"),
        (STACK_CLASS, "self.items.pop()", "self.items.pop(0)", "pop_after_push"),
        (STACK_CLASS, "self.items == other.items", "True", "near_misses"),
        (STACK_CLASS, "self.items == other.items", "self is other", "mixed"),
        (STACK_CLASS, "self.items.append(item)", "item and self.items.append(item)", "mixed"),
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
            "mixed",
        ),
        (PERSISTENT, "Stack(self.items[:-1])", "Stack(self.items[1:])", "pop_after_push"),
        (PERSISTENT, "Stack(self.items[:-1])", "Stack(self.items[1:])", "churn"),
        (STACK_CLASS, "isinstance(other, Stack) and ", "", "strangers"),
        (ASYNC, "items.pop()", "items.pop(0)", "mixed"),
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
    failure = failing(project, source, "self.items[:] == other.items[:]", wrong, "-k", "near_miss")
    assert reproduction(failure).count("Stack()") == 2


@pytest.mark.parametrize("seed", range(5))
def test_minimising_keeps_just_the_calls_that_matter(seed):
    needed = [*sorted(Random(seed).sample(range(99), seed + 1)), 99]
    failures = []

    def replay(calls):
        if set(needed) <= set(calls):
            failures.append(calls)
            return calls

    minimise(list(range(100)), replay, budget=60_000)
    assert failures[-1] == needed

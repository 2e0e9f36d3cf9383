"""Right classes of many designs pass, and a seeded bug in each fails."""

import pytest

from gent.common.errors import GentError
from specs import MAXIMA, STACK, STACK_CLASS, changed, counter

PERSISTENT = """
from dataclasses import dataclass

@dataclass(frozen=True)
class Stack:
    items: tuple = ()

    def push(self, item):
        return Stack((*self.items, item))

    def pop(self):
        self.items[-1]
        return Stack(self.items[:-1])

    @property
    def peek(self):
        return self.items[-1]

    def is_empty(self):
        return [] if self.items else "yes"
"""

LINKED = """
class Stack:
    def push(self, item):
        return Node(item, self)

    def peek(self):
        raise LookupError

    pop = peek
    empty = True

class Node(Stack):
    empty = False

    def __init__(self, item, rest):
        self.item, self.rest = item, rest

    def peek(self):
        return self.item

    def pop(self):
        return self.rest
"""

MODULE = """
def make():
    return ()

def push(stack, item):
    return (item, stack)

def pop(stack):
    return stack[1]

def peek(stack):
    return stack[0]

def is_empty(stack):
    return not stack
"""

ASYNC = """
import asyncio

class Stack:
    def __init__(self):
        self.items, self.loop = [], asyncio.get_running_loop()

    async def push(self, item):
        assert self.loop is asyncio.get_running_loop()
        await asyncio.sleep(0)
        self.items.append(item)

    async def pop(self):
        return self.items.pop()

    async def peek(self):
        return self.items[-1]

    def empty(self):
        return not self.items
"""

FLUENT = changed(STACK_CLASS, "append(item)", "append(item)\n        return self")
FACTORY = STACK_CLASS + "\ndef new():\n    return Stack()\n"


@pytest.mark.parametrize(
    ("source", "impl", "right", "wrong"),
    [
        (STACK_CLASS, "stack.Stack", "items[-1]", "items[0]"),
        (STACK_CLASS, "stack.Stack", "self.items == other.items", "len(self) == len(other)"),
        (STACK_CLASS, "stack.Stack", "isinstance(other, Stack) and ", ""),
        (FLUENT, "stack.Stack", "self.items.pop()", "del self.items[-1:]"),
        (FACTORY, "stack.new", "self.items.append(item)", "item and self.items.append(item)"),
        (PERSISTENT, "stack.Stack", "Stack(self.items[:-1])", "Stack(self.items[:-1][-40:])"),
        (LINKED, "stack.Stack", "return self.rest", "self.item = None; return self.rest"),
        (MODULE, "stack", "return stack[1]", "return stack[1][1:] and stack[1][1] and stack[1]"),
        (ASYNC, "stack.Stack", "items.pop()", "items.pop(0)"),
    ],
    ids=[
        "mutable",
        "weak-eq",
        "raising-eq",
        "fluent",
        "factory",
        "persistent",
        "linked",
        "module",
        "async",
    ],
)
def test_binding_by_convention(project, source, impl, right, wrong):
    project.write("stack.py", source)
    project.test(STACK, impl).assert_passed()
    project.write("stack.py", changed(source, right, wrong))
    assert project.run("-x").failed


def test_a_stub_gets_the_suite_that_the_finished_class_passes(project):
    methods = ["push(self, item)", "pop(self)", "peek(self)", "is_empty(self)"]
    stub = "".join(f"    def {each}:\n        raise NotImplementedError\n" for each in methods)
    project.write("stack.py", f"class Stack:\n{stub}")
    assert project.test(STACK, "stack.Stack", depth="quick").failed
    project.write("stack.py", changed(PERSISTENT, "@property", ""))
    project.run().assert_passed()


def test_a_list_through_a_refinement(project):
    lines = [
        "push(s, e) does s.append(e)",
        "push(s, e) does s += [e]",
        "push(s, e) is s + [e]",
        "pop(s) does s.pop() returns peek(s) raises IndexError",
        "pop(s) does del s[-1] raises IndexError",
        "peek(s) is s[-1] raises IndexError",
        "Element also [None, 'text']",
    ]
    project.test(STACK, "list", bind=lines).assert_passed()
    assert (
        "KeyError"
        in project.test(
            STACK, "list", bind=[*lines, "peek(s) is s[-1] raises KeyError"]
        ).first_failure
    )


@pytest.mark.parametrize(
    "line",
    [
        "push(s, e) does s.insert(0, e)",
        "push(s, e) is s.__iadd__([e])",
        "pop(s) does (s.pop(), None)[1] returns peek(s)",
        "pop(s) does s.pop() if s else s.append(0) or [][0]",
    ],
)
def test_every_spelling_is_tested(project, line):
    file = project.write(
        "list.refinement",
        "push(s, e) does s.append(e); peek(s) is s[-1]; pop(s) does s.pop();" + line + ";",
    )
    assert project.test(STACK, "list", refinement=[file]).failed


def test_unchecked_and_hidden_are_reported(project):
    lines = ["push(s, e) does s.append(e)", "pop(s) does del s[-1:] unchecked", "hidden peek"]
    result = project.compile(STACK, "list", bind=lines)
    assert set(result.not_run.values()) >= {"`peek` is hidden", "the domain of `pop` is unchecked"}
    project.run().assert_passed()


def test_a_hidden_constructor_is_reached_by_a_bound_operation(project):
    spec = changed(STACK, "empty: Stack;", "empty: Stack; add: Stack Element --> Stack;")
    spec = changed(spec, "empty(make());", "empty(make()); add(S, E) = push(S, E);")
    lines = ["hidden push", "add(s, e) does s.append(e)", "peek(s) is s[0]"]
    assert project.test(spec, "list", bind=lines).failed


def test_equality_ignores_and_unused(project):
    lines = ["make(n) is Impl(maxlen=n) unchecked", "capacity(q) is q.maxlen"]
    lines += ["enqueue(q, e) does q.append(e) unchecked"]
    project.test("bounded_queue", "collections.deque", bind=lines, depth="quick").assert_passed()
    project.write("stack.py", changed(STACK_CLASS, "self.items == other.items", "False"))
    project.test(STACK, "stack.Stack", bind=["equality unused"], depth="quick").assert_passed()


def test_several_classes_are_held_to_one_spec(project):
    child = "class Lossy(Stack):\n    def push(self, item):\n"
    child += "        self.items += [item][len(self) > 9:]"
    project.write("stack.py", f"{STACK_CLASS}\nclass Quiet(Stack): pass\n{child}")
    outcome = project.test(
        STACK, "stack.Stack", "stack.Quiet", "stack.Lossy", stop=False, depth="quick"
    )
    assert outcome.failed
    assert all("Lossy" in name for name in outcome.failed)
    assert any("Quiet" in name for name in outcome.passed)


TWO_SORTS = (
    STACK
    + """specification Log[Element] sorts Log
  constructors start: --> Log; write: Log Element --> Log;
  observers entries: Log --> Stack[Element];
  axioms L: Log; E: Element;
    entries(start()) = make(); entries(write(L, E)) = push(entries(L), E);
end specification"""
)
LOG = (
    STACK_CLASS
    + """
class Log:
    def __init__(self):
        self.stack = Stack()

    def write(self, item):
        self.stack.push(item)

    def entries(self):
        copy = Stack()
        copy.items = list(self.stack.items)
        return copy
"""
)


def test_two_sorts_and_a_result_that_shares_state(project):
    project.write("logs.py", LOG)
    project.test(TWO_SORTS, "logs.Log", "Stack=logs.Stack", depth="quick").assert_passed()
    project.write("logs.py", changed(LOG, "return copy", "return self.stack"))
    assert project.run("-x").failed


def test_a_sort_with_no_class_is_hidden(project):
    project.write("logs.py", LOG)
    result = project.compile(TWO_SORTS, "Stack=logs.Stack", depth="quick")
    assert "`Log` has no objects to compare" in result.not_run.values()


MAXIMA_CLASS = """
class Maxima(set):
    note = set.add
    def blank(self):
        return not self
    def top(self):
        return sorted(self)[-1]
"""


@pytest.mark.parametrize("lines", [[], ["Orderable in 'abcdef'"], ["Orderable also [2.5, -1]"]])
def test_ordered_elements(project, lines):
    project.write("maxima.py", MAXIMA_CLASS)
    project.test(MAXIMA, "maxima.Maxima", bind=lines, depth="quick").assert_passed()
    project.write("maxima.py", changed(MAXIMA_CLASS, "[-1]", "[:3][-1]"))
    assert project.run("-x").failed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Orderable in [2, 1]", "must ascend"),
        ("Orderable in [1, 1]", "distinct"),
        ("Orderable in {'a', 'b'}", "no fixed order"),
    ],
)
def test_values_that_cannot_serve_are_refused(project, line, message):
    project.write("maxima.py", MAXIMA_CLASS)
    with pytest.raises(GentError, match=message):
        project.compile(MAXIMA, "maxima.Maxima", bind=[line])


SUM = """
specification Monoid sorts Thing
  others unit: --> Thing; plus: Thing Thing --> Thing;
  axioms A, B, C: Thing;
    plus(unit(), A) = A; plus(A, unit()) = A; plus(plus(A, B), C) = plus(A, plus(B, C));
end specification
specification Total[Monoid] sorts Total
  constructors make: Thing --> Total; add: Total Thing --> Total;
  observers total: Total --> Thing;
  axioms T: Total; A: Thing;
    total(make(A)) = A; total(add(T, A)) = plus(total(T), A);
end specification
"""
TOTAL = """
class Total:
    def __init__(self, first):
        self.total = first
    def add(self, thing):
        self.total = self.total + thing
"""


@pytest.mark.parametrize(
    "lines", [[], ["Thing in [frozenset(), frozenset('a'), frozenset('b'), frozenset('ab')]"]]
)
def test_a_parameter_with_functions(project, lines):
    source = TOTAL.replace("+", "|") if lines else TOTAL
    lines = lines and [*lines, "unit() is frozenset()", "plus(a, b) is a | b"]
    project.write("totals.py", source)
    project.test(SUM, "totals.Total", bind=lines, depth="quick").assert_passed()
    project.write("totals.py", changed(source, "= self.total", "= thing"))
    assert project.run("-x").failed


def test_large_integers_can_be_added(project):
    spec = counter("value(add(C, N)) = value(C) + N", operations="add: Counter int --> Counter;")
    source = "class Counter:\n  value = 0\n  def up(self): self.add(1)\n"
    project.write("counter.py", source + "  def add(self, n): self.value += int(float(n))")
    project.test(spec, "counter.Counter").assert_passed()
    assert project.test(spec, "counter.Counter", bind=["int also [2**63 + 1]"]).failed


def test_a_call_with_no_domain_may_be_refused(project):
    spec = counter(
        "value(down(C)) = value(C) - 1", "value(C) >= 0", operations="down: Counter -->? Counter;"
    )
    source = "class Counter:\n  value = 0\n  def up(self): self.value += 1\n"
    source += "  def down(self):\n    assert self.value\n    self.value -= 1\n"
    project.write("counter.py", source)
    outcome = project.test(spec, "counter.Counter")
    outcome.assert_passed()
    assert all("has no domain" in reason for reason in outcome.skipped.values())
    assert outcome.skipped
    project.write("counter.py", changed(source, "assert self.value", "pass"))
    assert "value(C) >= 0" in project.run("-x").first_failure


@pytest.mark.parametrize(
    ("member", "hint"),
    [
        ("def peep(self): ...", "'peek(s) is s.peep()'"),
        ("peeked = property(len)", "'peek(s) is s.peeked'"),
        ("def peek_at(self, depth): ...", "'peek(s) is s.<name>()'"),
        ("def top(self): ...", "These take its arguments: items, pop, top."),
    ],
)
def test_a_hint_offers_only_what_the_class_has(project, member, hint):
    source = changed(STACK_CLASS, "def peek(self):", f"{member}\n    def _peek(self):")
    project.write("stack.py", source)
    with pytest.raises(GentError) as caught:
        project.compile(STACK, "stack.Stack")
    assert hint in str(caught.value)


def test_a_method_may_wrap_a_native_one(project):
    source = changed(STACK_CLASS, "def push", "@functools.wraps(list.append)\n    def push")
    project.write("stack.py", f"import functools\n{source}")
    project.test("stack", "stack.Stack", depth="quick").assert_passed()


def test_compiling_does_not_run_a_line_that_is_not_optional(project):
    source = changed(STACK_CLASS, "self.items.append(item)", "return open('pushed', 'w').close()")
    project.write("stack.py", source)
    project.compile(STACK, "stack.Stack", bind=["push(s, e) does s.push(e)"], depth="quick")
    assert not (project.path / "pushed").exists()


def test_only_the_optional_lines_adapt_to_a_persistent_class(project):
    project.write("stack.py", PERSISTENT)
    optional = "optional push(s, e) does s.push(e)"
    lines = [optional, "push(s, e) does s.push(e)"]
    assert project.test(STACK, "stack.Stack", bind=lines, depth="quick").failed
    lines = ["push(s, e) is s.push(e)", optional]
    project.test(STACK, "stack.Stack", bind=lines, depth="quick").assert_passed()


def test_a_class_that_turns_away_the_librarys_extra_values_is_not_given_them(project):
    project.write(
        "picky.py",
        """
        class Stack(list):
            def append(self, element):
                if element is None:
                    raise TypeError("None is no element")
                super().append(element)
        """,
    )
    result = project.compile("stack", "picky.Stack")
    [note] = [line for line in result.summary if "`Element also " in line]
    assert "does not take such a value (it raises TypeError)" in note
    project.run().assert_passed()

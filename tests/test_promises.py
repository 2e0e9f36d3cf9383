"""A class is held to what it promises, guesses are tried first, and what is untested is named."""

import ast

import pytest

from gent.binding.binder import bind
from gent.binding.guarding import loading
from gent.binding.untested import Use, untested
from gent.common.errors import GentError
from gent.common.names import Names
from gent.language.spec.checker import load
from gent.suite.pipeline import extra_refinements

TABLE = """
from collections.abc import Iterable, MutableMapping

class Thing(MutableMapping):
    def __init__(self, {parameter}): self.cells = dict({argument})
    def __getitem__(self, key): return self.cells[key]
    def __setitem__(self, key, value): self.cells[key] = value
    def __delitem__(self, key): del self.cells[key]
    def __iter__(self): return iter(self.cells)
    def __len__(self): return len(self.cells)
"""

PILE = """
class Thing:
    def __init__(self): self.cells = []
    def push(self, item): self.cells.append(item)
    def pop(self): return self.cells.pop()
    def peek(self): return self.cells[-1]
    def __len__(self): return len(self.cells)
"""


def bound(project, spec, source, *lines):
    project.write("things.py", source)
    spec = load(spec)
    with loading(project.path):
        return bind(spec, ["things.Thing"], extra_refinements(spec, [], lines), Names(), {})


def code_for(bindings, name):
    found = [each for op, each in bindings.spellings.items() if op.name == name]
    return [spelling.code.text for spellings in found for spelling in spellings]


def test_copying_is_tested_where_it_is_defined_or_asked_for(project):
    table = TABLE.format(parameter="", argument="")
    plain = bound(project, "mutable_mapping", table)
    assert not code_for(plain, "shallowCopy")
    assert any("--bind 'shallowCopy(m) is copy.copy(m)'" in note for note in plain.notes)
    asked = bound(project, "mutable_mapping", table, "shallowCopy(m) is copy.copy(m)")
    defined = bound(project, "mutable_mapping", f"{table}    def __copy__(self): return self")
    inherited = bound(project, "mutable_mapping", "class Thing(dict): pass")
    assert all(code_for(each, "shallowCopy") for each in (asked, defined, inherited))


@pytest.mark.parametrize(
    ("parameter", "argument", "takes_iterators"),
    [
        ("data: dict | None = None", "data or {}", False),
        ("data=()", "data", False),
        ("data: Iterable = ()", "data", True),
        ("iterable=()", "iterable", True),
    ],
)
def test_iterators_go_only_where_promised(project, parameter, argument, takes_iterators):
    source = TABLE.format(parameter=parameter, argument=argument)
    lines = code_for(bound(project, "mutable_mapping", source), "rebuild")
    assert lines
    assert any("iter(" in each for each in lines) == takes_iterators


def test_a_textbook_mapping_passes_with_no_line(project):
    project.write("things.py", TABLE.format(parameter="data", argument="data"))
    project.test("mutable_mapping", "things.Thing", depth="quick").assert_passed()


@pytest.mark.parametrize(
    ("member", "operation", "chosen"),
    [
        ("def empty(self): self.cells.clear()", "isEmpty", "not s"),
        ("def empty(self): return not self.cells", "isEmpty", "s.empty()"),
        ("size = 16", "size", "len(s)"),
        ("def size(self): return {}", "size", "len(s)"),
        ("def size(self): return len(self.cells) + 1", "size", "s.size()"),
        ("def size(self): return 0", "size", "s.size()"),
    ],
)
def test_a_member_is_passed_over_only_if_it_means_something_else(
    project, member, operation, chosen
):
    assert code_for(bound(project, "stack", f"{PILE}    {member}"), operation) == [chosen]


def test_an_index_is_not_taken_for_the_top_element(project):
    source = PILE.replace(
        "def peek(self): return self.cells[-1]", "top = property(lambda s: len(s) - 1)"
    )
    with pytest.raises(GentError, match="`top` gives a value of type `int`"):
        bound(project, "stack", source)


@pytest.mark.parametrize(("kind", "values"), [("int", r"range\(100\)"), ("str", r"sorted\(f'k")])
def test_a_class_that_takes_no_mocks_gets_its_line(project, kind, values):
    source = PILE.replace("append(item)", f"append({kind}.__add__(item, {kind}()))")
    with pytest.raises(GentError, match=f"Element in {values}"):
        bound(project, "stack", source)


def test_a_missing_result_is_named_unless_one_was_promised(project):
    silent = PILE.replace("return self.cells.pop()", "self.cells.pop()")
    assert "`s.pop()` gives no result, so none is checked" in bound(project, "stack", silent).notes
    project.write("things.py", silent.replace("def pop(self):", "def pop(self) -> object:"))
    assert "gave None" in project.test("stack", "things.Thing", depth="quick").first_failure


def test_the_summary_names_what_no_test_calls(project):
    source = PILE.replace("def pop(self)", "def pop(self, count=1)")
    project.write("things.py", f"{source}    def drain(self): pass\n    def _own(self): pass")
    notes = project.compile("stack", "things.Thing").notes
    assert "the tests call 4 of the 5 public methods of things.Thing, and not drain" in notes
    assert "no test gives these optional parameters of things.Thing: pop(count)" in notes


def test_the_summary_says_how_to_compare_a_variable_with_its_property(project):
    project.write("things.py", "class Thing:\n    count = property(int)\n    def tick(self): pass")
    spec = """
        specification Ticks
          state count: int = 0;
          operations new make(); tick() do count := count + 1;
        end specification
    """
    notes = project.compile(str(project.write("ticks.congu", spec)), "things.Thing").notes
    assert any(each.endswith("refinement: `count(x) is x.count;`") for each in notes)


def test_not_calls_the_length_of_a_class_with_no_truth_of_its_own():
    class Sized:
        def __len__(self):
            return 0

    assert untested(Sized, Sized, "Impl", [Use(ast.parse("not x"), ["x"])]).methods == []

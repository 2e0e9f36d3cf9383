"""Each mistake's message is a golden file. Set GENT_UPDATE_GOLDEN=1 to rewrite them."""

import os
from pathlib import Path

import pytest

from gent.common import limits
from gent.common.errors import GentError
from gent.language.spec.checker import load
from gent.suite.pipeline import check_spec
from specs import STACK, STACK_CLASS, changed, counter

GOLDEN = Path(__file__).parent / "diagnostics"


def refined(*lines):
    return (
        STACK + "refinement Stack\n" + "".join(f"  {line}\n" for line in lines) + "end refinement"
    )


SPECS = {
    "double_equals": changed(STACK, "= E;", "== E;"),
    "missing_semicolon": changed(STACK, "= E;", "= E"),
    "missing_semicolon_in_signature": changed(STACK, "-->? Element;", "-->? Element"),
    "short_arrow": changed(STACK, "make: -->", "make: ->"),
    "typographic_dash": changed(STACK, "make: -->", "make: —>"),
    "misspelt_section": changed(STACK, "observers", "observer"),
    "no_end": changed(STACK, "end specification", ""),
    "open_comment": changed(STACK, "axioms", "axioms /* the laws"),
    "chained_comparison": counter("0 <= value(C) < 5"),
    "two_syntax_errors": changed(changed(STACK, "= E;", "== E;"), "not empty(push", "!empty(push"),
    "three_name_errors": changed(
        changed(changed(STACK, "peek(push", "peak(push"), "= S;", "= T;"), "make());", "make(S));"
    ),
    "unknown_sort": changed(STACK, "-->? Element", "-->? Elemnt"),
    "wrong_sort": changed(STACK, "peek(push(S, E)) = E", "peek(push(E, S)) = E"),
    "term_for_formula": counter("value(C)"),
    "no_creator": changed(changed(STACK, "make: --> Stack[Element];", ""), "empty(make());", ""),
    "circular_domain": counter(
        operations="half: Counter -->? int;", domains="half(C) if half(C) > 0;"
    ),
    "extends_itself": "specification A extends B end specification\n"
    "specification B extends A end specification",
    "java_refinement": "refinement<E>\n  Element is E\nend refinement",
    "contradiction": counter("value(up(up(C))) = value(C) + 3"),
    "deep_contradiction": counter("value(C) < 7"),
    "far_contradiction": counter("value(C) < 500"),
    "contradiction_of_open_values": counter(
        "guess(C) > 3", "guess(C) < 2", operations="guess: Counter --> int;"
    ),
    "order_is_observable": changed(
        STACK,
        "empty(make());",
        "empty(make()); F: Element; push(push(S, E), F) = push(push(S, F), E);",
    ),
    "undetermined": changed(STACK, "empty(make());", ""),
    "never_applies": counter("value(C) = 9 if value(C) < 0"),
    "never_called": counter(
        "down(up(C)) = C",
        operations="down: Counter -->? Counter;",
        domains="down(C) if value(C) < 0;",
    ),
    "undefined_right_side": counter(
        "share(C) = 12 / value(C)", operations="share: Counter --> int;"
    ),
    "refinement_errors": refined(
        "psh(s, e) does s.append(e);",
        "peek(s) is s[-1] raises IndexErorr;",
        "pop(s) is copy.copy(s);",
        "empty(s) does s.clear();",
    ),
    "typographic_quote": refined("peek(s) is s[“top”];"),
    "too_deep": counter("-" * 200 + "N = N"),
}

BINDINGS = {
    "unmatched": (changed(STACK_CLASS, "def peek", "def peep"), "stack.Stack"),
    "no_such_module": (STACK_CLASS, "stuck.Stack"),
    "no_such_class": (STACK_CLASS, "stack.Stak"),
    "import_fails": ("raise RuntimeError('no database')", "stack.Stack"),
    "path_for_a_name": (STACK_CLASS, "src/stack.py"),
}


def assert_golden(name, text):
    path = GOLDEN / f"{name}.txt"
    if os.environ.get("GENT_UPDATE_GOLDEN"):
        path.write_text(f"{text}\n", encoding="utf-8")
    assert text
    assert f"{text}\n" == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", SPECS)
def test_mistakes_in_a_spec(project, name):
    project.write("spec.congu", SPECS[name].lstrip())
    try:
        text = "\n\n".join(map(str, check_spec(load("spec.congu"), project.path)))
    except GentError as problems:
        text = str(problems)
    assert_golden(name, text)


@pytest.mark.parametrize("name", BINDINGS)
def test_mistakes_in_binding(project, name):
    source, impl = BINDINGS[name]
    project.write("stack.py", source)
    project.write("spec.congu", STACK.lstrip())
    with pytest.raises(GentError) as raised:
        project.compile("spec.congu", impl)
    assert_golden(name, str(raised.value))


def test_compile_refuses_a_contradiction(project):
    project.write("counter.py", "class Counter:\n  value = 0\n  def up(self): self.value += 1")
    with pytest.raises(GentError, match="contradicts"):
        project.compile(SPECS["deep_contradiction"], "counter.Counter")
    assert not (project.path / "test_suite.py").exists()


def test_a_right_spec_has_no_warning(project):
    assert check_spec(load(project.write("spec.congu", STACK)), project.path) == []


def test_a_huge_file_is_refused(project):
    with pytest.raises(GentError, match="larger than the limit"):
        load(project.write("spec.congu", "x" * (limits.FILE_BYTES + 1)))


def test_utf_16_is_named(project):
    path = project.write("spec.congu", "")
    path.write_text(STACK, encoding="utf-16")
    with pytest.raises(GentError, match="not UTF-8"):
        load(path)

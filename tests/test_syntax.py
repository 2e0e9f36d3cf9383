import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lark import Lark
from lark.lexer import Lexer

from gent.common import resources
from gent.common.errors import GentError, Source
from gent.language.spec.checker import load
from gent.language.spec.show import show
from gent.language.syntax.parser import parse_lines
from gent.language.syntax.stored import tree_of
from specs import STACK, STACK_CLASS, changed, counter


def checked(text):
    return load(Source("spec.congu", text))


def test_the_grammar_has_no_conflict():
    text = (resources.folder("grammar") / "congu.lark").read_text()
    # Terminals overlap by design, and their priorities settle that, so only the rules are strict.
    parser = Lark(text, parser="lalr", start=["file", "lines"], strict=True, lexer=NoLexer)
    assert parser.rules


class NoLexer(Lexer):
    def __init__(self, configuration):
        pass

    def lex(self, text):
        return iter(())


@pytest.mark.parametrize(
    ("written", "bracketed"),
    [
        ("N = 1 or N = 2 and M = 3", "(N = 1) or ((N = 2) and (M = 3))"),
        ("not N = 1 and M = 2", "(not (N = 1)) and (M = 2)"),
        ("N = 1 iff M = 2 if N > M", "((N = 1) iff (M = 2)) if (N > M)"),
        ("N - M - 1 = -N * 2 % 3", "((N - M) - 1) = (((-N) * 2) % 3)"),
        (
            "N = 1 when M > 0 else 2 when M < 0 else 3",
            "N = (1 when M > 0 else (2 when M < 0 else 3))",
        ),
    ],
)
def test_precedence(written, bracketed):
    one, other = checked(counter(written, bracketed)).axioms[-2:]
    assert one.formula == other.formula


numbers = st.recursive(
    st.sampled_from(["N", "M", "0", "7", "value(C)", "value(up(D))"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/%"), inner),
        st.builds("(-{})".format, inner),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), inner, inner),
        st.builds("({} when N < M else {})".format, inner, inner),
    ),
    max_leaves=4,
)
formulas = st.recursive(
    st.builds("({} {} {})".format, numbers, st.sampled_from(["=", "!=", "<", ">="]), numbers)
    | st.sampled_from(["true", "(C = D)"]),
    lambda inner: st.one_of(
        st.builds(
            "({} {} {})".format, inner, st.sampled_from(["and", "or", "if", "iff", "="]), inner
        ),
        st.builds("(not {})".format, inner),
        st.builds("({} when {} else {})".format, inner, inner, inner),
    ),
    max_leaves=5,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(formulas)
def test_printing_then_parsing_gives_the_formula_back(text):
    printed = show(checked(counter(text)).axioms[-1].formula)
    one, other = checked(counter(text, printed)).axioms[-2:]
    assert one.formula == other.formula


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.integers(0, len(STACK)), st.integers(0, 12), st.text("();:,=[]/*-> \nSE?", max_size=3))
def test_damaged_text_loads_or_gives_a_located_error(start, length, inserted):
    try:
        spec = checked(STACK[:start] + inserted + STACK[start + length :])
    except GentError as problems:
        assert str(problems).startswith("spec.congu:")
    else:
        assert spec.operations


@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"  ", b"\t").rstrip(),
        lambda data: data.replace(b"axioms", b'axioms /* Ant\xf3nia """ \\ */'),
        lambda data: data.replace(b" = ", b"\xc2\xa0= "),
    ],
)
def test_files_as_people_save_them_give_the_same_suite(project, save):
    project.write("stack.py", STACK_CLASS)
    clean = project.compile(STACK, "stack.Stack", depth="quick").text
    saved = project.write("mes spécs [1]/spec.congu", "")
    saved.write_bytes(save(STACK.encode()))
    assert project.compile(saved, "stack.Stack", depth="quick").text == clean


@pytest.mark.parametrize(
    "name", ["notify", "iffy", "order", "android", "end", "others", "is", "größe"]
)
def test_a_name_may_look_like_a_keyword(name):
    assert name in checked(changed(STACK, "empty", name)).by_key


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("f(a) is a // 2 raises E;", "a // 2"),
        ("f(a) is a.returns + g(raises, '; gives') unchecked;", "a.returns + g(raises, '; gives')"),
        ('f(a) does a[{";": (1)}] = """x;"y""";', 'a[{";": (1)}] = """x;"y"""'),
        ("f(a) is [x for x in a if x] refuses None;", "[x for x in a if x]"),
    ],
)
def test_where_a_fragment_ends(line, code):
    assert parse_lines(Source("--bind", line))[0].code.text == code


def test_specs_are_found_in_the_file_then_beside_it_then_in_the_library(project):
    uses = "specification Box[TotalOrder] sorts Box constructors make: Orderable --> Box;"
    uses += " end specification"
    order = "specification TotalOrder sorts Orderable others {}: Orderable; end specification\n"
    path = project.write("box.congu", uses)
    project.write("broken.congu", "specification Other sorts")
    assert "geq" in load(path).by_key
    project.write("order.spc", order.format("beside"))
    assert "beside" in load(path).by_key
    project.write("again.spc", order.format("twice"))
    with pytest.raises(GentError, match="declared more than once"):
        load(path)
    project.write("box.congu", order.format("inside") + uses)
    assert "inside" in load(path).by_key


def test_a_module_file_names_its_specs(project):
    project.write("Stack.spc", STACK)
    path = project.write("all.module", "module core Stack parameter Element end module")
    assert load(path).main.name == "Stack"


def test_one_spec_serves_for_two_element_sorts():
    spec = checked(
        STACK
        + """specification Pairs[Key, Value] sorts Pairs
        constructors make: --> Pairs;
        observers keys: Pairs --> Stack[Key]; values: Pairs --> Stack[Value];
        axioms P: Pairs; empty(keys(P)) iff empty(values(P)); keys(make()) = make();
        end specification"""
    )
    assert {op.result.name for op in spec.operations if op.name == "peek"} == {"Key", "Value"}


def test_a_stored_tree_is_not_used_for_other_text_or_when_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "cache_folder", lambda: tmp_path)
    path = str(resources.folder("specs") / "any.congu")

    def name_in(text):
        return tree_of(Source(path, text)).specifications[0].name.text

    for name in ("One", "One", "Other"):
        assert name_in(f"specification {name} end specification") == name
    (tmp_path / "any.congu.pickle").write_bytes(b"cut short")
    assert name_in("specification Other end specification") == "Other"

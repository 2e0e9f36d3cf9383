"""State specs as a Python programmer first writes them, held to ordinary classes."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest

from gent.analysis.analyse import analyse
from gent.common.errors import GentError, Source
from gent.engine import matches
from gent.language.spec.checker import load
from specs import changed

BRIEF = ("-x", "-k", "not large and not tours and not steered")


def spec_of(entries, state="n: int = 0;", more=""):
    return f"specification It[Job]\nstate {state}\noperations\n{entries}\nend specification {more}"


def run(project, spec, source):
    project.write("it.py", source)
    return project.run(str(project.compile(spec, "it.It").path), *BRIEF)


def rerun(project, source):
    project.write("it.py", source)
    failure = project.run(*BRIEF).first_failure
    assert "not seen to fail" not in failure
    return failure


def test_a_tie_may_go_either_way_only_where_floats_are_inexact(project):
    entry = "percent(A, B: int) requires B > 0 returns round(real(A) / B * 100);"
    spec = spec_of(entry, more="refinement It int in [1, 8, 23, 40]; end refinement")
    source = "class It:\n def percent(s, a, b): return round(a / b * 100)"
    run(project, spec, source).assert_passed()
    half_up = changed(source, "round(a / b * 100)", "int(a / b * 100 + 0.5)")
    assert "(1, 8) gave 13, expected 12" in rerun(project, half_up)


def test_a_parameter_is_bound_by_its_name(project):
    spec = spec_of("new make(StepSize: int) do n := StepSize; get(N: int, Double: bool = false) "
                   "returns 2 * N when Double else N + n;", "n: int;")  # fmt: skip
    source = """
    class It:
        def __init__(s, *, step_size): s.n = step_size
        def get(s, n, other=None, double=False): return 2 * n if double else n + s.n
    """
    run(project, spec, source).assert_passed()
    assert "double=True) gave" in rerun(project, changed(source, "2 * n", "3 * n"))


def test_what_needs_an_unbound_argument_is_not_run_and_not_impossible(project):
    spec = spec_of("""
        set(On: bool = false) do n := 1 when On else 0;
        get(X: int = 0) if n = 1 returns 1 otherwise if X != X returns 2 otherwise returns 0;""")
    project.write("it.py", "class It:\n def set(s, *, flag=0): pass\n def get(s): return 5")
    result = project.compile(spec, "it.It")
    impossible = [each.formula for each in result.goals if each.status == "impossible"]
    assert any("X != X" in each for each in impossible)
    assert "case 1: n = 1" not in impossible
    assert "case 1: n = 1" in [each.formula for each in result.goals]
    assert "not run: it needs an argument that no line gives" in result.text
    assert "<name>=on" in result.text
    assert "requires" not in result.text + project.run(*BRIEF).first_failure


def test_a_tuple_stands_for_a_record_at_any_depth(project):
    spec = spec_of("""
        one(N: int) returns (N, [N]) when N > 0 else None;
        all(N: int) returns {"a": [(N, [1])]};""")
    source = """
    from dataclasses import dataclass
    @dataclass
    class Pair:
        first: int
        rest: tuple
    class It:
        def one(s, n): return Pair(n, (n,)) if n > 0 else None
        def all(s, n): return {"a": (Pair(n, (1,)),)}
    """
    run(project, spec, source).assert_passed()
    assert "assert gent.matches(i.all(" in rerun(project, changed(source, "n, (1,)", "1, (n,)"))


def test_the_fields_of_each_kind_of_record_are_read_in_order():
    @dataclass(slots=True)
    class Named:
        a: int
        b: int = field(kw_only=True)

    class Slotted:
        __slots__ = ("_cache", "a", "b")

        def __init__(self):
            self.a, self.b = 1, 2

    for record in (Named(1, b=2), Slotted(), SimpleNamespace(a=1, b=2)):
        assert matches([record], {(1, 2)})
        assert not any(matches(record, each) for each in [(2, 1), (1,), (1, 2, 3), None])


def test_local_names_discard_and_an_empty_case_and_a_failure_quotes_one_case(project):
    spec = spec_of(
        """put(J: Job, N: int) let Old = d.get(J, 0), New = Old + N
             if N < 0 raises ValueError
             otherwise if N > 0 returns New do d[J] := New
             otherwise;
           drop(Js: set[Job], J: Job) if J in Js do discard d[J] otherwise;
           size() returns len(d);""",
        "d: dict[Job, int] = {};",
    )
    source = """
    class It:
        def __init__(s): s.d = {}
        def put(s, j, n):
            if n < 0: raise ValueError
            if n: s.d[j] = s.d.get(j, 0) + n; return s.d[j]
        def drop(s, js, j): j in js and s.d.pop(j, None)
        def size(s): return len(s.d)
    """
    run(project, spec, source).assert_passed()
    failure = rerun(project, changed(source, "return s.d[j]", "return n"))
    assert "\nput(J, N) ... otherwise if N > 0 returns New changes d  (spec.congu:6)\n" in failure
    assert "ValueError" not in failure
    failure = rerun(project, changed(source, "j in js and", "js and"))
    assert "\ndrop(Js, J) ... otherwise  (spec.congu:8)\n" in failure
    assert "if J in Js" not in failure


def test_a_container_is_named_after_its_items_sort(project):
    spec = spec_of("add(Js: set[Job]) do n := len(Js);")
    project.write("it.py", "class It:\n n = 0\n def add(s, js): s.n = len(js)")
    ran = project.pytester.runpytest(project.compile(spec, "it.It").path, "-k", "short")
    assert "a few values of set[Job]" in ran.stdout.str()


def test_a_plain_attribute_stands_for_a_method_only_as_a_setting(project):
    lines = """refinement It optional limit(x) is x.most(); optional level(x) is x.count();
        optional limit, level; end refinement"""
    entries = "new make(N: int) do m := N; up() do n := 1; limit() returns m; level() returns n;"
    source = """
    class It:
        def __init__(s, most): s.most, s.count = most, "stale"
        def up(s): pass
    """
    run(project, spec_of(entries, "m: int; n: int = 0;", lines), source).assert_passed()
    assert "i.most gave" in rerun(project, changed(source, "= most,", "= most + 1,"))


def test_an_operator_that_z3_cannot_read_makes_no_goal_impossible():
    entries = """
        root(X: real) requires X >= 0 if sqrt(X) = 1234.5 returns 1 otherwise;
        cents(X: real) if round(X, 2) = 1234.57 returns 1 otherwise;
        best(XS: list[int]) if len(XS) > 0 and max(XS, key=abs) = -98765 returns 1 otherwise;"""
    analysis = analyse(load(Source("it.congu", spec_of(entries))))
    for goal, verdict in analysis.verdicts.items():
        assert verdict.status != "impossible" or "len(XS)" in goal.formula
        assert verdict.status != "impossible" or goal.cases != range(1)


def test_a_tie_among_a_sets_items_is_explained():
    spec = spec_of("best(S: set[int]) requires len(S) > 0 returns max(S, key=lambda X: X % 2);")
    with pytest.raises(GentError, match="Two items have the same key"):
        analyse(load(Source("it.congu", spec)))

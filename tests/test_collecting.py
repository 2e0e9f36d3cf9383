"""`gent.tests` in an ordinary test file, and the cache of compiled suites."""

import pytest

import gent
from gent import api
from specs import STACK, STACK_CLASS, changed

TEST_FILE = """
    import gent, pytest

    def make():
        class Local(list):
            def pop(self): return super().pop(0)
        return Local

    class Right(list):
        def __init__(self, room): assert room == 7

    @pytest.fixture
    def room(): return 7

    TestLocal = pytest.mark.wrong(gent.tests("stack", make(), depth="quick"))
    TestRight = gent.tests(
        "specs/mine.congu", Right, bind=["fixture room", "make() is Impl(room)"], depth="quick"
    )
"""


@pytest.fixture
def suites(project):
    project.write("tests/test_mine.py", TEST_FILE)
    project.write(
        "tests/specs/mine.congu", "specification Mine[Element] extends stack end specification"
    )
    project.write("pytest.ini", "[pytest]\nmarkers = wrong")
    return project


def test_fixtures_marks_and_selection_work_and_nothing_is_written(suites):
    before = set(suites.path.rglob("*"))
    suites.run("-m", "not wrong").assert_passed()
    failed = suites.run("-m", "wrong", "-k", "pop_after_push or life").failed
    assert "s.pop() gave 0, expected 1" in failed["TestLocal.test_life_cycle"]
    assert set(suites.path.rglob("*")) == before


def test_it_has_the_tests_of_the_committed_file_and_runs_under_xdist(suites):
    count = api.render(api.Job("stack", "list")).tests
    arguments = ["-p", "xdist", "-n", "2", "--import-mode=importlib", "-m", "not wrong"]
    suites.pytester.runpytest_subprocess(*arguments).assert_outcomes(passed=count)


def test_a_misspelt_keyword_is_named():
    with pytest.raises(gent.GentError, match="Did you mean `bind`"):
        gent.tests("stack", list, binds=[])


def test_a_suite_is_compiled_again_only_if_its_spec_or_its_class_has_changed(project, monkeypatch):
    project.write("stack.py", STACK_CLASS)
    first = project.compile(STACK, "stack.Stack")
    with monkeypatch.context() as patch:
        patch.setattr("gent.analysis.analyse.analyse", None)
        assert project.compile(STACK, "stack.Stack").files == first.files
    assert (
        "[top]"
        in project.compile(changed(STACK, "peek(push", "[top] peek(push"), "stack.Stack").text
    )
    project.write("stack.py", changed(STACK_CLASS, "def peek", "def get_peek"))
    assert "get_peek" in project.compile(STACK, "stack.Stack").text

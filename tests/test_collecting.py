"""`gent.tests` in an ordinary test file, and the cache of compiled suites."""

import subprocess
import sys

import pytest
from conftest import ROOT

import gent
from gent import api
from gent.common import process
from gent.tools import unchanged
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


def test_the_program_does_a_job_again_only_if_something_that_it_read_has_changed(
    project, monkeypatch
):
    monkeypatch.setattr(process, "is_gents_own", True)
    monkeypatch.setattr(sys, "addaudithook", (hooks := []).append)  # A real one would stay.
    project.write("src/stack.py", STACK_CLASS)
    data, job = project.write("data.json", "1"), api.Job("stack", "stack.Stack", root=project.path)

    def make():
        hooks[-1]("open", (data, "r", 0))
        return api.Result(project.path / "test_stack.py", "text", [], 0, {}, ())

    def is_spared(change):
        unchanged.remembering(job, make)
        change()
        unchanged._status.cache_clear()
        unchanged._listing.cache_clear()
        return unchanged.earlier_result(job) is not None

    assert is_spared(lambda: project.write("test_other.py", ""))
    assert not is_spared(lambda: data.write_text("22"))
    assert not is_spared(lambda: project.write("stack.py", ""))  # It hides the one in src/.
    assert not is_spared(lambda: monkeypatch.setenv("SETTING", "1"))


def test_check_notices_each_change_after_a_run_that_was_spared(project, monkeypatch):
    def check(*option):
        command = [sys.executable, "-m", "gent", "compile", "spec.congu", "--impl", "stack.Stack"]
        return subprocess.run([*command, *option], capture_output=True, text=True)

    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    project.write("stack.py", "from base import Stack\nprint('imported')")
    base, spec = project.write("base.py", STACK_CLASS), project.write("spec.congu", STACK)
    assert "imported" in check().stdout
    assert check("--check").stdout == "1 suite up to date\n"
    for path, old, new in (
        (project.path / "_gent/engine/running.py", "import", "import "),
        (base, "def peek", "def get_peek"),
        (spec, "peek(push", "[top] peek(push"),
    ):
        path.write_text(path.read_text().replace(old, new))
        assert "is stale" in check("--check").stdout and check().returncode == 0

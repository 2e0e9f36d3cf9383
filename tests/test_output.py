"""The emitted file is plain, steady, and safe from the user's text."""

import ast
import os
import re
import subprocess
import sys
import tomllib
from dataclasses import replace
from importlib.util import resolve_name

import pytest
from conftest import ROOT
from test_binding import MAXIMA_CLASS

from gent import api
from gent.common.errors import GentError
from gent.common.files import MARKER
from gent.engine import VERSION
from gent.suite.support import imported
from specs import MAXIMA, STACK, STACK_CLASS, changed

OPTIONAL = {"hypothesis", "time_machine"}  # Imported only by suites that ask for them.


def test_the_same_bytes_under_any_hash_seed(project):
    project.write("maxima.py", MAXIMA_CLASS)
    project.write("spec.congu", MAXIMA)
    for arguments in (["spec.congu", "--impl", "maxima.Maxima"], ["mutable_set", "--impl", "set"]):
        command = [sys.executable, "-m", "gent", "compile", *arguments, "-o"]
        for seed in "12":
            variables = {"PYTHONHASHSEED": seed, "PYTHONPATH": str(ROOT), "GENT_CACHE": "0"}
            output = f"{seed}/test_it.py"
            subprocess.run(
                [*command, output], env=os.environ | variables, check=True, capture_output=True
            )
        one, other = (
            {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.py")}
            for folder in (project.path / "1", project.path / "2")
        )
        assert one == other


def test_only_pytest_the_standard_library_and_the_users_code_are_imported(project):
    project.write("stack.py", STACK_CLASS)
    text = "\n".join(project.compile(STACK, "stack.Stack").files.values())
    imports = [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Import | ast.ImportFrom)]
    absolute = [each for each in imports if not getattr(each, "level", 0)]
    modules = {(getattr(n, "module", None) or n.names[0].name).partition(".")[0] for n in absolute}
    assert modules - sys.stdlib_module_names - OPTIONAL == {"pytest", "stack"}
    assert str(project.path) not in text


def test_the_seed_varies_the_search_and_the_depth_scales_it(project):
    def walks(**options):
        project.compile("stack", "list", **options)
        printed = project.pytester.runpytest("-k", "walks").stdout.str()
        return int(re.search(r"walks of ([\d,]+) calls", printed)[1].replace(",", ""))

    assert walks(depth="quick") == walks(depth="quick") != walks(depth="quick", seed=1)
    assert walks(depth="normal") > 3 * walks(depth="quick")


def test_a_comment_in_a_spec_changes_one_line_of_the_model_file(project):
    project.write("stack.py", STACK_CLASS)
    before = project.compile(STACK, "stack.Stack")
    after = project.compile(f"// A comment.\n{STACK}", "stack.Stack")
    assert before.text == after.text
    old, new = (
        {line for text in e.files.values() for line in text.splitlines()} for e in (before, after)
    )
    assert len(new - old) == 1


@pytest.mark.parametrize("mode", ["prepend", "append", "importlib"])
def test_suites_in_two_folders_run_under_each_import_mode(project, mode):
    for folder, spec, impl in (("a", "stack", "list"), ("b", "queue", "collections.deque")):
        project.write(f"{folder}/__init__.py", "")
        project.compile(spec, impl, output=project.path / folder / "test_it.py")
    assert len(project.run(f"--import-mode={mode}", "-k", "life_cycle").passed) == 2


def test_check_covers_every_file_and_an_old_engine_file_goes(project):
    job = api.Job("stack", "list", project.path / "test_it.py")
    api.compile(job)
    engine = project.path / "_gent" / "engine"
    (engine / "running.py").write_text(f"{MARKER}\n")
    (engine / "gone.py").write_text(f"{MARKER}\n")
    (engine / "mine.py").write_text("# Mine.\n")
    assert api.verify(job).changed and api.compile(job).changed and not api.verify(job).changed
    assert (engine / "mine.py").exists() and not (engine / "gone.py").exists()


def test_a_folder_has_the_parts_of_the_engine_that_its_suites_use(project):
    def parts():
        return {each.stem for each in (project.path / "_gent" / "engine").rglob("*.py")}

    plain = api.Job("stack", "list", project.path / "test_plain.py", depth="quick")
    threads = api.Job("stack", "list", project.path / "test_more.py", threads=2)
    like = api.Job(None, "collections.UserList", project.path / "test_more.py", like="list")
    api.compile(plain)
    few = parts()
    assert "onward" in few and few.isdisjoint(["threads", "likes", "contracts", "temporal"])
    for job, part in ((threads, "threads"), (like, "likes")):
        api.compile(job)
        assert not api.compile(plain).changed and not api.verify(job).changed
        assert parts() & {"threads", "likes"} == {part}
    api.compile(replace(plain, output=like.output))
    assert parts() == few


def test_each_import_of_the_engine_is_seen_by_the_choice_of_its_parts():
    for path in (ROOT / "gent" / "engine").rglob("*.py"):
        text, package = path.read_text(), ".".join(path.relative_to(ROOT / "gent").parent.parts)
        tree = ast.parse(text)
        tree.body = [e for e in tree.body if not ast.unparse(e).startswith("if TYPE_CHECKING")]
        needed = {
            resolve_name("." * node.level + (node.module or ""), package)
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom) and node.level
        }
        left = needed - set(imported(text, package))
        assert all(each.startswith("engine.overlap") for each in left), path
        assert not left or path.name == "testing.py"


def test_a_users_file_in_the_support_folder_is_kept(project):
    mine = project.write("_gent/__init__.py", "# Mine.\n")
    with pytest.raises(GentError, match="gent did not write it"):
        project.compile("stack", "list")
    assert mine.read_text() == "# Mine.\n" and not (project.path / "test_suite.py").exists()


def test_parts_from_two_versions_are_an_error(project):
    result = project.compile("stack", "list")
    result.path.write_text(changed(result.text, f'version="{VERSION}"', 'version="0.1.9"'))
    printed = project.pytester.runpytest().stdout.str()
    assert "written by gent 0.1.9" in printed and "Compile every suite in this folder" in printed


def test_the_engine_has_the_version_of_the_package():
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == VERSION


@pytest.mark.parametrize(
    ("spec", "impl"), [("mutable_sequence", "list"), ("bag", "odd_classes.ShuffledBag")]
)
def test_a_file_is_short_with_one_path_through_each_checker_and_every_goal_is_accounted_for(
    spec, impl
):
    result = api.render(api.Job(spec, impl))
    assert len(result.text.splitlines()) <= 800
    tests = {
        each.name: each for each in ast.parse(result.text).body if isinstance(each, ast.FunctionDef)
    }
    assert not any(isinstance(node, ast.If) for each in tests.values() for node in ast.walk(each))
    witnessed = {goal.id for goal in api.goals(spec) if goal.status == "witnessed"}
    assert witnessed == result.tested_by.keys() ^ result.not_run.keys()
    assert set(result.tested_by.values()) <= tests.keys()
    assert "no test was made for it" not in result.not_run.values()


def test_a_new_axiom_leaves_the_other_tests_as_they_were(project):
    project.write("stack.py", STACK_CLASS)
    before = project.compile(STACK, "stack.Stack").text.splitlines()
    longer = changed(STACK, "end spec", "peek(pop(push(push(S, E), E))) = E;\nend spec")
    assert set(before) <= set(project.compile(longer, "stack.Stack").text.splitlines())


def test_a_file_that_gent_did_not_write_is_kept(project):
    project.write("stack.py", STACK_CLASS)
    mine = project.write("test_suite.py", "# Mine.\n")
    with pytest.raises(GentError, match="gent did not write it"):
        project.compile(STACK, "stack.Stack")
    assert mine.read_text() == "# Mine.\n"


def test_an_interrupt_leaves_the_old_file_and_no_other(project, monkeypatch):
    project.write("stack.py", STACK_CLASS)
    old = project.compile(STACK, "stack.Stack", depth="quick").text

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("pathlib.Path.replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        project.compile(STACK, "stack.Stack", seed=1)
    assert (project.path / "test_suite.py").read_text() == old
    assert not list(project.path.glob("*.tmp"))


@pytest.mark.parametrize(
    "renaming",
    [
        {
            "push": "lambda",
            "pop": "del",
            "peek": "request",
            "empty": "list",
            "S": "class",
            "E": "None",
        },
        {
            "push": "select",
            "pop": "store",
            "peek": "ite",
            "S": "assert",
            "E": "request",
            "Stack": "Term",
        },
        {"push": "empilé", "pop": "取出", "peek": "ﬁrst", "S": "Σ", "E": "σ", "Element": "Élément"},
        {
            "push": "doIt",
            "pop": "do_it",
            "peek": "play",
            "empty": "suite",
            "make": "build",
            "Stack": "Run",
        },
        {
            "push": "test_it",
            "pop": "setup_module",
            "peek": "pytestmark",
            "Element": "Mock",
            "S": "s",
            "E": "S",
        },
    ],
    ids=["python", "smt", "unicode", "harness", "pytest"],
)
def test_any_names_work(project, renaming):
    spec = re.sub(r"\w+", lambda word: renaming.get(word[0], word[0]), STACK)
    push, pop, peek, empty = (renaming.get(each, each) for each in ("push", "pop", "peek", "empty"))
    kind = renaming.get("Stack", "Stack")
    project.write("stack.py", STACK_CLASS.replace("Stack", kind))
    lines = [f"{push}(s, e) does s.push(e)", f"{pop}(s) does s.pop()", f"{peek}(s) is s.peek()"]
    path = project.write('it\'s """ a \\N spec.congu', spec)
    outcome = project.test(
        path, f"stack.{kind}", bind=[*lines, f"{empty}(s) is not s"], depth="quick"
    )
    outcome.assert_passed()

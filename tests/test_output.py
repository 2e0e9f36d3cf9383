"""The emitted file is plain, steady, and safe from the user's text."""

import ast
import os
import re
import subprocess
import sys

import pytest
from conftest import ROOT
from test_binding import MAXIMA_CLASS

from gent.common.errors import GentError
from specs import MAXIMA, STACK, STACK_CLASS, changed


def test_the_same_bytes_under_any_hash_seed(project):
    project.write("maxima.py", MAXIMA_CLASS)
    project.write("spec.congu", MAXIMA)
    for arguments in (["spec.congu", "--impl", "maxima.Maxima"], ["mutable_set", "--impl", "set"]):
        command = [sys.executable, "-m", "gent", "compile", *arguments, "--depth", "quick", "-o"]
        for seed in "12":
            environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(ROOT)}
            subprocess.run(
                [*command, f"{seed}.py"], env=environment, check=True, capture_output=True
            )
        assert (project.path / "1.py").read_bytes() == (project.path / "2.py").read_bytes()


def test_only_pytest_the_standard_library_and_the_users_code_are_imported(project):
    project.write("stack.py", STACK_CLASS)
    text = project.compile(STACK, "stack.Stack").text
    imports = [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Import | ast.ImportFrom)]
    modules = {(getattr(n, "module", None) or n.names[0].name).partition(".")[0] for n in imports}
    assert modules - sys.stdlib_module_names == {"pytest", "stack"}
    assert str(project.path) not in text


def test_the_seed_varies_histories_and_the_depth_scales_them(project):
    project.write("stack.py", STACK_CLASS)
    sizes = [
        len(project.compile(STACK, "stack.Stack", depth=d).text)
        for d in ("quick", "normal", "thorough")
    ]
    assert sizes == sorted(set(sizes))
    project.run().assert_passed()
    assert (
        project.compile(STACK, "stack.Stack", seed=1).text
        != project.compile(STACK, "stack.Stack").text
    )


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
        project.compile(STACK, "stack.Stack")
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

"""An emitted file fits a strict project untouched."""

import difflib
import getpass
import os
import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from gent import api

ROOT = Path(__file__).parent.parent
STACK = api.show("stack")


@pytest.mark.parametrize(
    "settings",
    ["", 'line-length = 79\nformat.quote-style = "single"\nlint.select = ["ALL"]'],
    ids=["default", "every rule"],
)
def test_ruff_has_nothing_to_say(project, settings):
    project.write("ruff.toml", settings)
    path = project.compile(
        "stack", "collections.deque", output=project.path / "tests/test_it.py"
    ).path.parent
    for command in (["check"], ["format", "--check"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--no-cache", path]
        done = subprocess.run(ruff, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout


def test_it_passes_backwards_and_under_xdist_with_warnings_as_errors(project):
    result = project.compile("stack", "collections.deque", depth="quick")
    project.write("conftest.py", "def pytest_collection_modifyitems(items): items.reverse()")
    strict = ("-W", "error", "--strict-markers")
    assert len(project.run(*strict).passed) == result.tests
    spread = project.pytester.runpytest_subprocess(*strict, "-p", "xdist", "-n", "2")
    spread.assert_outcomes(passed=result.tests)


def test_it_is_the_same_anywhere(project):
    spec = project.write("here/spec.congu", STACK)
    text = project.compile(spec, "list").text
    elsewhere = project.write("elsewhere/spec.congu", STACK).parent
    command = [
        sys.executable,
        "-m",
        "gent",
        "compile",
        "spec.congu",
        "--impl=list",
        "-o",
        "test_suite.py",
    ]
    variables = os.environ | {"PYTHONHASHSEED": "7", "GENT_CACHE": "0", "PYTHONPATH": str(ROOT)}
    subprocess.run(command, cwd=elsewhere, env=variables, check=True, capture_output=True)
    assert (elsewhere / "test_suite.py").read_text(encoding="utf-8") == text
    today = datetime.now(UTC).date().isoformat()
    for detail in (project.path, ROOT, sys.prefix, today, f"/{getpass.getuser()}"):
        assert str(detail) not in text


def test_one_more_axiom_makes_a_small_diff_and_moves_no_test_id(project):
    def compiled(spec):
        text = project.compile(spec, "list").text
        recorder = project.pytester.inline_run("--collect-only", "-q")
        return text.splitlines(), {c.item.name for c in recorder.getcalls("pytest_itemcollected")}

    lines, ids = compiled(STACK)
    more_lines, more_ids = compiled(
        STACK.replace("size(make()) = 0;", "size(make()) = 0; isEmpty(make());")
    )
    changes = [each for each in difflib.unified_diff(lines, more_lines) if re.match("[-+]", each)]
    assert ids < more_ids
    assert len(changes) < 30

"""`gent test` and `gent report` under a project's settings, and when they are terminated."""

import os
import signal
import sys
from pathlib import Path

import pytest
from test_cli import DOOR, STACKS, files, gent, gent_test, start

from gent import api
from gent.tools.running import summary
from gent.tools.running.culprits import culprit
from gent.tools.running.model import Outcome

# Says which process it is when `peek` is called, and then waits.
WAITS = """
    import os, time

    PIPE = os.open({pipe!r}, os.O_RDWR)

    class Stack(list):
        push = list.append

        def peek(self):
            os.write(PIPE, b"%d\\n" % os.getpid())
            time.sleep(600)
"""


@pytest.mark.parametrize(
    "plugins", ["-p no:xdist -p no:pytest_cov", "-p xdist -p pytest_cov -p pytest_timeout"]
)
def test_settings_for_the_whole_run_are_left_out(project, plugins):
    project.write("stacks.py", STACKS)
    options = "-xq -n auto --dist=worksteal --cov --cov-report xml --junitxml=out.xml"
    settings = "log_file = run.log\ntimeout = 600\ntimeout_method = thread"
    project.write("pytest.ini", f"[pytest]\naddopts = {plugins} {options}\n{settings}")
    before = files(project)
    status, printed = gent_test("stack", "--impl=stacks.Wrong", "--timeout=30")
    assert status == 1, printed
    assert "To reproduce:" in printed and "stopping after" not in printed
    assert files(project) == before


def test_a_lone_surrogate_reaches_the_report_as_an_escape(project):
    project.write(
        "stacks.py", STACKS.replace("return self.items.pop()", r"raise OSError('\udcff')")
    )
    report = api.report(api.Job("stack", "stacks.Stack", depth="quick"), "page.html")
    assert report.failed
    assert r"\udcff" in report.path.read_text(encoding="utf-8")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("command", ["test", "report", "test -- -p xdist -n 1", "compiling"])
def test_sigterm_leaves_no_child_and_no_folder(project, tmp_path, command):
    pipe, temporary = tmp_path / "pipe", tmp_path / "temporary"
    os.mkfifo(pipe)
    temporary.mkdir()
    source = WAITS.format(pipe=str(pipe))
    if command == "compiling":
        command, source = "test", f"{source}\n    Stack().peek()"
    project.write("waits.py", source)
    name, *rest = command.split()
    arguments = (name, "stack", "--impl=waits.Stack", "--depth=quick", *rest)
    process = start("-m", "gent", *arguments, variables={"TMPDIR": str(temporary)})
    with open(os.open(pipe, os.O_RDWR)) as said:
        waiting = int(said.readline())
    process.terminate()
    process.communicate(timeout=60)
    assert process.returncode == -signal.SIGTERM
    assert not is_running(waiting)
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    ("headline", "blamed"),
    [
        ("s.peek() gave 1, expected 3", "peek"),
        ("await t.put('a b', [1, 2]) raised KeyError('a b')", "put"),
        ("len(s) gave 0, expected 1", "len"),
        ("list(m.keys()) gave [], expected [A]", "keys"),
        ("s.top gave None", "top"),
        ("A in s gave False", "In"),
        ("m[A] gave 1", "Subscript"),
        ("m[A] = B did not return within 3 s", "Assign"),
        ("s == t is false", "Eq"),
        ("the fixture failed", "the fixture failed"),
    ],
)
def test_a_headline_names_its_culprit(headline, blamed):
    assert culprit(headline) == blamed


def test_one_broken_function_does_not_hide_another():
    def failure(test, headline, calls):
        return Outcome(test, "failed", f"{headline}\n\nTo reproduce:\n" + "    call()\n" * calls)

    peeks = [failure(f"test_peek[{n}]", f"s.peek() gave {n}", n) for n in range(40, 1, -1)]
    size = failure("test_size", "len(s) gave 0", 90)
    assert summary.simplest_by_culprit([*peeks, size]) == [peeks[-1], size]
    assert next(summary.other_failures([*peeks, size])).endswith("simplest 2 of 40 failures, in:")


def test_several_graphs_are_one_mermaid_diagram(project):
    project.write("door.congu", DOOR.replace("[shut]", "[first] open; [shut]"))
    lines = gent("states", "door.congu", "--format", "mermaid").stdout.splitlines()
    assert [each for each in lines if not each.startswith(" ")] == ["stateDiagram-v2"]
    assert [each for each in lines if each.endswith("{")] == ["  state g0 {", "  state g1 {"]
    declared = [each.split()[-1] for each in lines if '" as ' in each]
    assert len(declared) == len(set(declared))

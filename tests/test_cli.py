import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from gent.api.workers import Worker
from gent.cli import main, terminal

ROOT = Path(__file__).parent.parent

STACKS = """
    class Stack:
        def __init__(self):
            self.items = []

        def push(self, e):
            self.items.append(e)

        def pop(self):
            return self.items.pop()

        def peek(self):
            return self.items[-1]

        def __len__(self):
            return len(self.items)

        def unused(self):
            return 0

    class Wrong(Stack):
        def peek(self):
            return self.items[0]

    class Hangs(Stack):
        def peek(self):
            while len(self) == 2:
                pass
            return self.items[-1]
"""

DOOR = """
    specification Door
      sorts Door
      constructors
        make: --> Door;
        open, close: Door -->? Door;
      properties
        [shut] always (open implies eventually close);
    end specification
"""


def gent(*arguments, **options):
    return CliRunner().invoke(main, arguments, "", catch_exceptions=False, **options)


def start(*arguments, variables=(), **options):
    """gent in a process of its own, as a user has it."""
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | dict(variables)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([sys.executable, *arguments], env=environment, text=True, **streams)


def gent_test(*arguments, **options):
    process = start("-m", "gent", "test", *arguments, "--depth=quick", **options)
    printed = "".join(process.communicate())
    return process.returncode, printed


def files(project):
    return {path for path in project.path.rglob("*") if path.is_file()}


def test_every_help_page_has_examples():
    for command in [(), *((name,) for name in main.commands)]:
        assert "Examples:\n    gent " in gent(*command, "--help").output
    assert gent("--version").output.startswith("gent, version ")


def test_help_and_a_syntax_error_load_no_heavy_library(project):
    project.write("bad.congu", "specification oops (")
    script = """if True:
        import sys
        from gent.cli import main
        for arguments in ("--help", "compile bad.congu", "check bad.congu", "report bad.congu"):
            main(arguments.split(), standalone_mode=False)
        print("loaded:", sorted({"z3", "jinja2", "pytest", "coverage"} & {*sys.modules}))
    """
    output, errors = start("-c", script).communicate()
    assert "loaded: []" in output
    assert errors.count("bad.congu:1:20: error") == 3


@pytest.mark.parametrize(
    ("words", "offered"),
    [("test mutable_s", "mutable_set"), ("show sta", "stack"), ("check mi", "mine.congu")],
)
def test_completion(project, words, offered):
    project.write("mine.congu", "")
    variables = {
        "_GENT_COMPLETE": "bash_complete",
        "COMP_WORDS": f"gent {words}",
        "COMP_CWORD": "2",
    }
    assert f"plain,{offered}\n" in gent(env=variables, prog_name="gent").output


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("show stak", "Did you mean `stack`?"),
        ("goals missing.congu", "there is no file or library spec"),
        ("compile stack --impl nowhere.Stack", "cannot import `nowhere.Stack`"),
        ("compile stack --impl list -o mine.py", "gent did not write it"),
        ("compile stack --impl list -o .", "cannot write"),
        ("compile --impl list", "--impl needs a SPEC"),
        ("report stack --impl list -o mine.py", "gent did not write it"),
        ("contracts nowhere", "cannot import `nowhere`"),
        ("contracts mine --run -o test_mine.py", "--run writes no file"),
        ("contracts mine --cov", "--cov needs --run"),
        ("contracts mine yours", "Name one MODULE"),
        ("test stack --impl list --timeout 0", "--timeout"),
        ("init list -o mine.py", "mine.py already exists"),
        ("init list --extends stak", "Did you mean `stack`?"),
        ("init collections", "Name one of its classes"),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(project, command, message):
    mine = project.write("mine.py", "precious = 1")
    result = gent(*command.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert files(project) == {mine}
    assert mine.read_text() == "precious = 1"


def test_check_reports_every_spec_and_warnings_exit_0(project):
    gap = "specification Gap sorts Gap constructors make: --> Gap; observers size: Gap --> int;"
    project.write("gap.congu", f"{gap} end specification")
    project.write("bad.congu", "specification oops (")
    result = gent("check", "bad.congu", "gap.congu", "missing.congu")
    assert result.exit_code == 2
    assert "3 specs checked: 2 errors, 1 warning" in result.stdout
    assert "gap.congu:1:" in result.stderr
    assert gent("check", "gap.congu").exit_code == 0


def test_goals_as_json():
    goals = json.loads(gent("goals", "stack", "--json").stdout)["goals"]
    assert {"id", "line", "formula", "kind", "status"} <= goals[0].keys()
    assert {goal["status"] for goal in goals} == {"witnessed", "impossible"}


def test_states_draws_the_monitors(project):
    project.write("door.congu", DOOR)
    drawn = gent("states", "door.congu", "--format", "dot").stdout
    assert 'digraph "[shut] always' in drawn


def test_list_says_what_each_spec_is():
    assert all(len(line.split()) > 2 for line in gent("list").stdout.splitlines())


def test_compile_says_how_to_run_a_file_that_pytest_could_not_import(project):
    project.write("src/stacks.py", STACKS)
    command = ("compile", "stack", "--impl=stacks.Stack", "--depth=quick")
    assert "PYTHONPATH=src pytest test_stack.py" in gent(*command).output
    project.write("pytest.ini", "[pytest]\npythonpath = src")
    assert "PYTHONPATH" not in gent(*command).output


def test_a_run_has_the_projects_fixtures_and_settings_and_leaves_nothing(project):
    project.write("src/stacks.py", STACKS)
    project.write("conftest.py", "import pytest\n@pytest.fixture\ndef clock(): return 1")
    project.write("tests/conftest.py", "import pytest\n@pytest.fixture\ndef db(clock): return 1")
    project.write("tests/check_mine.py", "def check_mine(): assert False")
    project.write(
        "pytest.ini",
        """
        [pytest]
        addopts = -p xdist -n 2 -p pytest_cov --cov=stacks --cov-fail-under=100 --strict-config -v
        python_files = check_*.py
        python_functions = check_*
        filterwarnings = error
        """,
    )
    before = files(project)
    arguments = ("stack", "--impl=stacks.Stack", "--bind=fixture db", "--cov")
    status, printed = gent_test(*arguments, variables={"PYTHONDONTWRITEBYTECODE": ""})
    assert status == 0, printed
    assert f"{Path('tests/test_stack.py')} ...." in printed
    assert "lines missed: 19, 23, 27-29" in printed
    assert files(project) == before


def test_a_run_shows_only_the_simplest_failure(project):
    folder = project.write("café [1]/stacks.py", STACKS).parent
    status, printed = gent_test("stack", "--impl=stacks.Wrong", cwd=folder)
    assert status == 1
    assert printed.count("To reproduce:") == 1
    assert printed.count("s.push(") == 2
    assert len(printed.splitlines()) < 35


def test_contracts_run_in_one_command_and_leave_nothing(project):
    source = """
        from icontract import ensure

        @ensure(lambda result: result >= 0)
        def distance(a: int, b: int) -> int:
            return a - b if a > b or a == 777 else b - a
    """
    module = project.write("maths.py", source)
    process = start("-m", "gent", "contracts", "maths", "--run")
    printed = "".join(process.communicate())
    assert process.returncode == 1
    assert "test_distance[777," in printed and "result >= 0" in printed
    assert files(project) == {module}


def test_a_library_spec_needs_no_parser_once_it_has_been_read():
    script = "import sys, gent; gent.api.check('stack'); print('lark' in sys.modules)"
    assert [start("-c", script).communicate()[0] for _ in range(2)][-1] == "False\n"


def test_a_call_that_hangs_fails_its_test(project):
    project.write("stacks.py", STACKS)
    status, printed = gent_test("stack", "--impl=stacks.Hangs", "--timeout=0.5")
    assert status == 1
    assert "s.peek() did not return within 0.5 s" in printed


def test_a_run_counts_inconclusive_tests_and_says_when_nothing_else_ran(project):
    project.write("stacks.py", STACKS)
    project.write(
        "conftest.py",
        "import pytest\ndef pytest_runtest_call(): pytest.skip('inconclusive: it is locked')",
    )
    status, printed = gent_test("stack", "--impl=stacks.Stack")
    assert status == 1
    assert " tests inconclusive:\n  it is locked (" in printed
    assert "Nothing was checked" in printed


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal to a process group")
@pytest.mark.parametrize("command", ["compile", "test stack --impl slow.Stack"])
def test_ctrl_c_leaves_no_file_and_no_process(project, command):
    project.write("slow.py", "import time\nprint('importing', flush=True)\ntime.sleep(600)")
    project.write("pyproject.toml", '[[tool.gent.suites]]\nspec = "stack"\nimpl = "slow.Stack"')
    before = files(project)
    # A shell's background job inherits a SIGINT that is ignored.
    script = (
        "import signal as s, gent.cli as g; s.signal(s.SIGINT, s.default_int_handler); g.main()"
    )
    process = start("-c", script, *command.split(), start_new_session=True)
    assert process.stdout.readline() == "importing\n"
    os.killpg(process.pid, signal.SIGINT)
    # This returns only when the worker too has let go of the pipes.
    assert process.communicate(timeout=60) == ("", "\ninterrupted\n")
    assert process.returncode == 130
    assert files(project) == before


def test_a_closed_pipe_gives_no_traceback():
    process = start("-m", "gent", "list")
    process.stdout.close()
    with process:
        assert process.stderr.read() == ""


def test_a_terminal_that_is_not_utf_8_gives_no_traceback():
    process = start("-m", "gent", "show", "栈", variables={"PYTHONIOENCODING": "latin-1"})
    assert "no spec called `\\u6808`" in process.communicate()[1]


def test_colour_is_for_a_terminal_without_no_color():
    variables = {"NO_COLOR": None, "TERM": "xterm"}
    assert "\x1b[" in gent("show", "stak", color=True, env=variables).stderr
    assert "\x1b[" not in gent("show", "stak", env=variables).stderr
    assert "\x1b[" not in gent("show", "stak", color=True, env=variables | {"NO_COLOR": "1"}).stderr


def test_progress_is_for_a_terminal(monkeypatch):
    pty = pytest.importorskip("pty")
    with terminal.progress("compiling") as report:
        assert report is None
    screen, device = pty.openpty()
    monkeypatch.setattr(terminal, "QUIET_SECONDS", 0.01)
    monkeypatch.setenv("TERM", "xterm")
    with open(device, "w") as stream, open(screen, "rb", buffering=0) as shown:
        monkeypatch.setattr(sys, "stderr", stream)
        with terminal.progress("compiling") as report:
            report("deciding goals", 1, 5)
            while b"deciding goals 1/5" not in shown.read(100):
                pass


@pytest.mark.filterwarnings("error")
def test_a_worker_starts_beside_the_progress_line(monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with terminal.progress("compiling") as report, Worker(halved, 6) as worker:
        assert report is not None
        assert worker.result() == 3


def halved(number, progress):
    return number // 2


def test_a_spec_with_no_laws_is_not_a_passing_run(project):
    project.write("plain.py", "class Plain: pass")
    text = "specification Plain sorts Plain constructors make: --> Plain; end specification"
    result = gent("test", str(project.write("plain.congu", text)), "--impl=plain.Plain")
    assert result.exit_code == 2
    assert "there are no tests to run" in result.stderr

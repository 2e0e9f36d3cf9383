"""The examples in the pages about the command line and the API, run as a reader would."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from gent.cli import main

DOCS = Path(__file__).parent.parent / "docs"
BLOCK = re.compile(r"([^\n]*)\n\n```(\w+)\n(.*?)```(?=\n)", re.DOTALL)


def follow(page, project, capfd):
    """A block after a file's name goes into that file. Other blocks are run."""
    for before, language, text in BLOCK.findall((DOCS / page).read_text(encoding="utf-8")):
        named = re.findall(r"`([\w/]+\.(?:py|toml|congu))`", before)
        if language == "console":
            for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                run(*example.splitlines(), project=project, capfd=capfd)
        elif language == "yaml":
            for command in re.findall(r"(?:run|entry): (gent .*)", text):
                run(command, project=project, capfd=capfd)
        elif language == "diff":
            old, new = ("".join(re.findall(rf"(?m)^\{sign}(.*\n)", text)) for sign in "-+")
            assert old in Path(named[0]).read_text()
            project.write(named[0], Path(named[0]).read_text().replace(old, new))
        elif named:
            earlier = Path(named[0]).read_text() if before.startswith("Add") else ""
            project.write(named[0], earlier + text)
        elif language == "python":
            exec(text, {})  # noqa: S102


def run(command, *shown, project, capfd):
    program, *arguments = shlex.split(command)
    if program == "pytest":
        done = project.pytester.runpytest_subprocess(*arguments)
        status, printed = done.ret, str(done.stdout)
    else:
        done = CliRunner().invoke(main, arguments, catch_exceptions=False)
        status, printed = done.exit_code, done.output + capfd.readouterr().out
    assert status == bool(re.search("failed|out of date", "".join(shown))), printed
    for line in shown:
        assert line == "..." or without_times(line) in without_times(printed), printed


def without_times(text):
    return re.sub(r"\d+\.\d+s", "", text)


@pytest.mark.parametrize("page", ["cli.md", "ci.md", "api.md"])
def test_reference(page, project, capfd):
    follow(page, project, capfd)


def test_tutorial(project, capfd):
    project.pytester.mkdir("tests")
    follow("tutorial.md", project, capfd)
    assert "clear(Q) = make()" in Path("tests/test_job_queue.py").read_text()

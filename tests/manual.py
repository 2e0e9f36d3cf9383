"""Following a page of the manual as a reader would: write its files, and run its examples."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from conftest import ROOT

from gent.cli import main

BLOCK = re.compile(r"([^\n]*)\n\n```(\w+)\n(.*?)```(?=\n)", re.DOTALL)
# These change with the searches' budgets and with the machine, so no page is held to them.
_UNSTEADY = re.compile(r"\d[\d,]*(?= (passed|failed|not run;|tests?|walks|calls))|\d+\.\d+s")
# Where a page shows a run that passes. They take most of its time.
_WITHOUT_LONG_SEARCHES = "-k 'not (steered or long_tours or large_objects)'"


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def follow(name, project, capfd):
    """A block after a file's name goes into that file. Other blocks are run."""
    for before, language, text in BLOCK.findall(page(name)):
        named = re.findall(r"`([\w/]+\.(?:py|toml|congu))`", before)
        if language == "console":
            for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                _run(*example.splitlines(), project=project, capfd=capfd)
        elif language == "yaml":
            for command in re.findall(r"(?:run|entry): (gent .*)", text):
                _run(command, project=project, capfd=capfd)
        elif language == "diff":
            old, new = ("".join(re.findall(rf"(?m)^\{sign}(.*\n)", text)) for sign in "-+")
            assert old in Path(named[0]).read_text()
            project.write(named[0], Path(named[0]).read_text().replace(old, new))
        elif named:
            earlier = Path(named[0]).read_text() if before.startswith("Add") else ""
            project.write(named[0], earlier + text)
        elif language == "python":
            exec(text, {})  # noqa: S102


def _steady(text):
    return _UNSTEADY.sub("N", re.sub(r", \d+ deselected", "", text))


def _run(command, *shown, project, capfd):
    """The lines that are shown must be printed, in their order. `...` stands for any text."""
    program, *arguments = shlex.split(command)
    fails = bool(re.search("failed|out of date", "".join(shown)))
    with pytest.MonkeyPatch.context() as patch:
        if not fails and "init" not in arguments:
            patch.setenv("PYTEST_ADDOPTS", _WITHOUT_LONG_SEARCHES)
        if program == "pytest":
            done = project.pytester.runpytest_subprocess(*arguments)
            status, printed = done.ret, str(done.stdout)
        else:
            done = CliRunner().invoke(main, arguments, catch_exceptions=False)
            status, printed = done.exit_code, done.output + capfd.readouterr().out
    assert status == fails, printed
    rest = _steady(printed)
    for line in shown:
        wanted = _steady(line).removesuffix("...")
        assert wanted in rest, f"`{command}` does not print {line!r} there:\n{printed}"
        rest = rest[rest.index(wanted) + len(wanted) :]

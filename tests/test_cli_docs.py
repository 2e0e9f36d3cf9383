"""The pages about running gent: their examples work, and they leave out no option or name."""

import dataclasses
import re
from pathlib import Path

import click
import pytest
from conftest import ROOT
from manual import blocks, follow, page

from gent import api
from gent.cli import main


@pytest.mark.parametrize("name", ["cli.md", "api.md"])
def test_examples(name, project, capfd):
    follow(name, project, capfd)


def test_both_ways_into_a_project_give_the_same_tests(project, capfd):
    follow("ci.md", project, capfd)
    written, collected = (
        [item.name for item in project.pytester.inline_genitems(f"tests/{name}")[0]]
        for name in ("test_deque.py", "test_stacks.py")
    )
    assert written
    assert written == collected


def test_the_page_on_suites_shows_what_gent_writes(project, capfd):
    follow("suites.md", project, capfd)
    text, written = page("suites.md"), Path("test_stack.py").read_text()
    [checker] = blocks("suites.md", "py")
    assert checker in written
    listed = set(re.findall(r"(?m)^\| `(test_\w+)`", text))
    tests = set(re.findall(r"def (test_\w+)", written))
    one_liners = set(re.findall(r'def (test_\w+)\(\):\n    """.*"""\n    suite\..*\n\n', written))
    assert one_liners <= listed <= tests
    files = re.findall(r"(?m)^\| `(_gent/.*?)`", text)
    assert sorted(map(Path, files)) == sorted(Path("_gent").iterdir())


def test_tutorial(project, capfd):
    project.pytester.mkdir("tests")
    follow("tutorial.md", project, capfd)
    assert "clear(Q) = make()" in Path("tests/test_job_queue.py").read_text()


def test_every_command_and_option_is_described():
    context, wanted = click.Context(main), []
    for name in main.list_commands(context):
        wanted.append(f"gent {name}")
        for option in main.get_command(context, name).params:
            if isinstance(option, click.Option):
                wanted += option.opts
    assert [each for each in wanted if not re.search(rf"`{each}\b", page("cli.md"))] == []


def test_every_environment_variable_is_described():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("gent/**/*.py"))
    assert set(re.findall(r'"(GENT_\w+)"', source)) == set(
        re.findall(r"`(GENT_\w+)`", page("cli.md"))
    )


def test_every_name_of_the_api_is_described():
    kinds = (api.Job, api.ContractsJob, api.Result)
    names = [*api.__all__, *(each.name for kind in kinds for each in dataclasses.fields(kind))]
    code = " ".join(re.findall(r"`([^`\n]+)`", page("api.md")))
    assert [name for name in names if not re.search(rf"\b{name}\b", code)] == []

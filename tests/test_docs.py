"""The examples in the README and in the pages on the language, refinements and the library."""

import re
import shlex

import pytest
from click.testing import CliRunner
from conftest import ROOT
from test_cli_docs import follow

from gent.binding.convention import PROTOCOLS
from gent.cli import main
from gent.common.names import snake_case
from gent.language.spec.checker import load
from gent.language.spec.finder import library
from gent.suite.pipeline import check_spec

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def specs_in(name):
    return re.findall(r"```congu\n(.*?)```", page(name), re.DOTALL)


@pytest.mark.parametrize("name", ["../README.md", "library.md"])
def test_commands(name, project, capfd):
    follow(name, project, capfd)


def test_the_first_command_of_the_readme(project):
    command = re.search(r"pip install \. && gent (.*)", page("../README.md"))[1]
    assert CliRunner().invoke(main, shlex.split(command, comments=True)).exit_code == 0


@pytest.mark.parametrize("text", specs_in("language.md") + specs_in("state.md"), ids=lambda text: text.split()[1])
def test_specs_are_right_and_whole(text, project):
    assert check_spec(load(project.write("spec.congu", text)), project.path) == []


@pytest.mark.parametrize("text", specs_in("refinements.md"), ids=lambda text: text.split()[1])
def test_refinements_are_those_of_the_tested_examples(text):
    assert any(text in path.read_text(encoding="utf-8") for path in ROOT.glob("examples/*/*.congu"))


def test_the_listed_protocol_names_are_known():
    table = page("refinements.md").partition("| Names | Python |")[2].partition("\n\n")[0]
    listed = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| (.*?) \|", table)))
    assert listed
    assert set(map(snake_case, listed)) <= {
        name for *_, names in PROTOCOLS for name in names.split()
    }


def test_every_library_spec_is_listed():
    assert [name for name in library() if f"`{name}`" not in page("library.md")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", path.read_text(encoding="utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []

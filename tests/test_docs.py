"""The README, the pages on writing specs, and the links and paths in every page."""

import re
import shlex

import pytest
from click.testing import CliRunner
from conftest import ROOT
from manual import blocks, follow, page

from gent.binding.convention import PROTOCOLS
from gent.cli import main
from gent.common.names import snake_case
from gent.language.spec.checker import load
from gent.language.spec.finder import library
from gent.suite.pipeline import check_spec

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def specs_in(*names):
    return [text for name in names for text in blocks(name, "congu")]


def anchors(path):
    """GitHub's, for each heading."""
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_the_examples_of_the_readme(project, capfd):
    follow("../README.md", project, capfd)
    project.write("mypkg.py", "from collections import UserDict as MyDict")
    project.run("test_my_dict.py", "-k", "life_cycle").assert_passed()


def test_the_first_command_of_the_readme(project):
    command = re.search(r"pip install \. && gent (.*)", page("../README.md"))[1]
    arguments = [*shlex.split(command, comments=True), "--", "-k", "life_cycle"]
    assert CliRunner().invoke(main, arguments).exit_code == 0


def test_the_examples_of_the_library(project, capfd):
    follow("library.md", project, capfd)


@pytest.mark.parametrize(
    "text", specs_in("language.md", "state.md"), ids=lambda text: text.split()[1]
)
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
    links = re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", path.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = path.parent / name if name else path
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_source_files_that_a_page_names_exist(path):
    pattern = r"`((?:gent|grammar|templates|benchmarks|examples)/[\w./]*)`"
    names = re.findall(pattern, path.read_text(encoding="utf-8"))
    assert [name for name in names if not (ROOT / name).exists()] == []


def test_the_readme_links_to_every_page():
    readme = page("../README.md")
    assert [path.name for path in PAGES[2:] if f"(docs/{path.name})" not in readme] == []

from pathlib import Path

import pytest
from click.testing import CliRunner

from gent import api
from gent.api import workers
from gent.cli import main

COUNTER = """
    specification Counter
      sorts Counter
      constructors
        make: --> Counter;
        step: Counter --> Counter;
      observers
        value: Counter --> int;
      axioms
        C: Counter;
        value(make()) = 0;
        value(step(C)) = value(C) + 1;
    end specification
"""
CLASS = """
    class Counter:
        value = 0

        def {}(self):
            self.value += 1
"""
TABLE = '[[tool.gent.suites]]\nspec = "specs/counter.congu"\nimpl = "counting.Counter"\n'


def gent(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def counting(project):
    project.write("specs/counter.congu", COUNTER)
    project.write("src/counting.py", CLASS.format("step"))
    project.write("pyproject.toml", TABLE)
    project.pytester.mkdir("tests")
    return project


def test_only_changed_files_are_written_from_whichever_folder(counting, monkeypatch):
    counting.write("lines.txt", "value(c) is c.value + 0;")
    second = 'output = "other/test_more.py"\nrefinement = "lines.txt"\nseed = 3\ndepth = "quick"'
    counting.write("pyproject.toml", TABLE + TABLE + second)
    assert gent("compile").output.count("written to") == 2
    assert "c.value + 0" in Path("other/test_more.py").read_text()
    Path("other/test_more.py").unlink()
    kept = Path("tests/test_counter.py").stat()
    monkeypatch.chdir("specs")
    assert [result.changed for result in api.build().results] == [False, True]
    assert Path("../tests/test_counter.py").stat().st_ino == kept.st_ino
    assert Path("../other/test_more.py").exists()


def test_check_writes_nothing_and_shows_a_short_diff(counting):
    suite = Path("tests/test_counter.py")
    assert (gent("compile", "--check").exit_code, suite.exists()) == (1, False)
    gent("compile")
    suite.write_bytes(crlf := suite.read_bytes().replace(b"\n", b"\r\n"))
    assert gent("compile", "--check").exit_code == 0
    counting.write("specs/counter.congu", COUNTER.replace("= 0", "= 7"))
    for spec in [(), ("specs/counter.congu", "--impl=counting.Counter")]:
        result = gent("compile", *spec, "--check")
        assert result.exit_code == 1
        assert f"{suite} is stale" in result.output
        assert "\n+" in result.output
        assert len(result.output.splitlines()) < 25
    assert suite.read_bytes() == crlf


@pytest.mark.parametrize("forks", {workers.FORKS, False})
def test_projects_with_modules_of_one_name_do_not_meet(project, monkeypatch, forks):
    monkeypatch.setattr(workers, "FORKS", forks)
    monkeypatch.syspath_prepend(Path(api.__file__).parents[2])
    for folder, method in (("one", "step"), ("two", "advance")):
        project.write(f"{folder}/specs/counter.congu", COUNTER)
        project.write(f"{folder}/counting.py", CLASS.format(method))
        project.write(f"{folder}/pyproject.toml", TABLE)
    assert api.build(Path("one")).problems == []
    assert "nothing that matches `step`" in api.build(Path("two")).problems[0].message


def test_a_wrong_table_does_not_stop_the_others(counting):
    counting.write("dies.py", "import os\nos._exit(3)")
    wrong = [
        TABLE.replace("counting", name) + f'output = "test_{name}.py"\n'
        for name in ("lost", "dies")
    ]
    counting.write("pyproject.toml", "".join([*wrong, TABLE]))
    result = gent("compile")
    assert result.exit_code == 2
    assert "pyproject.toml:1:1: error: cannot import `lost.Counter`" in result.stderr
    assert "pyproject.toml:5:1: error: the process that was compiling ended" in result.stderr
    assert Path("tests/test_counter.py").exists()


def test_a_file_that_gent_did_not_write_is_kept(counting):
    mine = counting.write("tests/test_counter.py", "def test_mine(): pass")
    assert gent("compile").exit_code == 2
    assert mine.read_text() == "def test_mine(): pass"


def test_settings_may_have_a_bom_and_crlf(counting):
    Path("pyproject.toml").write_text(TABLE, encoding="utf-8-sig", newline="\r\n")
    assert gent("compile").exit_code == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (TABLE + 'ouput = "t.py"', "pyproject.toml:4:1: error: a suite has no key `ouput`"),
        (TABLE + 'ouput = "t.py"', "Did you mean `output`?"),
        (TABLE + "seed = true", "4:1: error: `seed` takes an integer"),
        (TABLE + "bind = [1]", "`bind` takes a string or a list of strings"),
        (TABLE + 'output = ""', "`output` cannot be empty"),
        (TABLE + 'depth = "deep"', "4:1: error: the depth is one of"),
        (TABLE + 'contracts = "m"', "2:1: error: `spec` does not go with `contracts`"),
        (TABLE + TABLE, "4:1: error: the table at line 1 also writes"),
        (TABLE + "seed = = 1", "pyproject.toml:4:8: error: this is not TOML"),
        (TABLE + 'bind = ["', "this is not TOML"),
        (TABLE + "# caf\xe9", "is not UTF-8 text"),
        (TABLE.replace("suites", "suite"), "1:13: error: gent has no setting `suite`"),
        ('[tool.gent.suites]\nspec = "stack"', "in double brackets"),
        ('[tool.gent]\nsuites = [{spce = "stack"}]', "2:12: error: a suite has no key `spce`"),
        ("[tool]\ngent = 3", "expected a [[tool.gent.suites]] table"),
        ('[[tool.gent.suites]]\nimpl = "list"', "this table needs `spec`"),
        ("[tool.other]", "no pyproject.toml here or above"),
    ],
)
def test_wrong_settings(project, settings, message):
    Path("pyproject.toml").write_text(settings, encoding="latin-1")
    result = gent("compile", "--check")
    assert result.exit_code == 2
    assert message in result.stderr

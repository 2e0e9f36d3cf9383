from pathlib import Path

import pytest

import gent
from gent import api


def test_the_package_exports_its_names_lazily():
    assert all(getattr(gent, name) for name in gent.__all__)
    assert all(getattr(api, name) for name in api.__all__)
    with pytest.raises(AttributeError):
        gent.misspelt  # noqa: B018


def test_render_writes_nothing_and_accounts_for_every_witnessed_goal(project, monkeypatch):
    monkeypatch.setenv("GENT_CACHE", "0")  # A suite from the cache reports no progress.
    steps = []
    result = api.render(api.Job("stack", "list", depth="quick"), lambda *step: steps.append(step))
    assert result.path == Path("test_stack.py")
    assert not list(project.path.iterdir())
    witnessed = {goal.id for goal in result.goals if goal.status == "witnessed"}
    assert witnessed == result.tested_by.keys() | result.not_run.keys()
    assert steps


@pytest.mark.parametrize(
    "job", [api.Job("stack", "list", depth="x"), api.ContractsJob("m", depth="x")]
)
def test_an_unknown_depth_is_an_error(job):
    with pytest.raises(gent.GentError, match="the depth is one of"):
        api.render(job)


def test_check_returns_errors(project):
    [problem] = api.check(project.write("bad.congu", "specification oops ("))
    assert (problem.severity, problem.span.line, problem.span.column) == ("error", 1, 20)

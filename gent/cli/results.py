"""Saying what was written, what is stale, and how to run it."""

from __future__ import annotations

import json
import os
import shlex
from pathlib import Path

import click

from gent import api
from gent.cli.commands import FAILED
from gent.cli.terminal import paint
from gent.common.errors import counted

_DIFF_LINES = 20
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def written(result: api.Result) -> str:
    verb = "written to" if result.changed else "unchanged in"
    return f"{counted(result.tests, 'test')} {verb} {result.path}"


def report_stale(results: list[api.Result], advice: str) -> int:
    stale = [each for each in results if each.changed]
    for result in stale:
        if not result.path.exists():
            click.echo(f"{result.path} is {paint('missing', 'red')}")
            continue
        click.echo(f"{result.path} is {paint('stale', 'red')}")
        lines = api.difference(result)
        for line in lines[:_DIFF_LINES]:
            colour = _DIFF_COLOURS.get(line[:1])
            click.echo(paint(line[:200], colour) if colour else line[:200])
        if len(lines) > _DIFF_LINES:
            click.echo(f"... and {counted(len(lines) - _DIFF_LINES, 'more line')}")
    if stale:
        click.echo(f"{len(stale)} of {counted(len(results), 'suite')} out of date. {advice}")
        return FAILED
    click.echo(f"{counted(len(results), 'suite')} up to date")
    return 0


def say_how_to_run(results: list[api.Result], root: Path) -> None:
    from gent.tools.project.importing import folders_pytest_lacks

    lacking = {each.path: folders_pytest_lacks(each.path, each.text, root) for each in results}
    if folders := sorted({folder for each in lacking.values() for folder in each}):
        variable = os.pathsep.join(str(root / folder) for folder in folders)
        files = shlex.join(str(path) for path in lacking if lacking[path])
        click.echo(
            "note: plain `pytest` will not find the code under test. Run\n"
            f"  PYTHONPATH={shlex.quote(variable)} pytest {files}\n"
            "or install the project, or put this in pyproject.toml:\n"
            f"  [tool.pytest.ini_options]\n  pythonpath = {json.dumps(folders)}"
        )

"""The command line."""

import gc
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from gent import api
from gent.errors import GentError, counted


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(50_000, 50, 50)  # Terms are many and live long; collecting finds nothing.
        try:
            return super().invoke(ctx)
        except GentError as problems:
            click.echo(str(problems), err=True)
            ctx.exit(2)


@click.group(cls=_Commands)
@click.version_option(package_name="gent-congu", prog_name="gent")
def main() -> None:
    """Compile algebraic specifications into pytest suites."""


def _suite_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = [
        click.option(
            "--impl", multiple=True, metavar="[SORT=]NAME", help="A class, factory or module."
        ),
        click.option("--bind", multiple=True, metavar="LINE", help="One refinement line."),
        click.option("--refinement", multiple=True, type=Path, help="A file of refinement lines."),
        click.option(
            "--depth", type=click.Choice(api.DEPTHS), default="normal", help="The effort."
        ),
        click.option("--seed", default=0, help="Varies the histories."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@main.command("compile")
@click.argument("spec")
@_suite_options
@click.option(
    "-o", "--output", type=Path, help="By default test_<spec>.py, in tests/ if it exists."
)
def compile_command(**options: Any) -> None:
    """Write a pytest file that tests a class against SPEC."""
    result = api.compile(api.Job(**options))
    _summarise(result)
    click.echo(
        f"{counted(result.tests, 'test')} {'written to' if result.changed else 'unchanged in'} {result.path}"
    )


@main.command("test")
@click.argument("spec")
@_suite_options
@click.argument("pytest_arguments", nargs=-1, metavar="[-- PYTEST ARGS]")
def test_command(pytest_arguments: tuple[str, ...], **options: Any) -> None:
    """Compile SPEC to a scratch folder and run the tests."""
    status = api.test(api.Job(**options), pytest_arguments, _summarise)
    raise SystemExit({0: 0, 4: 2}.get(status, 1))


@main.command("goals")
@click.argument("spec")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def goals_command(spec: str, as_json: bool) -> None:
    """List each goal of SPEC, with its witness or its proof."""
    goals = api.goals(spec)
    if as_json:
        click.echo(json.dumps({"goals": [asdict(goal) for goal in goals]}, indent=2))
        return
    from gent.listing import tally

    about = None
    for goal in goals:
        if about != (about := f"{goal.file}:{goal.line}: {goal.about}"):
            click.echo(about)
        click.echo(f"  {goal.status:<10}  {goal.kind:<10}  {goal.formula}")
        witness = ", ".join(f"{name} = {value}" for name, value in (goal.witness or {}).items())
        proof = [f"by {each}" for each in goal.proof] or ["by logic alone"]
        for line in proof if goal.status == "impossible" else filter(None, [witness]):
            click.echo(f"{'':28}{line}")
    click.echo(tally(goals))


def _summarise(result: api.Result) -> None:
    from gent.listing import tally

    click.echo(tally(result.goals))
    for reason, count in Counter(result.not_run.values()).items():
        click.echo(f"{counted(count, 'goal')} not run: {reason}")
    for note in result.notes:
        click.echo(f"note: {note}")

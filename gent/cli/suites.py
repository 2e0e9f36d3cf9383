"""The commands that write or run a suite."""

from typing import Any

import click

from gent import api
from gent.cli.commands import examples
from gent.cli.options import FILE, binding_options, effort_options, spec_names
from gent.cli.terminal import progress
from gent.errors import counted


@click.command()
@click.argument("spec", shell_complete=spec_names)
@binding_options
@click.option(
    "-o", "--output", type=FILE, help="By default test_<spec>.py, in tests/ if it exists."
)
def compile(**options: Any) -> None:
    """Write a pytest file that tests a class against SPEC."""
    _write(api.Job(**options))


@click.command(
    epilog=examples("gent contracts mypkg.maths", "gent contracts mypkg.maths --value 2**31")
)
@click.argument("module")
@click.option("--value", multiple=True, help="A value to try as well. Repeatable.")
@effort_options
@click.option(
    "-o",
    "--output",
    type=FILE,
    help="By default test_<module>_contracts.py, in tests/ if it exists.",
)
def contracts(**options: Any) -> None:
    """Write a pytest file from the icontract decorators of MODULE."""
    _write(api.ContractsJob(**options))


@click.command()
@click.argument("spec", shell_complete=spec_names)
@binding_options
@click.argument("pytest_arguments", nargs=-1, metavar="[-- PYTEST ARGS]")
def test(pytest_arguments: tuple[str, ...], **options: Any) -> None:
    """Compile SPEC to a scratch folder and run the tests."""
    status = api.test(api.Job(**options), pytest_arguments, _summarise)
    raise SystemExit({0: 0, 4: 2}.get(status, 1))


def _write(job: api.Job | api.ContractsJob) -> None:
    with progress("compiling") as report:
        result = api.compile(job, report)
    _summarise(result)
    verb = "written to" if result.changed else "unchanged in"
    click.echo(f"{counted(result.tests, 'test')} {verb} {result.path}")


def _summarise(result: api.Result) -> None:
    for line in result.summary:
        click.echo(line)

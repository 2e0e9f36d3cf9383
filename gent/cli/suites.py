"""The commands that write or run a suite."""

from __future__ import annotations

import json
import os
import shlex
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from gent import api
from gent.cli.commands import BAD_INPUT, FAILED, examples
from gent.cli.options import FILE, binding_options, effort_options, run_options, spec_names
from gent.cli.terminal import paint, progress, show_problems
from gent.errors import counted

_DIFF_LINES = 20
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
# For each of pytest's exit statuses, gent's. It is bad input if the arguments select no test.
_STATUSES = {0: 0, 4: BAD_INPUT, 5: BAD_INPUT}

_check_option = click.option(
    "--check", is_flag=True, help="Write nothing, and exit 1 if a file is missing or stale."
)


@click.command(
    epilog=examples(
        "gent compile mutable_set --impl mypkg.MySet -o tests/test_my_set.py",
        "gent compile queue --impl list --bind 'dequeue(q) does q.pop(0) returns front(q)'",
        "gent compile --check",
    )
)
@click.argument("spec", required=False, shell_complete=spec_names)
@binding_options
@click.option(
    "-o", "--output", type=FILE, help="By default test_<spec>.py, in tests/ if it exists."
)
@_check_option
@click.pass_context
def compile(ctx: click.Context, /, check: bool, **options: Any) -> None:
    """Write a pytest file that tests a class against SPEC.

    Without SPEC, build every [[tool.gent.suites]] table of pyproject.toml.
    """
    if options["spec"] is not None:
        ctx.exit(_compile_one(api.Job(**options), check))
    for name in options:
        if name != "spec" and ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name} needs a SPEC. In pyproject.toml it is a table's key.")
    ctx.exit(_compile_project(check))


@click.command(
    epilog=examples(
        "gent contracts mypkg.maths", "gent contracts mypkg.maths --value 'int=[2**63]'"
    )
)
@click.argument("module")
@click.option(
    "--value",
    multiple=True,
    metavar="TARGET=LIST",
    help="Values to try as well, for a type or a function.argument. With := they replace gent's. "
    "Repeatable.",
)
@effort_options
@click.option(
    "-o",
    "--output",
    type=FILE,
    help="By default test_<module>_contracts.py, in tests/ if it exists.",
)
@_check_option
@click.pass_context
def contracts(ctx: click.Context, /, check: bool, **options: Any) -> None:
    """Write a pytest file from the icontract decorators of MODULE."""
    ctx.exit(_compile_one(api.ContractsJob(**options), check))


@click.command(
    epilog=examples(
        "gent test mutable_mapping --impl collections.UserDict",
        "gent test queue.congu --impl mypkg.Queue --cov --timeout 5",
        "gent test mutable_set --impl mypkg.MySet -- -x -k discard",
    )
)
@click.argument("spec", shell_complete=spec_names)
@binding_options
@click.option("--cov", is_flag=True, help="Show the line and branch coverage of the class.")
@run_options
@click.pass_context
def test(
    ctx: click.Context,
    /,
    pytest_arguments: tuple[str, ...],
    timeout: float | None,
    cov: bool,
    **options: Any,
) -> None:
    """Compile SPEC to a scratch folder and run the tests."""
    with ExitStack() as compiling:

        def compiled(result: api.Result) -> None:
            compiling.close()
            click.echo("\n".join(result.summary))

        status = api.test(
            api.Job(**options),
            pytest_arguments,
            compiled,
            timeout=timeout,
            cov=cov,
            progress=compiling.enter_context(progress("compiling")),
            # Where pytest is running already, as under click's test runner, it has imported code.
            in_process="pytest" not in sys.modules,
        )
    ctx.exit(_STATUSES.get(status, FAILED))


@click.command(epilog=examples("gent report mutable_set --impl mypkg.MySet -o report.html"))
@click.argument("spec", shell_complete=spec_names)
@binding_options
@click.option("-o", "--output", "page", type=FILE, help="By default <spec>.html.")
@run_options
@click.pass_context
def report(
    ctx: click.Context,
    /,
    page: Path | None,
    pytest_arguments: tuple[str, ...],
    timeout: float | None,
    **options: Any,
) -> None:
    """Put goals, results, coverage and graphs on one HTML page.

    The page is written even if tests fail, and the exit status is then 1.
    """
    page = page or Path(f"{Path(options['spec']).stem}.html")
    with progress("compiling") as tell:
        job = api.Job(**options)
        made = api.report(job, page, pytest_arguments, timeout=timeout, progress=tell)
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in made.verdicts.items())
    click.echo(f"{verdicts or 'no tests'}; report written to {made.path}")
    ctx.exit(FAILED if made.failed else 0)


def _compile_one(job: api.Job | api.ContractsJob, check: bool) -> int:
    with progress("compiling") as report:
        result = api.verify(job, report) if check else api.compile(job, report)
    if check:
        return _report_stale([result], "Run the command again without --check.")
    click.echo("\n".join([*result.summary, _written(result)]))
    _say_how_to_run([result], job.root)
    return 0


def _compile_project(check: bool) -> int:
    with progress("compiling suites") as report:
        built = api.build(check=check, progress=report)
    status = 0
    if check and built.results:
        status = _report_stale(built.results, "Run `gent compile`, and commit what it writes.")
    elif not check:
        for result in built.results:
            click.echo("\n  ".join([_written(result), *result.summary * result.changed]))
        _say_how_to_run([each for each in built.results if each.changed], built.root)
    show_problems(built.problems)
    return BAD_INPUT if built.problems else status


def _written(result: api.Result) -> str:
    verb = "written to" if result.changed else "unchanged in"
    return f"{counted(result.tests, 'test')} {verb} {result.path}"


def _report_stale(results: list[api.Result], advice: str) -> int:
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


def _say_how_to_run(results: list[api.Result], root: Path) -> None:
    from gent.project.importing import folders_pytest_lacks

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

"""The commands that write or run a suite."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from gent import api
from gent.cli.commands import BAD_INPUT, FAILED, examples
from gent.cli.options import (
    FILE,
    binding_options,
    effort_options,
    run_options,
    seconds_of,
    spec_names,
)
from gent.cli.results import report_stale, say_how_to_run, written
from gent.cli.terminal import progress, show_problems

# For each of pytest's exit statuses, gent's. It is bad input if the arguments select no test.
_STATUSES = {0: 0, 4: BAD_INPUT, 5: BAD_INPUT}

_check_option = click.option(
    "--check", is_flag=True, help="Write nothing, and exit 1 if a file is missing or stale."
)
_for_option = click.option(
    "--for",
    "search_for",
    callback=seconds_of,
    metavar="TIME",
    help="Go on searching for this long, such as 90s, 5m or 1h, on every core.",
)
_cov_option = click.option(
    "--cov", is_flag=True, help="Show the line and branch coverage of the code under test."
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
    if options["spec"] is not None or options["like"] is not None:
        ctx.exit(_compile_one(api.Job(**options), check))
    for name in options:
        if name != "spec" and ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name} needs a SPEC. In pyproject.toml it is a table's key.")
    ctx.exit(_compile_project(check))


@click.command(
    epilog=examples(
        "gent contracts mypkg.maths --run",
        "gent contracts mypkg.maths --value 'int=[2**63]' -o tests/test_maths.py",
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
@click.option("--run", is_flag=True, help="Write nothing, and run the tests as `gent test` does.")
@_cov_option
@_for_option
@run_options
@click.pass_context
def contracts(
    ctx: click.Context,
    /,
    check: bool,
    run: bool,
    pytest_arguments: tuple[str, ...],
    timeout: float | None,
    cov: bool,
    search_for: float | None,
    **options: Any,
) -> None:
    """Write a pytest file from the icontract decorators of MODULE."""
    job = api.ContractsJob(**options)
    if run and (check or job.output):
        raise click.UsageError("--run writes no file, so it goes with neither -o nor --check.")
    if run:
        ctx.exit(_run(job, pytest_arguments, timeout, cov, search_for))
    if pytest_arguments:
        raise click.UsageError("Name one MODULE. Arguments for pytest need --run.")
    for name, value in {"cov": cov, "timeout": timeout, "for": search_for}.items():
        if value:
            raise click.UsageError(f"--{name} needs --run.")
    ctx.exit(_compile_one(job, check))


@click.command(
    epilog=examples(
        "gent test mutable_mapping --impl collections.UserDict",
        "gent test queue.congu --impl mypkg.Queue --cov --timeout 5",
        "gent test mutable_set --impl mypkg.MySet -- -x -k discard",
        "gent test --impl mypkg.NewCache --like mypkg.OldCache",
    )
)
@click.argument("spec", required=False, shell_complete=spec_names)
@binding_options
@_cov_option
@_for_option
@run_options
@click.pass_context
def test(
    ctx: click.Context,
    /,
    pytest_arguments: tuple[str, ...],
    timeout: float | None,
    cov: bool,
    search_for: float | None,
    **options: Any,
) -> None:
    """Compile SPEC to a scratch folder and run the tests. With --like, SPEC may be left out."""
    pytest_arguments = _after_spec(options, pytest_arguments)
    ctx.exit(_run(api.Job(**options), pytest_arguments, timeout, cov, search_for))


@click.command(epilog=examples("gent report mutable_set --impl mypkg.MySet -o report.html"))
@click.argument("spec", required=False, shell_complete=spec_names)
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
    pytest_arguments = _after_spec(options, pytest_arguments)
    job = api.Job(**options)
    page = page or Path(f"{job.name}.html")
    with progress("compiling") as tell:
        made = api.report(job, page, pytest_arguments, timeout=timeout, progress=tell)
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in made.verdicts.items())
    click.echo(f"{verdicts or 'no tests'}; report written to {made.path}")
    ctx.exit(FAILED if made.failed else 0)


def _after_spec(options: dict[str, Any], pytest_arguments: tuple[str, ...]) -> tuple[str, ...]:
    """Where SPEC is left out, click takes the first argument for pytest as it."""
    if options["spec"] is not None and options["spec"].startswith("-"):
        pytest_arguments, options["spec"] = (options["spec"], *pytest_arguments), None
    if options["spec"] is None and options["like"] is None:
        raise click.UsageError("Missing argument 'SPEC'. Name one, or a reference with --like.")
    return pytest_arguments


def _run(
    job: api.Job | api.ContractsJob,
    pytest_arguments: tuple[str, ...],
    timeout: float | None,
    cov: bool,
    search_for: float | None,
) -> int:
    with ExitStack() as compiling:

        def compiled(result: api.Result) -> None:
            compiling.close()
            click.echo("\n".join(result.summary))

        status = api.test(
            job,
            pytest_arguments,
            compiled,
            timeout=timeout,
            cov=cov,
            search_for=search_for,
            progress=compiling.enter_context(progress("compiling")),
            # Where pytest is running already, as under click's test runner, it has imported code.
            in_process="pytest" not in sys.modules,
        )
    return _STATUSES.get(status, FAILED)


def _compile_one(job: api.Job | api.ContractsJob, check: bool) -> int:
    with progress("compiling") as report:
        result = api.verify(job, report) if check else api.compile(job, report)
    if check:
        return report_stale([result], "Run the command again without --check.")
    click.echo("\n".join([*result.summary, written(result)]))
    say_how_to_run([result], job.root)
    return 0


def _compile_project(check: bool) -> int:
    with progress("compiling suites") as report:
        built = api.build(check=check, progress=report)
    status = 0
    if check and built.results:
        status = report_stale(built.results, "Run `gent compile`, and commit what it writes.")
    elif not check:
        for result in built.results:
            summary = result.summary if result.changed else ()
            click.echo("\n  ".join([written(result), *summary]))
        say_how_to_run([each for each in built.results if each.changed], built.root)
    show_problems(built.problems)
    return BAD_INPUT if built.problems else status

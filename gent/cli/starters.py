"""`gent init`."""

import json
import shlex
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from gent import api
from gent.cli.commands import examples
from gent.cli.options import FILE, library_names
from gent.cli.terminal import progress
from gent.common.errors import counted

_MOST_CALLS, _MOST_FAILURES = 3, 5  # That are shown.


@click.command(
    epilog=examples("gent init mypkg.MyDict", "gent init mypkg.Jobs --extends priority_queue")
)
@click.argument("impl", metavar="CLASS")
@click.option("-o", "--output", type=FILE, help="By default <class>.congu, in specs/ if it exists.")
@click.option(
    "--extends",
    metavar="NAME",
    shell_complete=library_names,
    help="The library spec to use, in place of gent's choice.",
)
def init(impl: str, output: Path | None, extends: str | None) -> None:
    """Try the library's specs on CLASS and keep the one that fits, or draft one.

    It overwrites nothing.
    """
    with progress("reading the class") as tell:
        starter = api.init(impl, output, extends, progress=tell)
    path, todo = shlex.quote(str(starter.path)), starter.text.count("// TODO")
    if starter.extends:
        click.echo(f"Wrote {starter.path}, which extends the library's {starter.extends}.")
    else:
        click.echo(f"No library spec fits {impl}. Wrote a draft to {starter.path}.")
    for line in _findings(starter):
        click.echo(line)
    if todo:
        click.echo(f"See to its {counted(todo, 'TODO')}, then check it:\n  gent check {path}")
    click.echo(
        f"Run the tests:\n  gent test {path} --impl {impl}\n"
        "To keep them, add this to pyproject.toml and run `gent compile`:\n"
        "  [[tool.gent.suites]]\n"
        f"  spec = {json.dumps(starter.path.as_posix(), ensure_ascii=False)}\n"
        f'  impl = "{impl}"'
    )


def _findings(starter: api.Starter) -> Iterator[str]:
    left = [name for name, is_called in starter.methods.items() if not is_called]
    if starter.methods:
        called = f"{len(starter.methods) - len(left)} of the class's {len(starter.methods)}"
        others = f", and not {', '.join(left)}" if left else ""
        yield f"Its tests call {called} public methods{others}."
    if starter.left_out:
        calls = ", ".join(f"`{each}`" for each in starter.left_out[:_MOST_CALLS])
        if more := starter.left_out[_MOST_CALLS:]:
            calls += f" and {len(more)} more"
        yield f"The class does not take {calls}. The file says so, and leaves that untested."
    failures = sorted(starter.failures, key=lambda each: not each.is_bug)
    for failure in failures[:_MOST_FAILURES]:
        yield ""
        if failure.is_bug:
            yield "Likely a bug:"
        else:
            kind = "Likely a misfit" if failure.is_misfit else "A bug or a misfit"
            remedy = f"add `{failure.way_out}`" if failure.way_out else "hide it"
            yield f"{kind}. If the class means something else, rebind the call or {remedy}:"
        yield textwrap.indent(failure.text, "  ")
    if failures:
        yield ""
    if unshown := failures[_MOST_FAILURES:]:
        yield f"`gent test` shows {counted(len(unshown), 'more failure')}."
    for name, (first, *_) in starter.passed_over.items():
        yield f"It fails {name}: {first.headline}"
    if starter.passed_over:
        yield f"To hold it to a spec all the same, use --extends {next(iter(starter.passed_over))}."

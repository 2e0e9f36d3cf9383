"""`gent init`."""

import json
import shlex
from pathlib import Path

import click

from gent import api
from gent.cli.commands import examples
from gent.cli.options import FILE, library_names
from gent.cli.terminal import progress
from gent.common.errors import counted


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
    """Pick a library spec for CLASS, or draft one.

    It overwrites nothing.
    """
    with progress("reading the class"):
        starter = api.init(impl, output, extends)
    path, todo = shlex.quote(str(starter.path)), starter.text.count("// TODO")
    if starter.extends:
        click.echo(f"Wrote {starter.path}, which extends the library's {starter.extends}.")
    else:
        click.echo(f"No library spec fits {impl}. Wrote a draft to {starter.path}.")
    if todo:
        click.echo(f"See to its {counted(todo, 'TODO')}, then check it:\n  gent check {path}")
    click.echo(
        f"Run the tests:\n  gent test {path} --impl {impl}\n"
        "To keep them, add this to pyproject.toml and run `gent compile`:\n"
        "  [[tool.gent.suites]]\n"
        f"  spec = {json.dumps(starter.path.as_posix(), ensure_ascii=False)}\n"
        f'  impl = "{impl}"'
    )

"""The commands that need a spec and no class."""

import json
from dataclasses import asdict
from itertools import groupby

import click

from gent import api
from gent.analysis.goals.listed import ListedGoal, tally
from gent.cli.commands import BAD_INPUT, examples
from gent.cli.options import library_names, spec_names
from gent.cli.terminal import paint, progress, show_problems
from gent.common.errors import counted

_STATUS_COLOURS = {"witnessed": "green", "impossible": "cyan", "undecided": "yellow"}


@click.command(epilog=examples("gent check queue.congu", "gent check specs/*.congu"))
@click.argument("specs", nargs=-1, required=True, metavar="SPEC...", shell_complete=spec_names)
@click.pass_context
def check(ctx: click.Context, specs: tuple[str, ...]) -> None:
    """Find what is wrong with specs and their refinements.

    Errors and contradictions exit 2. Gaps are warnings, and exit 0.
    """
    with progress("checking"):
        found = [problem for spec in specs for problem in api.check(spec)]
    # Specs that share a parent share its problems.
    problems = list({str(problem): problem for problem in found}.values())
    show_problems(problems)
    errors = sum(problem.severity == "error" for problem in problems)
    if problems:
        click.echo()
    totals = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}"
    click.echo(f"{counted(len(specs), 'spec')} checked: {totals}")
    ctx.exit(BAD_INPUT if errors else 0)


@click.command(epilog=examples("gent goals stack", "gent goals queue.congu --json"))
@click.argument("spec", shell_complete=spec_names)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def goals(spec: str, as_json: bool) -> None:
    """List each goal of SPEC, with its witness or its proof."""
    with progress("deciding goals") as report:
        listed = api.goals(spec, report)
    if as_json:
        click.echo(json.dumps({"goals": [asdict(goal) for goal in listed]}, indent=2))
        return

    for about, group in groupby(listed, lambda goal: f"{goal.file}:{goal.line}: {goal.about}"):
        click.echo(about)
        for goal in group:
            status = paint(f"{goal.status:<10}", _STATUS_COLOURS[goal.status])
            click.echo(f"  {status}  {goal.kind:<10}  {goal.formula}")
            for line in _evidence(goal):
                click.echo(f"{'':28}{line}")
    click.echo(tally(listed))


def _evidence(goal: ListedGoal) -> list[str]:
    if goal.status == "impossible":
        return [f"by {each}" for each in goal.proof] or ["by logic alone"]
    if goal.witness:
        return [", ".join(f"{name} = {value}" for name, value in goal.witness.items())]
    return []


@click.command(
    epilog=examples("gent states stack", "gent states stack --format dot | dot -Tsvg > stack.svg")
)
@click.argument("spec", shell_complete=spec_names)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "dot", "mermaid"]),
    default="text",
    show_default=True,
    help="`dot` and `mermaid` print the graphs alone.",
)
def states(spec: str, form: str) -> None:
    """Print the state chart of SPEC, its matrices and its monitors."""
    with progress("exploring states") as report:
        model = api.states(spec, report)

    from gent.analysis.states.drawing import as_dot, as_mermaid, as_text

    parts: list[str] = []
    notes: list[str] = []
    for chart in model.charts:
        if form == "text":
            parts += [f"{chart.sort} is {chart.modality}.", *map(as_text, chart.tables)]
        parts.append(as_dot(chart.graph))
        if chart.left_out:
            notes.append(
                f"note: the chart of {chart.sort} stops at {len(chart.graph.nodes)} states; "
                f"at least {chart.left_out} more are left out"
            )
    parts += map(as_dot, model.monitors)
    if parts and form == "mermaid":
        parts = [as_mermaid(*(chart.graph for chart in model.charts), *model.monitors)]
    if not parts:
        notes.append("note: this spec has no sort with constructors, and so no states")
    if parts:
        click.echo("\n\n".join(parts))
    for note in notes:
        click.echo(note, err=form != "text")  # A graph may go through a pipe.


@click.command("list", epilog=examples("gent list"))
def list_library() -> None:
    """List the library's specs."""
    specs = api.library()
    width = max(len(each.name) for each in specs)
    for each in specs:
        click.echo(f"{each.name:<{width}}  {each.about}".rstrip())


@click.command(epilog=examples("gent show stack", "gent show stack > my_stack.congu"))
@click.argument("name", shell_complete=library_names)
def show(name: str) -> None:
    """Print a library spec."""
    click.echo(api.show(name), nl=False)

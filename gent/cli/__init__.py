"""The command line. Each command reads its options, calls gent.api, and prints."""

import click

from gent.cli import specs, starters, suites
from gent.cli.commands import Commands, examples


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "gent test mutable_mapping --impl mypkg.MyDict",
        "gent init mypkg.MyDict",
        "gent compile my_dict.congu --impl mypkg.MyDict",
        "gent compile --check",
    ),
)
@click.version_option(package_name="gent-congu", prog_name="gent")
def main() -> None:
    """Compile algebraic specifications into pytest suites.

    SPEC is a file, or the name of a library spec. The exit status is 0 if all is well, 1 if tests
    failed or a suite is missing or stale, and 2 if the input is wrong.
    """


for _command in (
    starters.init,
    suites.test,
    suites.compile,
    suites.contracts,
    suites.report,
    specs.check,
    specs.goals,
    specs.states,
    specs.list_library,
    specs.show,
):
    main.add_command(_command)

"""What every command shares: how it starts, and how it ends on bad input."""

import io
import sys
from typing import Any

import click

from gent.cli.terminal import show_problems
from gent.common.errors import GentError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In the order of use.

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")  # Names may be in any script.
        try:
            return super().invoke(ctx)
        except GentError as found:
            show_problems(found.problems)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("\ninterrupted", err=True)
            ctx.exit(INTERRUPTED)


def examples(*lines: str) -> str:
    """The end of a help page. click leaves a paragraph that starts with \\b as it is."""
    return "\n".join(["\b", "Examples:", *(f"  {line}" for line in lines)])

"""The options that several commands take, and their completion."""

import re
from collections.abc import Callable
from glob import escape, glob
from pathlib import Path
from typing import Any, TypeVar

import click

from gent import api

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)


def library_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [each.name for each in api.library() if each.name.startswith(typed)]


def spec_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    patterns = (f"{escape(typed)}*{end}" for end in (".congu", ".spc", ".module", "/*.congu"))
    files = (path for pattern in patterns for path in sorted(glob(pattern)))
    return [*library_names(ctx, param, typed), *files]


def seconds_of(ctx: click.Context, param: click.Parameter, typed: str | None) -> float | None:
    if typed is None:
        return None
    found = re.fullmatch(r"(\d+\.?\d*)\s*(s|m|min|h)?", typed.strip())
    if not found or not float(found[1]):
        raise click.BadParameter(f"`{typed}` is no time. Write it as in 90s, 5m or 1h.")
    return float(found[1]) * {"m": 60, "min": 60, "h": 3600}.get(found[2], 1)


def effort_options(command: Command) -> Command:
    depth = click.option(
        "--depth",
        type=click.Choice(api.DEPTHS),
        default="normal",
        show_default=True,
        help="How long to search.",
    )
    seed = click.option("--seed", default=0, help="Another number gives other histories.")
    return overlap_options(depth(seed(command)))


def overlap_options(command: Command) -> Command:
    threads = click.option(
        "--threads", type=int, metavar="N", help="Also test calls that overlap, from N threads."
    )
    tasks = click.option(
        "--tasks", type=int, metavar="N", help="The same from N asyncio tasks, with cancellation."
    )
    return threads(tasks(command))


def binding_options(command: Command) -> Command:
    impl = click.option(
        "--impl",
        multiple=True,
        metavar="[SORT=]NAME",
        help="The class, factory or module to test, as an import names it. Repeatable.",
    )
    bind = click.option(
        "--bind",
        multiple=True,
        metavar="LINE",
        help="A refinement line, in place of the spec's for that operation. Repeatable.",
    )
    refinement = click.option(
        "--refinement", multiple=True, type=FILE, help="A file of such lines. Repeatable."
    )
    like = click.option(
        "--like", metavar="NAME", help="A class or module whose behaviour the code must have."
    )
    return impl(like(bind(refinement(effort_options(command)))))


def run_options(command: Command) -> Command:
    timeout = click.option(
        "--timeout",
        type=click.FloatRange(min=0, max=10**6, min_open=True),
        metavar="SECONDS",
        help="How long one call may compute. By default 3.",
    )
    arguments = click.argument("pytest_arguments", nargs=-1, metavar="[-- PYTEST ARGS]")
    return timeout(arguments(command))

"""Passing an operation's arguments to a function: by position, or by a name that both use."""

from collections.abc import Sequence
from inspect import Parameter
from typing import Any, NamedTuple

from gent.binding.inspection import accepts, signature


class Argument(NamedTuple):
    python: str  # Its name in the line.
    written: str  # Its name in the spec. Only an entry gives it one.


def passed(function: Any, arguments: Sequence[Argument], takes_self: bool = False) -> str | None:
    """What stands between the call's brackets, or None if the function has no room for them."""
    plain = ", ".join(each.python for each in arguments)
    if not callable(function):
        return plain
    keywords = _keywords(function, arguments, takes_self)
    positional = [each.python for each in arguments if each not in keywords]
    if keywords and accepts(function, takes_self + len(positional), tuple(keywords.values())):
        return ", ".join([*positional, *(f"{k}={each.python}" for each, k in keywords.items())])
    return plain if accepts(function, takes_self + len(arguments)) else None


def _keywords(
    function: Any, arguments: Sequence[Argument], takes_self: bool
) -> dict[Argument, str]:
    """For each namesake of a parameter that is keyword-only, or optional and in another place."""
    try:
        parameters = list(signature(function).parameters.values())
    except (TypeError, ValueError):
        return {}
    by_name = {_bare(each.name): (at, each) for at, each in enumerate(parameters)}
    found: dict[Argument, str] = {}
    place = int(takes_self)  # Where the next argument would land by position.
    for argument in arguments:
        at, parameter = by_name.get(_bare(argument.written), (place, None))
        if parameter and argument.written and _needs_its_name(parameter, is_elsewhere=at != place):
            found[argument] = parameter.name
        else:
            place += 1
    return found


def _needs_its_name(parameter: Parameter, is_elsewhere: bool) -> bool:
    if parameter.kind is Parameter.POSITIONAL_OR_KEYWORD:
        return is_elsewhere and parameter.default is not Parameter.empty
    return parameter.kind is Parameter.KEYWORD_ONLY


def _bare(name: str) -> str:
    return name.replace("_", "").lower()

"""The error for an operation that nothing matches, and the line that would mend it."""

import inspect
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gent.binding.imports import describe
from gent.binding.inspection import (
    instance_attributes,
    is_method,
    is_static,
    member,
    method_accepts,
    required_parameters,
)
from gent.binding.targets import Target
from gent.binding.trials import Rejection
from gent.common.errors import GentError, Problem, closest
from gent.common.names import snake_case
from gent.language.spec.model import Operation

_BLANK = "<name>"  # Not Python, so that a line is refused until it is filled in.
_MOST_LISTED = 12


@dataclass(frozen=True)
class Unmatched(Problem):
    key: str = ""  # The operation's.
    line: str = ""


@dataclass(frozen=True)
class RejectsMocks(Problem):
    lines: tuple[str, ...] = ()


def unmatched(
    operation: Operation,
    names: Sequence[str],
    target: Target | None,
    gap: str | None,
    misfits: Mapping[str, str],
) -> Unmatched:
    """`names` are for the operation's arguments, and `gap` is what the class lacks for a line.

    `misfits` has the members that were tried, and why each means something else.
    """
    owner = (target.owners[0] or target.implementations[0].target) if target else None
    offered: dict[str, str] = {}
    if operation.receiver is None and operation.result == operation.home:
        keywords = [
            each.name for each in required_parameters(owner) if each.kind is each.KEYWORD_ONLY
        ]
        passed = [f"{keyword}={name}" for keyword, name in zip(keywords, names, strict=False)]
        code = f"Impl({', '.join(passed or names) or '...'})"
    else:
        subject, arguments = "Impl", list(names)
        if operation.receiver is not None and not inspect.ismodule(owner):
            subject = arguments.pop(operation.receiver)
        wish = snake_case(operation.name)
        code = f"{subject}.{wish}({', '.join(arguments)})"
        if inspect.isclass(owner) or inspect.ismodule(owner):
            offered = _offered(owner, subject, arguments, is_read=operation.changed is None)
            offered = {name: text for name, text in offered.items() if name not in misfits}
            similar = closest(wish, offered)
            code = offered[similar] if similar else f"{subject}.{_BLANK}({', '.join(arguments)})"
    line = line_for(operation, names, code)
    hint = ["Say how to call it, in the refinement or on the command line:"]
    hint.append(f"  --bind {shlex.quote(line)}")
    if _BLANK in code and 0 < len(offered) <= _MOST_LISTED:
        hint.append(f"These take its arguments: {', '.join(offered)}.")
    if not operation.constructor:
        hint += ["Or leave it untested:", f"  --bind 'hidden {operation.name}'"]
    who = f"`{target.title}`" if target else "the refinement"
    message = f"{who} has nothing that matches `{operation.name}`"
    if misfits:
        message += f": its {', and its '.join(misfits.values())}"
    elif gap:
        message += f": it lacks {gap}"
    return Unmatched(message, operation.span, "\n".join(hint), key=operation.key, line=line)


def rejects_mocks(target: Target, rejection: Rejection) -> GentError:
    lines = [f"{sort.name} in {values}" for sort, values in rejection.values.items()]
    lines = [*rejection.imports, *lines]
    options = " ".join(f'--bind "{line}"' for line in lines)
    message = f"`{target.title}` does not take gent's mock values: {describe(rejection.error)}"
    hint = f"Name values that it takes, in the refinement or on the command line:\n  {options}"
    return GentError(RejectsMocks(message, None, hint, lines=tuple(lines)))


def line_for(operation: Operation, names: Sequence[str], code: str) -> str:
    verb = "is" if operation.changed is None else "does"
    return f"{operation.name}({', '.join(names)}) {verb} {code}"


def _offered(owner: Any, subject: str, arguments: list[str], is_read: bool) -> dict[str, str]:
    """Each public member that could stand for the operation, with the code that uses it."""
    if subject != "Impl":
        names = {*dir(owner), *instance_attributes(owner)}
    else:
        names = {name for name in dir(owner) if inspect.ismodule(owner) or is_static(owner, name)}
    found = {}
    for name in sorted(each for each in names if not each.startswith("_")):
        if not is_method(member(owner, name)):
            if is_read and not arguments:
                found[name] = f"{subject}.{name}"
        elif method_accepts(owner, name, len(arguments)):
            found[name] = f"{subject}.{name}({', '.join(arguments)})"
    return found

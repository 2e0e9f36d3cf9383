"""The test of overlapping calls, which a suite has if its job asks for threads or tasks."""

from collections.abc import Sequence
from typing import NamedTuple

from gent.common.errors import error
from gent.common.names import Names
from gent.engine.printing import filled, quoted
from gent.suite.model import Test

_MOST_CALLERS = 8
_NEEDS = ("from .engine.overlap import checking as _overlap",)


class Callers(NamedTuple):
    option: str  # "threads" or "tasks"
    number: int

    def test(self, name: str, body: str) -> Test:
        about = f"Calls from {self.number} {self.option} do what they would in some order"
        return Test(name, f"{about}, one by one.", body, needs=_NEEDS)


def callers_of(threads: int | None, tasks: int | None) -> Callers | None:
    if threads is not None and tasks is not None:
        raise error("a suite takes `threads` or `tasks`, not both")
    for option, number in (("threads", threads), ("tasks", tasks)):
        if number is not None:
            if type(number) is not int or not 2 <= number <= _MOST_CALLERS:
                raise error(f"`{option}` takes a number from 2 to {_MOST_CALLERS}, not {number!r}")
            return Callers(option, number)
    return None


def overlap_test(
    names: Names,
    callers: Callers,
    awaits: bool,
    seed: int,
    concurrent: Sequence[str] = (),
    in_sequence: bool = False,
) -> Test:
    """With `in_sequence`, the class itself says what is right, and not the suite's oracle."""
    if awaits and callers.option == "threads":
        hint = f"Use `--tasks {callers.number}`."
        raise error("the class has coroutines, which tasks call and threads do not", hint=hint)
    if not awaits and callers.option == "tasks":
        hint = f"Use `--threads {callers.number}`, or write `await` in the lines that need it."
        raise error("no call awaits anything, so tasks cannot overlap", hint=hint)
    arguments = [f"callers={callers.number}", f"seed={seed}"]
    if concurrent:
        arguments.append(f"concurrent=[{', '.join(map(quoted, concurrent))}]")
    if in_sequence:
        arguments.append("in_sequence=True")
    body = filled("suite.overlap_calls(", arguments, ")", 4)
    return callers.test(names.fresh("test_overlapping_calls"), body)

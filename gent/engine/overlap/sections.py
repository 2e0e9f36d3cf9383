"""The last step of a scenario, in which calls overlap: how it shrinks, and how it is written."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ..methods import CALLER, Method
from ..printing import python
from ..programs import Call, Look
from ..sorts import Elements

if TYPE_CHECKING:
    from ..rendering import Renderer


class Overlap(NamedTuple):
    """Each caller makes its calls. Once none can go on, caller 0 takes the steps in `after`."""

    callers: tuple[tuple[Call, ...], ...]
    after: tuple[Call | Look, ...] = ()

    @property
    def inner(self) -> list[Call | Look]:
        return [step for steps in (*self.callers, self.after) for step in steps]

    @property
    def uses(self) -> list[int]:
        return sorted({number for calls in self.callers for call in calls for number in call.uses})

    def play(self, run: Any) -> None:
        raise TypeError("a section needs a scheduler, so only a Stage can execute it")

    def with_callers(self, callers: Sequence[Sequence[Call]]) -> "Overlap":
        """Those with no calls are left out, and the rest are numbered afresh."""
        numbered = enumerate(filter(None, callers), start=1)
        made = tuple(tuple(by_caller(call, number) for call in calls) for number, calls in numbered)
        return self._replace(callers=made)

    def with_inner(self, change: Callable[[Any], Any]) -> "Overlap":
        callers = tuple(tuple(map(change, calls)) for calls in self.callers)
        return self._replace(callers=callers, after=tuple(map(change, self.after)))

    def renumbered(self, numbers: Mapping[int, int]) -> "Overlap":
        return self.with_inner(lambda step: step.renumbered(numbers))

    def simpler(self) -> Iterator["Overlap"]:
        callers, after = self.callers, self.after
        for at, calls in enumerate(callers):
            for fewer in _shorter(calls):
                if fewer or len(callers) > 1:
                    yield self.with_callers([*callers[:at], fewer, *callers[at + 1 :]])
        yield from (self._replace(after=fewer) for fewer in _shorter(after))
        for at, calls in enumerate(callers):
            for plainer in _plainer(calls):
                yield self.with_callers([*callers[:at], plainer, *callers[at + 1 :]])
        yield from (self._replace(after=plainer) for plainer in _plainer(after))

    def render(self, renderer: "Renderer") -> list[ast.stmt]:
        """The end of a function that gives the calls to `replay`."""
        names: dict[str, str] = {}  # Of the functions, by their bodies.
        lines = []

        def function(call: Any) -> str:
            statement = renderer.expression(by_caller(call, 0))
            awaits = any(isinstance(node, ast.Await) for node in ast.walk(statement))
            body = python(statement)
            if isinstance(statement, ast.Expr):
                if call.keeps:
                    kept = [
                        f"{python(sort.to_ast(number))} = {path.format('result')}"
                        for sort, number, path in call.keeps
                    ]
                    body = "; ".join([f"result = {body}", *kept, "return result"])
                elif awaits:
                    body = f"return {body}"
                else:
                    return f"lambda: ({body})"
            if body not in names:
                names[body] = renderer.fresh(call.method.operation)
                keyword = "async def" if awaits else "def"
                lines.append(f"{keyword} {names[body]}(): {body}")
            return names[body]

        rows = [", ".join(map(function, calls)) for calls in (*self.callers, self.after)]
        lists = [renderer.fresh(f"caller_{at + 1}") for at in range(len(self.callers))]
        lists.append(renderer.fresh("afterwards"))
        lines += [f"{name} = [{row}]" for name, row in zip(lists, rows, strict=True)]
        lines.append(f"return [{', '.join(lists[:-1])}], {lists[-1]}")
        return ast.parse("\n".join(lines)).body


def _shorter(steps: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    if len(steps) > 3:
        yield steps[-1:]
        yield (*(each for each in steps[:-1] if each.method.gives_object), steps[-1])
    width = len(steps)
    while width:
        for start in range(0, len(steps), width):
            yield (*steps[:start], *steps[start + width :])
        width //= 2


def _plainer(steps: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    for at, step in enumerate(steps):
        for each in step.simpler():
            if by_caller(each, 0) != by_caller(step, 0):
                yield (*steps[:at], each, *steps[at + 1 :])


def by_caller(call: Call, number: int) -> Call:
    """The call as that caller makes it, if the spec asks who calls."""
    for at in caller_positions(call.method):
        if call.args[at] != number:
            call = call._replace(args=(*call.args[:at], number, *call.args[at + 1 :]))
    return call


@lru_cache(maxsize=256)
def caller_positions(method: Method) -> list[int]:
    """Of the arguments that say who calls."""
    return [
        at
        for at, sort in enumerate(method.sorts)
        if isinstance(sort, Elements) and sort.noun == CALLER and sort.count == 1
    ]

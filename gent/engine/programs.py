"""Programs: histories as plain data, which can be run, shrunk and rendered.

A program is a sequence of steps on numbered objects. A number is like a variable: a call that
gives an object assigns it to its `target`, and later steps name it by that number.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

from .methods import Method
from .sorts import Sort

if TYPE_CHECKING:
    from .running import Run


class Step(Protocol):
    @property
    def uses(self) -> Sequence[int]:
        """The objects that it needs."""

    def play(self, run: "Run") -> Any: ...

    def renumbered(self, numbers: Mapping[int, int]) -> Self: ...

    def simpler(self) -> Iterator[Self]:
        """The step with one of its values shrunk."""


Program = Sequence[Step]


class Gives(NamedTuple):
    """The call gives this value; with `part`, at that place of a tuple."""

    sort: Sort
    value: Any
    part: int | None = None
    negated: bool = False  # The spec rules this value out, and does not say which is right.


class Raises(NamedTuple):
    exceptions: tuple[str, ...]


class Satisfies(NamedTuple):
    """This Python is true, where the name `result` stands for what the call gives."""

    condition: str


Check = Gives | Raises | Satisfies


class Hole(NamedTuple):
    """In a program that is only rendered: Python that stands where a value would."""

    expression: ast.expr


class Call(NamedTuple):
    method: Method
    args: tuple[Any, ...]
    target: int | None = None
    check: Check | None = None  # What the rendering asserts. A run asks its oracle instead.
    style: str = ""  # What a method of style `either` turned out to be.
    keeps: tuple[tuple[Sort, int, str], ...] = ()  # Opaque values in its result, and their paths.
    was_refused: bool = False  # In a run's trace.

    @property
    def uses(self) -> list[int]:
        return [self.args[at] for at in self.method.objects]

    def play(self, run: "Run") -> Any:
        return run.call(self.method, self.args, self.target)

    def renumbered(self, numbers: Mapping[int, int]) -> "Call":
        args = list(self.args)
        for at in self.method.objects:
            args[at] = numbers.get(args[at], args[at])
        target = None if self.target is None else numbers.get(self.target, self.target)
        return self._replace(args=tuple(args), target=target)

    def simpler(self) -> Iterator["Call"]:
        for at, sort in enumerate(self.method.sorts):
            for value in sort.shrink(self.args[at]):
                yield self._replace(args=(*self.args[:at], value, *self.args[at + 1 :]))


class Look(NamedTuple):
    """Read every observer of an object, with the arguments that could matter."""

    number: int

    @property
    def uses(self) -> list[int]:
        return [self.number]

    def play(self, run: "Run") -> None:
        run.look(self.number)

    def renumbered(self, numbers: Mapping[int, int]) -> "Look":
        return Look(numbers.get(self.number, self.number))

    def simpler(self) -> Iterator["Look"]:
        yield from ()


class Compare(NamedTuple):
    """Hold `==`, `!=` and `hash` to the oracle. With no `right`, the other is a foreign object."""

    left: int
    right: int | None = None
    claim: str = ""  # What the rendering asserts, with `{0}` and `{1}` for the two.

    @property
    def uses(self) -> list[int]:
        return [self.left] if self.right is None else [self.left, self.right]

    def play(self, run: "Run") -> None:
        run.compare(self.left, self.right)

    def renumbered(self, numbers: Mapping[int, int]) -> "Compare":
        right = None if self.right is None else numbers.get(self.right, self.right)
        return Compare(numbers.get(self.left, self.left), right, self.claim)

    def simpler(self) -> Iterator["Compare"]:
        yield from ()


class CompareTwin(NamedTuple):
    """Hold `==` to another object that is built straight to the same state."""

    number: int

    @property
    def uses(self) -> list[int]:
        return [self.number]

    def play(self, run: "Run") -> None:
        if route := run.oracle.route(run.objects[self.number].state):
            twin = moved(route, run.free_number() + 1000)
            run.play([*twin, Compare(self.number, targets(twin)[-1])])
            for each in targets(twin):
                run.objects.pop(each, None)

    def renumbered(self, numbers: Mapping[int, int]) -> "CompareTwin":
        return CompareTwin(numbers.get(self.number, self.number))

    def simpler(self) -> Iterator["CompareTwin"]:
        yield from ()


def targets(program: Program) -> list[int]:
    """The numbers that the program assigns, in order, each as often as it is assigned."""
    return [step.target for step in program if isinstance(step, Call) and step.target is not None]


def compacted(program: Program) -> list[Step]:
    """The program with a new object taking its origin's number, where that is finished with."""
    last_uses = {number: at for at, step in enumerate(program) for number in step.uses}
    made = [(at, getattr(step, "target", None)) for at, step in enumerate(program)]
    last_made = {target: at for at, target in made}
    first_made = {target: at for at, target in reversed(made)}
    numbers: dict[int, int] = {}
    for at, step in enumerate(program):
        if isinstance(step, Call) and step.target is not None and step.uses:
            origin = step.args[step.method.receiver or 0]
            is_finished = last_uses[origin] == at and last_made.get(origin, at) < at
            if (
                is_finished
                and first_made[step.target] == at
                and step.method.owner is step.method.result
            ):
                numbers[step.target] = numbers.get(origin, origin)
    return [step.renumbered(numbers) for step in program]


def moved(program: Program, first_free: int) -> list[Step]:
    """The program on numbers from `first_free` up, so that it can run beside another."""
    numbers = {old: first_free + at for at, old in enumerate(dict.fromkeys(targets(program)))}
    return [step.renumbered(numbers) for step in program]

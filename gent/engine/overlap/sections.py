"""The step of a program in which calls overlap, and the session that can play it."""

import ast
from asyncio import CancelledError
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from ..methods import CALLER
from ..oracles.base import Expected, Oracle, Violation
from ..printing import python
from ..programs import Call, Look
from ..rendering import Renderer
from ..running import Run, Session
from ..search.insides import insides
from ..sorts import Draws, Elements
from ..sorts.opaque import is_known
from .linearizing import Linearizer, Made, Unjudged, World
from .scheduling import Action, Event, Schedule, Scheduler

_STUCK = "A call waits for ever, though the spec lets it go on."
_CLOSE_LOOKS = 3  # At each way in which a section can end.
_GLANCE = 12  # Calls afterwards, where a part of the insides cannot be read.


class Stage(Session):
    """A session whose calls can overlap. `control` is what `threads` or `tasks` gives."""

    def __init__(self, session: Session, oracle: Oracle, control: Any) -> None:
        super().__init__(session.system, oracle)
        self.notes, self.wall, self.banned = session.notes, session.wall, session.banned
        self.control = control
        self.blocking: set[str] = set()  # The operations that have been seen to block.
        self.draws: Draws | None = None  # For the free choices that a schedule leaves open.
        self.probed: Counter[int] | None = None  # With None, every ending gets a close look.
        self.latest: Playing | None = None
        self._allowed: dict[Hashable, bool] = {}

    def wait_for(self, coroutine: Any) -> Any:
        return self.control.wait_for(coroutine)

    def allows(self, numbers: Sequence[int], world: World, callers: Any) -> bool:
        key = (world, callers)
        if key not in self._allowed:
            self._allowed[key] = Linearizer(self.oracle, numbers, self.blocking).allows(
                [world], callers
            )
        return self._allowed[key]


class Overlap(NamedTuple):
    """Each caller makes its calls. Once none can go on, caller 0 takes the steps in `after`."""

    callers: tuple[tuple[Call, ...], ...]
    after: tuple[Call | Look, ...] = ()
    schedule: Schedule = {}

    @property
    def inner(self) -> list[Call | Look]:
        return [step for steps in (*self.callers, self.after) for step in steps]

    @property
    def uses(self) -> list[int]:
        return sorted({number for step in self.inner for number in step.uses})

    def play(self, run: Run) -> None:
        stage: Any = run.session
        numbers = self.uses
        world = tuple(run.objects[number].state for number in numbers)
        can_call = all(_are_known(call) for calls in self.callers for call in calls)
        if can_call and stage.allows(numbers, world, self.callers):
            stage.latest = playing = Playing(self, run, stage, numbers, world)
            try:
                playing.play()
            except Unjudged:
                pass
            finally:
                playing.scheduler.close()
                if run.trace is not None:
                    run.trace.append(playing.traced())
        for number in numbers:  # They may be in any of several states, so they are used up.
            del run.objects[number]

    def with_inner(self, change: Callable[[Any], Any]) -> "Overlap":
        callers = tuple(tuple(map(change, calls)) for calls in self.callers)
        return self._replace(callers=callers, after=tuple(map(change, self.after)))

    def renumbered(self, numbers: Mapping[int, int]) -> "Overlap":
        return self.with_inner(lambda step: step.renumbered(numbers))

    def simpler(self) -> Iterator["Overlap"]:
        callers, after = self.callers, self.after
        for at, calls in enumerate(callers):
            for fewer in _shorter(calls):
                rest = (*callers[:at], fewer, *callers[at + 1 :])
                if any(rest):
                    yield self._replace(callers=tuple(each for each in rest if each))
        yield from (self._replace(after=fewer) for fewer in _shorter(after))
        for at, calls in enumerate(callers):
            for plainer in _plainer(calls):
                yield self._replace(callers=(*callers[:at], plainer, *callers[at + 1 :]))
        yield from (self._replace(after=plainer) for plainer in _plainer(after))

    def render(self, renderer: Renderer) -> list[ast.stmt]:
        """The end of a function that gives the calls to `replay`."""
        names: dict[str, str] = {}  # Of the functions, by their bodies.
        lines = []

        def function(call: Any) -> str:
            statement = renderer.expression(by_caller(call, 0))
            awaits = any(isinstance(node, ast.Await) for node in ast.walk(statement))
            text, is_value = python(statement), isinstance(statement, ast.Expr)
            if is_value and not awaits:
                return f"lambda: ({text})"
            if text not in names:
                names[text] = renderer.fresh(call.method.operation)
                head = f"{'async ' if awaits else ''}def {names[text]}():"
                lines.append(f"{head} {'return ' if is_value else ''}{text}")
            return names[text]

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


def _are_known(call: Call) -> bool:
    """Whether the class has given each argument that only it can make."""
    return all(map(is_known, call.method.sorts, call.args))


def by_caller(call: Call, number: int) -> Call:
    """The call as that caller makes it, if the spec asks who calls."""
    for at, sort in enumerate(call.method.sorts):
        if isinstance(sort, Elements) and sort.noun == CALLER and sort.count == 1:
            call = call._replace(args=(*call.args[:at], number, *call.args[at + 1 :]))
    return call


class Playing:
    """One run of an Overlap: what was called, and the worlds that could explain it."""

    def __init__(self, step: Overlap, run: Run, stage: Stage, numbers: list[int], world: World):
        self.step, self.run, self.stage, self.numbers = step, run, stage, numbers
        self.worlds = [world]
        self.linearizer = Linearizer(stage.oracle, numbers, stage.blocking)
        self.scheduler: Scheduler = stage.control.scheduler(step.schedule, stage.draws)
        self.after: list[Call] = []
        self.waiting: list[Event] = []
        self.judged = 0  # How many of the scheduler's events have been put to the oracle.

    def play(self) -> None:
        self.scheduler.overlap([list(map(self._action, calls)) for calls in self.step.callers])
        self._judge()
        for call in self._afterwards():
            if _are_known(call) and self._may_call(call):
                self.after.append(call)
                blocks = self.linearizer.predict(self.worlds[0], call).blocks
                self.scheduler.call(self._action(call), is_patient=not blocks)
                self._judge()

    def _afterwards(self) -> Iterator[Call]:
        """Insides that calls in sequence also leave, or that have been probed, get a glance."""
        calls = (
            call
            for step in self.step.after
            for call in (self._reads(step.number) if isinstance(step, Look) else [step])
        )
        if (probed := self.stage.probed) is None:
            return calls
        held = insides(*(self.run.objects[number].real for number in self.numbers))
        endings = [hash((held.fingerprint, each, len(self.waiting))) for each in self.worlds]
        is_old = any(probed[each] >= _CLOSE_LOOKS for each in endings)
        if self.scheduler.is_serial and not self.waiting:
            probed[endings[0]], is_old = _CLOSE_LOOKS, True
        probed[endings[0]] += 1
        if not is_old:
            return calls
        return islice(calls, 1 if held.is_whole else _GLANCE)

    def traced(self) -> Overlap:
        return self.step._replace(after=tuple(self.after), schedule=self.scheduler.taken)

    def call_of(self, event: Event) -> Call:
        return (self.after, *self.step.callers)[event.caller][event.index]

    def _action(self, call: Call) -> Action:
        method, args = call.method, by_caller(call, 0).args
        self.stage.calls += 1
        helpers = self.run.objects[args[method.receiver or 0]].helpers
        reals = [
            self.run.objects[arg].real if sort.is_object else sort.to_python(arg)
            for sort, arg in zip(method.sorts, args, strict=True)
        ]
        return partial(method.function, *reals, **helpers)

    def _reads(self, number: int) -> list[Call]:
        state = self.worlds[0][self.numbers.index(number)]
        reads = self.stage.observations.of_state(self.run.objects[number].sort, state)
        calls = [Call(each.method, (*each.before, number, *each.after)) for each in reads]
        return [each for each in calls if each.method not in self.stage.banned]

    def _may_call(self, call: Call) -> bool:
        """Caller 0 makes no call that those it wakes could make wrong, nor waits with them."""
        callers = [[call]]
        for event in self.waiting:
            callers.append(list(self.step.callers[event.caller - 1][event.index :]))
        for world in self.worlds:
            prediction = self.linearizer.predict(world, call)
            if prediction.expected is Expected.FORBIDDEN and (
                self.waiting or not prediction.blocks
            ):
                return False
        return not self.waiting or self.linearizer.allows(self.worlds, callers)

    def _judge(self) -> None:
        try:
            self._explain()
        except Violation:
            if all(event.status != "blocked" for event in self.scheduler.events):
                raise
            self.scheduler.wait_longer()
            self._explain()

    def _explain(self) -> None:
        events, linearizer = self.scheduler.events, self.linearizer
        history: list[Made] = []
        waiting = []
        for event in (*self.waiting, *events[self.judged :]):
            if event.status == "blocked":
                waiting.append(event)
                continue
            if event.status == "raised" and not isinstance(event.value, Exception | CancelledError):
                raise event.value  # A guard's, or an exit.
            history.append((self.call_of(event), event))
        worlds = linearizer.explain(self.worlds, history)
        if not worlds:
            if any(self.call_of(e).method.operation not in linearizer.blocking for e in waiting):
                raise Violation(_STUCK)
            objections = linearizer.objections
            because = dict.fromkeys(quote for each in objections for quote in each.because)
            errors = [event.value for _, event in history if event.status == "raised"]
            happened = "No order of these calls explains what they did."
            raise Violation(happened, None, because) from (errors[-1] if errors else None)
        for event in waiting:
            worlds = [e for e in worlds if linearizer.predict(e, self.call_of(event)).blocks]
            if not worlds:
                raise Violation(_STUCK)
        self.worlds, self.waiting, self.judged = worlds, waiting, len(events)
        if waiting and waiting[-1].caller == 0:
            raise Unjudged  # It is right to wait, and nobody is left to call.

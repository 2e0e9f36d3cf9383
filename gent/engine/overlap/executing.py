"""One execution: a scenario is run under one schedule, and the oracle judges what its calls did."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from ..guards.wall import Blocked
from ..oracles.base import Expected, Oracle, Violation
from ..programs import Call, Look, Program
from ..running import Run, Session
from ..search.insides import insides
from ..sorts.opaque import is_known
from .linearizing import Linearizer, Made, Unjudged, World
from .scheduling import Abandoned, Action, Control, Event, Scheduler, Uncontrolled
from .sections import Overlap, by_caller

_STUCK = "A call waits for ever, though the spec lets it go on."
_UNEXPLAINED = "No order of these calls explains what they did."
_CLOSE_LOOKS = 3  # At each way in which a section can end.
_GLANCE = 12  # Calls afterwards, where a part of the insides cannot be read.


class Looks:
    """The ways in which sections have ended, by their hashes, and the steps that then followed."""

    def __init__(self) -> None:
        self.harmless: set[int] = set()  # Calls in sequence end in these ways too.
        self._taken: defaultdict[int, list[Any]] = defaultdict(list)

    def takes_another(self, ending: int, after: Any) -> bool:
        taken = self._taken[ending]
        if len(taken) == _CLOSE_LOOKS or after in taken:
            return False
        taken.append(after)
        return True


class Stage(Session):
    """A session whose calls can overlap."""

    def __init__(self, session: Session, oracle: Oracle, control: Control) -> None:
        super().__init__(session.system, oracle)
        self.notes, self.wall, self.banned = session.notes, session.wall, session.banned
        self.control = control
        self.blocking: set[str] = set()  # The operations that have been seen to block.
        self.uncontrolled = 0  # How many executions were lost to a wait in native code.
        self._allowed: dict[Hashable, bool] = {}

    def wait_for(self, coroutine: Any) -> Any:
        return self.control.wait_for(coroutine)

    def execute(
        self, program: Program, scheduler: Scheduler, looks: Looks | None = None
    ) -> "Execution | None":
        """None if the run says nothing: it never came to its section, or was lost there."""
        *prefix, section = program
        assert isinstance(section, Overlap)
        run = Run(self, trace=True)
        try:
            run.play(prefix)
            if not self._allows(section, run):
                return None
            execution = Execution(self, run, section, scheduler)
            execution.play(looks)
        except (Violation, Abandoned):  # Other tests report a prefix that fails.
            return None
        except Blocked as blocked:
            self.notes.append(f"not tested: a call that overlapped another {blocked}")
            return None
        except Uncontrolled:
            self.uncontrolled += 1
            self.control.remarks.add("a thread waited in native code, out of the scheduler's sight")
            return None
        finally:
            with suppress(Exception, Abandoned, Blocked):  # Calls were left waiting, or did harm.
                run.close()
            self.control.reset()
        return execution

    def _allows(self, section: Overlap, run: Run) -> bool:
        numbers = section.uses
        if any(number not in run.objects for number in numbers):
            return False
        if not all(self.can_make(call) for calls in section.callers for call in calls):
            return False
        world = tuple(run.objects[number].state for number in numbers)
        key = (world, section.callers)
        if key not in self._allowed:
            linearizer = Linearizer(self.oracle, numbers, self.blocking)
            self._allowed[key] = linearizer.allows([world], section.callers)
        return self._allowed[key]

    def can_make(self, call: Call) -> bool:
        """Whether the class has given each argument that only it can make."""
        return not self.system.opaque or all(map(is_known, call.method.sorts, call.args))


class Execution:
    """What was called in a section, and the worlds that could explain it."""

    def __init__(self, stage: Stage, run: Run, section: Overlap, scheduler: Scheduler) -> None:
        self.stage, self.run, self.section, self.scheduler = stage, run, section, scheduler
        self.numbers = section.uses
        self.linearizer = Linearizer(stage.oracle, self.numbers, stage.blocking)
        self.worlds: list[World] = [tuple(run.objects[number].state for number in self.numbers)]
        self.after: list[Call] = []  # Those that caller 0 has made.
        self.waiting: list[Event] = []
        self.violation: Violation | None = None
        self.seen = [(sort, sort.seen) for sort in stage.system.opaque]  # What the class has made.
        self._judged = 0  # How many of the scheduler's events have been put to the oracle.

    @property
    def program(self) -> list[Any]:
        """The calls that were made, and no others."""
        return [*(self.run.trace or ()), self.section._replace(after=tuple(self.after))]

    def call_of(self, event: Event) -> Call:
        return self.calls_of(event.caller)[event.index]

    def calls_of(self, caller: int) -> Sequence[Call]:
        return self.section.callers[caller - 1] if caller else self.after

    def play(self, looks: Looks | None) -> None:
        """With no `looks`, every step afterwards is taken."""
        try:
            self.scheduler.overlap([list(map(self._action, each)) for each in self.section.callers])
            self._judge()
            most = None if looks is None else self._worth_calling(looks)
            for call in islice(self._calls_afterwards(), most):
                self._call_afterwards(call)
        except Violation as violation:
            if self.scheduler.has_slept_by_the_clock:
                self.stage.control.remarks.add("calls that slept until an instant were not judged")
            else:
                self.violation = violation
        except Unjudged:
            pass
        finally:
            self.scheduler.close()

    def _worth_calling(self, looks: Looks) -> int | None:
        """Insides that calls in sequence also leave, or that have been seen, get only a glance."""
        reals = [self.run.objects[number].real for number in self.numbers]
        held = insides(*reals, but=self.scheduler.machinery())
        endings = [hash((held.fingerprint, each, len(self.waiting))) for each in self.worlds]
        if self.scheduler.is_serial and not self.waiting:
            looks.harmless.add(endings[0])
        if looks.harmless.isdisjoint(endings) and looks.takes_another(
            endings[0], self.section.after
        ):
            return None
        return 1 if held.is_whole else _GLANCE

    def _calls_afterwards(self) -> Iterator[Call]:
        for step in self.section.after:
            if not set(step.uses).issubset(self.numbers):
                continue
            if isinstance(step, Look):
                yield from self._reads(step.number)
            else:
                yield step

    def _reads(self, number: int) -> Iterator[Call]:
        state = self.worlds[0][self.numbers.index(number)]
        for read in self.stage.observations.of_state(self.run.objects[number].sort, state):
            if read.method not in self.stage.banned:
                yield Call(read.method, (*read.before, number, *read.after))

    def _call_afterwards(self, call: Call) -> None:
        """Caller 0 makes no call that those it wakes could make wrong, nor waits with them."""
        if not self.stage.can_make(call):
            return
        predictions = [self.linearizer.predict(world, call) for world in self.worlds]
        for each in predictions:
            if each.expected is Expected.FORBIDDEN and (self.waiting or not each.blocks):
                return
        left = [self.calls_of(event.caller)[event.index :] for event in self.waiting]
        if left and not self.linearizer.allows(self.worlds, [[call], *left]):
            return
        self.after.append(call)
        self.scheduler.call(self._action(call), is_patient=not predictions[0].blocks)
        self._judge()

    def _action(self, call: Call) -> Action:
        method, objects = call.method, self.run.objects
        self.stage.calls += 1
        reals = list(by_caller(call, 0).args)
        helpers = objects[reals[method.receiver or 0]].helpers
        for at in method.objects:
            reals[at] = objects[reals[at]].real
        for at, convert in method.conversions:
            reals[at] = convert(reals[at])
        return partial(method.function, *reals, **helpers)

    def _judge(self) -> None:
        try:
            self._explain()
        except Violation:
            if all(event.status != "blocked" for event in self.scheduler.events):
                raise
            self.scheduler.wait_longer()
            self._explain()

    def _explain(self) -> None:
        """Go on to the worlds that explain the calls which have ended, and those which wait."""
        events, linearizer = self.scheduler.events, self.linearizer
        history: list[Made] = []
        waiting = []
        for event in (*self.waiting, *events[self._judged :]):
            if event.status == "interrupted":
                raise event.value
            if event.status == "blocked":
                waiting.append(event)
            else:
                history.append((self.call_of(event), event))
        worlds = linearizer.explain(self.worlds, history)
        if not worlds:
            if any(self.call_of(e).method.operation not in linearizer.blocking for e in waiting):
                raise Violation(_STUCK)
            quotes = [quote for each in linearizer.objections for quote in each.because]
            errors = [event.value for _, event in history if event.status == "raised"]
            cause = errors[-1] if errors else None
            raise Violation(_UNEXPLAINED, None, dict.fromkeys(quotes)) from cause
        for event in waiting:
            worlds = [e for e in worlds if linearizer.predict(e, self.call_of(event)).blocks]
            if not worlds:
                raise Violation(_STUCK)
        self.worlds, self.waiting, self._judged = worlds, waiting, len(events)
        if waiting and waiting[-1].caller == 0:
            raise Unjudged  # It is right to wait, and nobody is left to call.

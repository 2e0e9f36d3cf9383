"""What the schedulers of threads and of tasks share.

A caller is a thread or a task. Callers 1 and up each make a list of calls, and overlap. Caller 0
builds the object, and reads it afterwards. A run passes numbered steps, at each of which it could
go more than one way. A schedule maps steps to choices, and leaves the rest to a fixed default.
"""

import math
import sys
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, MappingView, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, NamedTuple, Protocol

from ..running import Session
from ..sorts import Draws

Action = Callable[[], Any]
Choice = int | str  # A thread's number, or what happens next on the loop, such as "cancel 2".
Schedule = Mapping[int, Choice]

SCENARIO = "scenario"  # The function in which a replay has its calls.
LONGEST_DELAY = 1.0  # Seconds for which a caller that could run may be held up.
_FEW_NAPS, _MOST_NAPS = 6, 2000  # Before a call that polls is taken to wait, and to wait for ever.

written: set[str] = set()  # The attributes and globals that overlapping calls have assigned.


class Abandoned(BaseException):
    """Unwinds a call that is still waiting when its run is over."""


class Uncontrolled(Exception):
    """A thread waits where the scheduler cannot see, so the run says nothing."""


@dataclass(eq=False)
class Event:
    """One call: when it started and ended, and how."""

    caller: int
    index: int
    start: int
    end: float = math.inf
    # Or "returned", "raised", "cancelled", or "interrupted" by a guard or an exit.
    status: str = "blocked"
    value: Any = None  # The result or the exception.
    is_native: bool = False  # Whether it ran with no step inside it.


class Site(NamedTuple):
    """A place in the code at which a caller can be stopped."""

    file: str
    line: int
    offset: int = 0
    reads: str = ""  # The name, if all that happens here is that an attribute or global is read.

    @property
    def matters(self) -> bool:
        """To stop before reading what nobody assigns is the same as to stop after it."""
        return not self.reads or self.reads in written


class Fork(NamedTuple):
    """A step that could have gone another way. A choice that is not free is a preemption."""

    step: int
    choices: Sequence[Choice]
    is_free: bool
    site: Site | None = None
    needs_free_threading: bool = False
    region: Hashable = None  # Steps share one while one thread runs and no lock changes hands.
    scene: Hashable = None  # What the callers are doing, in terms that hold for any scenario.

    @property
    def matters(self) -> bool:
        return not self.site or self.site.matters


class Note(NamedTuple):
    """A line of a run's account: a call that "starts" or "ends", or what befell it meanwhile."""

    event: Event
    what: str
    site: Site | None = None


def frozen(result: Any) -> Any:
    """A result as it is now, since it is judged later, and more than once."""
    if type(result) in (list, set, dict, bytearray):
        return result.copy()
    is_lazy = isinstance(result, Iterator | MappingView)
    return list(islice(result, 10_000)) if is_lazy else result


class _Everything(set[int]):
    def __contains__(self, _: object) -> bool:
        return True


def suspend_contracts() -> None:
    """In this thread or task. icontract checks outside the class's locks, where it would race."""
    if checkers := sys.modules.get("icontract._checkers"):
        checkers._IN_PROGRESS.set(_Everything())  # It skips whatever it is checking already.


class Scheduler:
    """One run of overlapping calls. With `draws`, free choices past the schedule are random."""

    def __init__(self, schedule: Schedule, draws: Draws | None = None) -> None:
        self.schedule, self.draws = schedule, draws
        self._last = max(schedule, default=0)
        self.taken: dict[int, Choice] = {}  # The schedule that repeats this run.
        self._chosen: Counter[Choice] = Counter()
        self.step = self.preemptions = self._afterwards = 0
        self.needs_free_threading = False
        self.forks: list[Fork] = []
        self.early: set[int] = set()  # Preemptions of a call that had done nothing yet.
        # Those after which the other thread only ran into a lock, with its steps that mattered.
        self.stalls: dict[int, int] = {}
        self.events: list[Event] = []
        self.notes: list[Note] = []
        self.naps = 0  # How often time has been moved on since a call last ended.

    def overlap(self, callers: Sequence[Sequence[Action]]) -> None:
        """Run until each caller has finished or waits."""
        raise NotImplementedError

    def call(self, action: Action, is_patient: bool = True) -> None:
        """Make a call as caller 0, and let whoever it wakes run on."""
        raise NotImplementedError

    def wait_longer(self) -> None:
        """Give calls that poll, spin or wait for outside help every chance to end."""
        raise NotImplementedError

    def close(self) -> None:
        """Unwind the calls that still wait."""
        raise NotImplementedError

    @property
    def work(self) -> int:
        """What the run has cost, counted in calls."""
        raise NotImplementedError

    def path(self) -> Hashable:
        """The way that the run took through the code."""
        raise NotImplementedError

    def machinery(self) -> list[Any]:
        """What an object may hold that is the scheduler's, and no part of its own state."""
        return []

    @property
    def has_slept_by_the_clock(self) -> bool:
        """Whether a call may have slept until an instant, which no order of calls accounts for."""
        return False

    def forks_after(self, step: int) -> list[Fork]:
        return [each for each in self.forks if each.step > step]

    @property
    def is_serial(self) -> bool:
        """Whether each call ran to its end before the next began."""
        in_turn = all(one.end < other.start for one, other in pairwise(self.events))
        return in_turn and all(each.status != "cancelled" for each in self.events)

    def choose(self, free: Sequence[Any], costly: Collection[Choice] = ()) -> Any:
        """Take a step. The default is the first free choice, and a costly one is a preemption."""
        self.step += 1
        choice: Any = self.schedule.get(self.step)
        if choice in costly:
            self.preemptions += 1
        elif choice not in free:
            choice = free[0]
            if self.draws and self.step > self._last and len(free) > 1:
                choice = self._draw(free, self.draws)
        self._chosen[choice] += 1
        if choice != free[0]:
            self.taken[self.step] = choice
        if len(free) > 1:
            self.forks.append(Fork(self.step, free[1:], True))
        return choice

    def _draw(self, free: Sequence[Choice], draws: Draws) -> Choice:
        """It leans to what has been chosen least, since more calls then overlap."""
        return min(free, key=lambda each: self._chosen[each] + 3 * draws.random())

    def next_afterwards(self) -> int:
        """The index of caller 0's next call."""
        self._afterwards += 1
        return self._afterwards - 1

    def begin(self, caller: int, index: int) -> Event:
        event = Event(caller, index, len(self.notes))
        self.events.append(event)
        self.notes.append(Note(event, "starts"))
        return event

    def finish(self, event: Event, status: str, value: Any = None) -> None:
        event.end, event.status, event.value = len(self.notes), status, value
        self.notes.append(Note(event, "ends"))
        self.naps = 0

    def may_nap(self, is_patient: bool) -> bool:
        return self.naps < (_MOST_NAPS if is_patient else _FEW_NAPS)

    def later(self, now: float, deadline: float) -> float:
        """The time after a wait. Each in a row runs further over, so that polling ends soon."""
        self.naps += 1
        return max(deadline, now + (self.naps - 1) / 1000)


class Control(Protocol):
    """What the runs of one test share: a pool of threads, or an event loop."""

    noun: str  # For a caller.
    remarks: set[str]  # On what the scheduler could not control.

    def scheduler(self, schedule: Schedule, draws: Draws | None = None) -> Scheduler: ...

    def wait_for(self, coroutine: Any) -> Any:
        """Make one call as caller 0, with no other in progress. If it blocks, raises Abandoned."""
        raise TypeError("only tasks can await")

    def alone(self, session: Session) -> AbstractContextManager[None]:
        """For a session's calls on objects that no caller has. One that blocks raises Abandoned."""

    def reset(self) -> None:
        """Clear away what a run has left."""

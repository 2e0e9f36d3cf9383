"""Searching scenarios and their schedules for a failure, and shrinking the one that is found."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..guards.wall import Blocked
from ..methods import Method
from ..oracles.base import Violation
from ..programs import Program, Step
from ..running import Run
from ..search.base import Search
from ..shrinking import shrink
from ..sorts import Draws
from .scenarios import Scenarios
from .scheduling import Abandoned, Fork, Schedule, Site, Uncontrolled
from .sections import Overlap, Playing, Stage

# How many schedules to try with no preemption, with one, with two and so on.
_PAIR = (8, 80)
_PAIR_CLOSELY = (8, 80, 30)
_LARGER = (5, 14, 8, 3)
_SHRINKING = (40, 150, 300, 300)

_RUN_WORK = 20  # What a run costs beside its calls and its steps.
_MOST_UNCONTROLLED = 3
_ENOUGH_IF_NATIVE = 1000  # Schedules, where every call is a single step.


class Trial(NamedTuple):
    """A run that reached its section. `program` repeats it."""

    program: list[Any]
    playing: Playing
    violation: Violation | None

    @property
    def is_serial(self) -> bool:
        return self.playing.scheduler.is_serial


def _matters(fork: Fork) -> bool:
    return not fork.site or fork.site.matters


def _happens_with_gil(fork: Fork) -> bool:
    return _matters(fork) and not fork.needs_free_threading


class Explorer:
    def __init__(self, search: Search, stage: Stage) -> None:
        self.search, self.stage, self.draws = search, stage, Draws(f"{search.seed} schedules")
        self.schedules = self.scenarios = self.uncontrolled = 0
        self.overlapped: set[Method] = set()
        self.seen_inside: set[Method] = set()  # Those that took a step of their own.
        self._waits: set[Site | None] = set()  # Where calls have been seen to wait.
        self._avoided: set[Site | None] = set()

    @property
    def has_given_up(self) -> bool:
        return self.uncontrolled >= _MOST_UNCONTROLLED

    def explore(self, scenarios: Scenarios, callers: int, share: float) -> Iterator[Trial]:
        """Shrunk failures. After one that a cancellation causes, it tries the other awaits."""
        while failure := self._find(scenarios, callers, share):
            yield (failure := self._shrink(failure))
            notes = failure.playing.scheduler.notes
            sites = {each.site for each in notes if each.event.status == "cancelled"}
            if not sites or self._avoided or self._waits <= sites:
                return
            self._avoided = sites - {None}
            share = min(share, self.search.work / self.search.budget.work + 0.3)

    def _find(self, scenarios: Scenarios, callers: int, share: float) -> Trial | None:
        """The first failure that needs calls to overlap, or else the first that does not."""
        sources = [scenarios.pairs(), scenarios.paths(), scenarios.larger(callers)]
        spent, serial, probed = [0.0] * 3, None, Counter[int]()
        while self.search.has_left(share) and not self.has_given_up:
            if self.schedules > _ENOUGH_IF_NATIVE and not self.seen_inside:
                break
            at, before = spent.index(min(spent)), self.search.work
            if (program := next(sources[at], ())) == ():
                spent[at] = math.inf
            elif program:
                self.scenarios += 1
                self.stage.probed = probed
                widths = _PAIR_CLOSELY if at == 0 and self.scenarios % 5 == 0 else _PAIR
                failure = self._larger(program) if at == 2 else self._first(program, widths)
                if failure:
                    self.stage.probed = None
                    in_turn = self._first(
                        failure.program, _SHRINKING[:1], wanted=lambda t: t.is_serial
                    )
                    if in_turn is None:
                        return failure
                    serial = serial or in_turn
            self.search.overhead += _RUN_WORK * (5 if at == 0 else 1)  # For choosing it.
            spent[at] += self.search.work - before
        self.stage.probed = None
        return serial

    def _shrink(self, failure: Trial) -> Trial:
        """The fewest calls, and then the fewest preemptions, best at places where the GIL moves."""
        best = failure

        def is_alike(trial: Trial) -> bool:
            return trial.is_serial == failure.is_serial

        def replay(program: list[Step]) -> list[Step] | None:
            nonlocal best
            if not isinstance(program[-1], Overlap):
                return None
            scheduler = best.playing.scheduler
            sites = {note.site for note in scheduler.notes}
            widths = _SHRINKING[: scheduler.preemptions + 1]
            found = self._first(program, widths, lambda f: not f.site or f.site in sites, is_alike)
            if found is None or len(found.program) > len(best.program):
                return None
            best = found
            return found.program

        shrink(failure.program, replay, budget=400 * len(failure.program))
        widths = _SHRINKING[: best.playing.scheduler.preemptions + 1]
        *prefix, section = best.program
        order = dict.fromkeys(each.caller for each in best.playing.scheduler.events if each.caller)
        program = [*prefix, section._replace(callers=tuple(section.callers[n - 1] for n in order))]
        with_gil = self._first(program, widths, _happens_with_gil, is_alike)
        return with_gil or self._first(program, widths, wanted=is_alike) or best

    def _larger(self, program: Program) -> Trial | None:
        self.stage.draws = self.draws
        try:
            return self._first(program, _LARGER)
        finally:
            self.stage.draws = None

    def _first(
        self,
        program: Program,
        widths: Sequence[int],
        admits: Callable[[Fork], bool] = _matters,
        wanted: Callable[[Trial], bool] = bool,
    ) -> Trial | None:
        trials = self._deepen(program, widths, admits)
        return next((each for each in trials if each.violation and wanted(each)), None)

    def _deepen(
        self, program: Program, widths: Sequence[int], admits: Callable[[Fork], bool] = _matters
    ) -> Iterator[Trial]:
        """Schedules with no preemption, then with one more each time. Too many are sampled."""
        is_drawn = self.stage.draws is not None
        level: list[tuple[Schedule, int, Any, Hashable]] = [({}, 0, None, None)]
        level *= widths[0] if is_drawn else 1
        for depth, width in enumerate(widths):
            deeper, futile = list[Any](), set()
            while level and width:
                at = self.draws.below(len(level)) if len(level) > width else 0
                taken, step, choice, region = level.pop(at)
                if region in futile:
                    continue
                width -= 1
                schedule = {each: taken[each] for each in taken if each < step} | {step: choice}
                if (trial := self._try(program, schedule)) is None:
                    return
                yield trial
                scheduler = trial.playing.scheduler
                if region and step in scheduler.futile:
                    futile.add(region)
                for fork in scheduler.forks:
                    if fork.step <= step or (
                        is_drawn if fork.is_free else depth == len(widths) - 1
                    ):
                        continue
                    if fork.is_free or (admits(fork) and fork.site not in self._avoided):
                        for each in fork.choices:
                            region = fork.region and (scheduler, fork.region, each)
                            child = (scheduler.taken, fork.step, each, region)
                            (level if fork.is_free else deeper).append(child)
            level = deeper

    def _try(self, program: Program, schedule: Schedule) -> Trial | None:
        """None if the run says nothing: it never came to its section, or was lost there."""
        stage, violation = self.stage, None
        *prefix, section = program
        stage.latest = None
        run = Run(stage, trace=True)
        try:
            run.play([*prefix, section._replace(schedule=schedule)])  # type: ignore[attr-defined]
        except Abandoned:
            return None
        except Violation as raised:
            violation = raised
        except Blocked as blocked:
            stage.notes.append(f"not tested: a call that overlapped another {blocked}")
            return None
        except Uncontrolled:
            self.uncontrolled += 1
            stage.control.remarks.add(
                "a thread waited in native code, out of the scheduler's sight"
            )
            return None
        finally:
            with suppress(Exception, Abandoned, Blocked):  # Calls were left waiting, or did harm.
                run.close()
            stage.control.reset()
            self.search.overhead += _RUN_WORK
        playing: Playing | None = stage.latest
        if playing is None:
            return None
        self.schedules += 1
        self.search.overhead += playing.scheduler.work
        self._waits.update(each.site for each in playing.scheduler.notes if each.site)
        for event in playing.scheduler.events:
            if event.caller:
                self.overlapped.add(method := playing.call_of(event).method)
                if not event.is_native:
                    self.seen_inside.add(method)
        return Trial(run.trace or [], playing, violation)

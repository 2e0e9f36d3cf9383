"""Running a scenario again under the schedule that made it fail. Failure reports call this."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from inspect import iscoroutinefunction
from typing import Any

from ..clocks import restore_time
from ..oracles.base import describe
from .scheduling import Control, Event, Schedule

_WORDS = re.compile(r"""('[^']*'|"[^"]*"|[\w.+-]+)""")


def replay(
    scenario: Callable[[], Any], schedule: Schedule, varies: bool = False
) -> list[list[str]]:
    """What each call did, caller by caller, and last what the calls afterwards did.

    The scenario makes the object, and gives a list of calls for each caller and the calls to make
    afterwards. If it is a coroutine function, the callers are tasks. Otherwise they are threads.
    With `varies`, the values that chance decides are given as `<random 1>` and so on.
    """
    if varies:
        return without_chance(replay(scenario, schedule), replay(scenario, schedule))
    awaits = iscoroutinefunction(scenario)
    with controlled(scenario.__globals__, awaits) as control:
        callers, afterwards = control.wait_for(scenario()) if awaits else scenario()
        scheduler = control.scheduler(schedule)
        try:
            scheduler.overlap(callers)
            for action in afterwards:
                scheduler.call(action)
            scheduler.wait_longer()
        finally:
            scheduler.close()
            control.reset()
            restore_time()
    return outcomes(scheduler.events, len(callers))


def without_chance(seen: list[list[str]], again: list[list[str]]) -> list[list[str]]:
    """The first, with each word that the second does not share numbered as it first appears."""
    numbers: dict[str, int] = {}

    def masked(text: str, other: str) -> str:
        words, others = _WORDS.split(text), _WORDS.split(other)
        if len(words) != len(others):
            return text
        return "".join(
            word if word == twin else f"<random {numbers.setdefault(word, len(numbers) + 1)}>"
            for word, twin in zip(words, others, strict=True)
        )

    return [list(map(masked, row, other)) for row, other in zip(seen, again, strict=True)]


def controlled(
    namespace: dict[str, Any], awaits: bool, has_clock: bool = False
) -> AbstractContextManager[Control]:
    """With `has_clock`, the suite fakes the time that the class reads."""
    if awaits:
        from .tasks import tasks

        return tasks(namespace, has_clock)
    from .threads import threads

    return threads(namespace, has_clock)


def outcomes(events: list[Event], callers: int) -> list[list[str]]:
    return [
        [outcome(each) + _order(each, events) for each in events if each.caller == number]
        for number in (*range(1, callers + 1), 0)
    ]


def _order(event: Event, events: list[Event]) -> str:
    """The same result may be right if the call started before another caller's had ended."""
    ended = [e for e in events if e.end < event.start and e.caller not in (0, event.caller)]
    latest = {each.caller: each.index + 1 for each in ended} if event.caller else {}
    return "".join(f", after call {latest[each]} of caller {each}" for each in sorted(latest))


def outcome(event: Event) -> str:
    if event.status == "raised":
        return f"raised {type(event.value).__name__}"
    if event.status != "returned":
        return event.status
    return re.sub(r" at 0x\w+", "", f"gave {describe(event.value)}")

"""Finding the paths through a class's code, by watching calls that are made one at a time.

Calls that look alike to the model may take different paths, as when one of them resizes a table.
Scenarios that are chosen by the model alone come to such a path only by chance.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise, zip_longest

from ..programs import Call
from .interplay import Interplay, interplay
from .sections import Overlap, by_caller
from .surveying import Start, Survey

_LARGEST = 70  # The size to which one object is grown.
_MOST_VISITS = 8  # To one path.


class Path:
    def __init__(self, steps: int) -> None:
        self.steps, self.visits = steps, 0
        self.calls: list[tuple[Start, Call]] = []  # Those that took it.

    def visit(self) -> tuple[Start, Call]:
        """Another call each time, since one path may take other locks for other arguments."""
        self.visits += 1
        return self.calls[(self.visits - 1) % len(self.calls)]


class Paths:
    def __init__(self, survey: Survey) -> None:
        self.stage, self.model = survey.stage, survey.model
        self._found: defaultdict[Interplay, dict[Hashable, Path]] = defaultdict(dict)

    def watch(self, start: Start, drawn: Call) -> None:
        call, scheduler = by_caller(drawn, 1), self.stage.control.scheduler({})
        if self.stage.execute([*start.program, Overlap(((call,),))], scheduler):
            alike = self._found[interplay(self.model, (start.state,), [[call]])]
            alike.setdefault(scheduler.path(), Path(scheduler.step)).calls.append((start, call))

    def next_due(self) -> Path | None:
        """One that the model cannot foresee. A longer one has more room for a race."""
        unforeseen = [e for alike in self._found.values() if len(alike) > 1 for e in alike.values()]
        due = [each for each in unforeseen if each.visits < _MOST_VISITS]
        return max(due, key=lambda each: each.steps / (1 + each.visits), default=None)


def single_calls(survey: Survey) -> Iterator[tuple[Start, Call]]:
    """By turns: each method in a known state, and two at the next size of a growing object."""
    grown = pairwise(survey.reach(survey.walk(_LARGEST, grows=True, spread=2 * _LARGEST)))
    for known, growth in zip_longest(survey.starts, grown):
        if growth:
            start, larger = growth
            step = larger.program[-1]  # It is the one that may cross a threshold.
            if isinstance(step, Call) and step.method in survey.atomic:
                yield start, step
            yield start, survey.draw(survey.any_method(), (start.state,))
        if known:
            yield from ((known, survey.draw(each, (known.state,))) for each in survey.distinct)

"""Going round a loop of calls many times, and then attempting what must be refused."""

from collections.abc import Sequence
from itertools import count

from ..oracles.base import Expected
from ..programs import Step
from ..sorts import Draws
from .base import Search
from .insides import constants_of
from .probing import Option, options
from .walker import Walker

_LAPS = (5, 5, 17, 17, 40)
_MOST_LAPS = 1100  # A count in the class's code is passed if it is below this.
_LONGEST_LOOP = 8
_ROUNDS, _REFUSALS = 6, 5  # After the laps: so many moves, each followed by so many attempts.


def go_round_loops(search: Search) -> str:
    loops = most = 0
    for number in count():
        if not search.has_left() or not search.sorts:
            break
        search.overhead += 50
        draws, program = Draws(f"{search.seed} loop {number}"), list[Step]()
        with search.trial(program) as run:
            walker = Walker(search, run, program, draws)
            if walker.create(draws.pick(search.sorts)):
                named = [e + 1 for e in constants_of(walker.subject.real) if 4 < e < _MOST_LAPS]
                laps = draws.pick(named if named and draws.chance(0.5) else _LAPS)
                loops, most = loops + 1, max(most, _Loop(walker, number).go(laps))
    return f"{loops:,} loops of calls, with up to {most:,} laps"


class _Loop:
    def __init__(self, walker: Walker, number: int) -> None:
        self.walker, self.draws, self.options = walker, walker.draws, options(walker, 2, number)

    def go(self, laps: int) -> int:
        """Gives the number of laps that there was time for."""
        search, loop, done = self.walker.search, self._find(), 0
        if self.draws.chance(0.3) and (refused := self._expected(Expected.REFUSAL)):
            loop.append(self.draws.pick(refused))  # A class may count these too.
        while done < laps and search.has_left():
            for option in loop:
                option.take(self.walker)
            done += 1
        for _ in range(_ROUNDS):
            refused = self._expected(Expected.REFUSAL)
            for option in self.draws.shuffled(refused)[:_REFUSALS]:
                option.take(self.walker)
            if not search.has_left() or not self._move():
                break
        return done

    def _find(self) -> list[Option]:
        """Make calls until a state comes again. If none does, the last two will do."""
        oracle, calls = self.walker.oracle, list[Option]()
        for _ in range(self.draws.below(4)):
            self._move()
        states = [oracle.same_as(self.walker.subject.state)]
        while len(calls) < _LONGEST_LOOP and (option := self._move()):
            calls.append(option)
            if (state := oracle.same_as(self.walker.subject.state)) in states:
                return calls[states.index(state) :]
            states.append(state)
        return calls[-2:]

    def _move(self) -> Option | None:
        allowed = self._expected(Expected.ACCEPTANCE, Expected.EITHER)
        shuffled = self.draws.shuffled(allowed)
        return next((each for each in shuffled[:4] if each.take(self.walker)), None)

    def _expected(self, *kinds: Expected) -> Sequence[Option]:
        predict, number = self.walker.run.predict, self.walker.current
        return [e for e in self.options if predict(e.method, e.on(number)).expected in kinds]

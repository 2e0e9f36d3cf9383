"""Reachable states of a state spec, found by seeded walks, and calls to try in them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil

from gent.analysis.goals.boundaries import TICK
from gent.analysis.model.drawing import Drawer, NoValue, Related
from gent.analysis.model.evaluator import Missing, Record, Value
from gent.analysis.model.mentions import entry_terms, reads
from gent.engine.sorts import Draws
from gent.language.spec.model import App, Entry, Machine
from gent.language.spec.sorts import BOOL, REAL

Arguments = tuple[Value, ...]  # Of an entry, with the object.

_FEWEST_WALKS, _WALKS_FOR_AN_ENTRY, _STEPS = 10, 3, 12
_TRIES = 4  # To draw arguments that a call accepts.
_PAUSES = (TICK, Fraction(1, 2), Fraction(1), Fraction(1), Fraction(2), Fraction(60))


class Walks:
    def __init__(self, drawer: Drawer, machine: Machine, least: Sequence[Record]) -> None:
        self.drawer, self.machine, self.evaluator = drawer, machine, drawer.evaluator
        self.undefined: list[tuple[Entry, Arguments]] = []  # Calls that show the spec to be wrong.
        self._least = least
        self._seen = dict.fromkeys(least)
        self._related: dict[Record, Related] = {}
        self._draws = Draws(machine.sort.name)
        spec = drawer.spec
        self._reads = {e: reads(spec, machine, *entry_terms(e)) for e in machine.entries}
        self._writes = {
            entry: {variable for case in entry.cases for variable in case.updates}
            for entry in machine.entries
        }
        self._creators = [each for each in machine.entries if each.operation.new]
        self._changers = [e for e in machine.entries if self._writes[e] and not e.operation.new]
        self._positions = {each: at for at, each in enumerate(machine.variables, start=1)}
        self._lets = [each.call for each in machine.lets if _is_gauge(each.call)]
        self.states: list[Record] = []  # Those that take the fewest calls come first.
        self.extend()

    def extend(self) -> None:
        """Take another round of walks."""
        entries = self.machine.entries
        for number in range(_FEWEST_WALKS + _WALKS_FOR_AN_ENTRY * len(entries)):
            self._walk(entries[number % len(entries)], is_small=number % 2 == 0)
        self.states = sorted(self._seen, key=self.evaluator.size)

    def calls(self, entry: Entry, states: Sequence[Record], each: int) -> Iterator[Arguments]:
        """So many calls in each state, but for states that look the same to the entry."""
        draws = Draws(f"{entry.operation.key} {each}")
        if entry.operation.new:
            yield from self.arguments(entry, None, draws, 20 * each)
            return
        positions = [self._positions[variable] for variable in self._reads[entry]]
        views = set()
        for state in states:
            if (view := tuple([state[at] for at in positions])) not in views:
                views.add(view)
                draws.spread = 2 + len(views) % 4
                yield from self.arguments(entry, state, draws, each if positions else 10 * each)

    def arguments(
        self, entry: Entry, state: Record | None, draws: Draws, count: int
    ) -> Iterator[Arguments]:
        receiver = () if state is None else (state,)
        sorts = entry.operation.arguments[len(receiver) :]
        if not sorts:
            yield receiver
            return
        related = {} if state is None else self.related(state)
        with suppress(NoValue):
            for _ in range(count):
                if state and entry.operation is self.machine.wait:
                    yield state, self._pause(state, draws)
                else:
                    yield (*receiver, *self.drawer.draw(sorts, draws, related))

    def related(self, state: Record) -> Related:
        """What the state holds, and what its `let`s come to."""
        if state not in self._related:
            values = [
                (call.sort, self.evaluator.apply(call.operation, state)) for call in self._lets
            ]
            known = [each for each in values if not isinstance(each[1], Missing)]
            self._related[state] = self.drawer.related([(self.machine.sort, state), *known])
        return self._related[state]

    def _walk(self, target: Entry, is_small: bool) -> None:
        """Mostly by the entries that change what the target reads."""
        draws = self._draws
        draws.spread = draws.pick((2, 3, 4, 6))
        state = None if is_small else self._step(draws.pick(self._creators), None)
        if state is None and self._least:
            state = draws.pick(self._least[:12])
        if state is None:
            return
        self._seen[state] = None
        wanted = self._reads[target]
        relevant = [e for e in self._changers if not self._writes[e].isdisjoint(wanted)]
        if target in self._changers:
            relevant.append(target)
        relevant = relevant or self._changers
        favourite = draws.pick(relevant) if relevant else None
        for _ in range(_STEPS):
            if favourite:
                options = draws.pick(([favourite], [favourite], relevant, relevant, self._changers))
                state = self._step(draws.pick(options), state) or state
                self._seen[state] = None

    def _step(self, entry: Entry, state: Record | None) -> Record | None:
        for arguments in self.arguments(entry, state, self._draws, _TRIES):
            outcomes = self.evaluator.outcomes(entry, *arguments)
            if outcomes is Missing.UNDEFINED:
                self.undefined.append((entry, arguments))
            elif outcomes and not isinstance(outcomes, Missing):
                if (after := self._draws.pick(outcomes).state) not in (None, state):
                    return after
        return None

    def _pause(self, state: Record, draws: Draws) -> Fraction:
        """A short time, or one that ends at or beside an instant which the state suggests."""
        assert self.machine.now
        reals = self.drawer.sort(REAL)
        known = [*self.related(state)[reals], *reals.constants]
        for _ in range(0 if draws.chance(0.3) else _TRIES):
            start = draws.pick(known) if draws.chance(0.5) else 0
            seconds = start + draws.pick(known) - state[self._positions[self.machine.now]]
            if seconds > 0:
                return Fraction(ceil(seconds / TICK) + draws.pick((0, 0, 1, -1))) * TICK
        return draws.pick(_PAUSES)


def _is_gauge(call: App) -> bool:
    """Whether a `let` takes only the object, and gives something that an argument may be like."""
    return len(call.operands) == 1 and call.sort != BOOL and call.sort.kind != "bag"
